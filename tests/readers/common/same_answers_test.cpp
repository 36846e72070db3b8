#include "core/document/document.h"
#include "core/export/table_export.h"
#include "tests/readers/listing.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

// One run gives the same answers in whichever container it comes.
namespace tracelane::test::listing {
namespace {

// These columns of a table, in sorted order.
Lines sortedRows(const TracePtr& trace, const std::string& tableName, const Lines& columns)
{
    const Document document(trace);
    const TablePtr table = document.table(tableName);
    ExportOptions options{.header = false};
    for (const std::string& column : columns)
        options.columns.push_back(table->findColumn(column).value());
    StringOutput output;
    exportRows(*table, RowSet::all(table->rowCount), options, output);
    Lines rows = splitLines(output.text);
    std::ranges::sort(rows);
    return rows;
}

void expectSameAnswers(const TracePtr& reference, const TracePtr& other)
{
    const std::vector<std::pair<std::string, Lines>> tables{
        {"ufs-commands", {"tag", "opcode", "lun", "offset_bytes", "size_bytes"}},
        {"block-requests", {"dev", "rwbs", "offset_bytes", "size_bytes"}},
        {"f2fs-counters", {"name", "sum", "dev"}},
        {"f2fs-write-totals",
         {"total_write_count", "total_bytes_written", "distinct_device_count", "distinct_inode_count",
          "distinct_thread_count"}}};
    for (const auto& [table, columns] : tables) {
        const Lines expected = sortedRows(reference, table, columns);
        EXPECT_FALSE(expected.empty()) << table;
        EXPECT_EQ(sortedRows(other, table, columns), expected) << table;
    }
    EXPECT_THAT(problems(*other), ::testing::IsEmpty());
}

// Event for event, the text must give the binary's value for each field that both have, and have all but `unprinted`.
void expectSameFields(const Trace& binary, const Trace& text, const Lines& unprinted)
{
    ASSERT_EQ(text.size(), binary.size());
    for (EventIndex event = 0; event < binary.size(); ++event) {
        const EventType& type = binary.type(event);
        ASSERT_EQ(text.type(event).name, type.name);
        ASSERT_EQ(text.thread(event).tid, binary.thread(event).tid);
        ASSERT_LE(std::abs(text.time(event) - binary.time(event)), 1000);
        for (const Field& field : type.format.fields) {
            if (field.isCommon() || std::ranges::count(unprinted, field.name) != 0)
                continue;
            const Field* printed = text.type(event).format.field(field.name);
            ASSERT_NE(printed, nullptr) << type.name << " " << field.name;
            std::string expected;
            std::string found;
            appendFieldValue(expected, field, binary.payload(event));
            appendFieldValue(found, *printed, text.payload(event));
            ASSERT_EQ(found, expected) << type.name << " " << field.name;
        }
    }
}

TEST(SameAnswers, PerfDataAndTheKernelsText)
{
    expectSameAnswers(readTrace(sourcePath("resources/samples/bench-6.1.data")),
                      readTrace(sourcePath("tests/data/bench-6.1.trace.txt.gz")));
}

TEST(SameAnswers, OurOwnScriptReadsBack)
{
    const Document document(readTrace(sourcePath("resources/samples/bench-6.1.data")));
    StringOutput script;
    exportRows(*document.events(), RowSet::all(document.trace().size()), {.format = ExportFormat::Text}, script);
    expectSameFields(document.trace(), *traceOf(script.text), {});
}

TEST(SameAnswers, EveryContainerOfTheLabRuns)
{
    REQUIRE_CORPUS();
    const auto lab = [](const std::string& name) { return readTrace(corpusPath("traces/lab/" + name)); };
    const TracePtr perf = lab("bench-6.12.data");
    for (const std::string other : {"trace.txt.gz", "v6.dat.gz", "v7.dat"})
        expectSameAnswers(perf, lab("bench-6.12." + other));
    expectSameAnswers(lab("mcq-6.12.data"), lab("mcq-6.12.trace.txt.gz"));
    expectSameFields(*lab("bench-6.12.v7.dat"), *lab("bench-6.12.trace.txt.gz"), {"sdev", "hba"});
}

TEST(SameAnswers, TraceCmdsReportInEachOfItsLayouts)
{
    REQUIRE_CORPUS();
    if (!haveProgram("trace-cmd"))
        GTEST_SKIP() << "trace-cmd is not installed";
    const auto path = corpusPath("traces/lab/bench-6.12.v7.dat");
    const TracePtr binary = readTrace(path);
    for (const std::string flags : {"", "-t -N", "-l", "--ts-diff --boundary"}) {
        SCOPED_TRACE(flags);
        const CommandResult report = runShell("trace-cmd report " + flags + " -i " + shellQuoted(path.string()));
        expectSameAnswers(binary, traceOf(report.out));
    }
}

// The manifest ends each description with "N events", "N ftrace events" or "N samples".
TEST(SameAnswers, EveryPublicFileHasTheEventsThatItsManifestCounts)
{
    REQUIRE_CORPUS();
    int files = 0;
    for (const std::string& row : splitLines(readFile(corpusPath("traces/public/MANIFEST.tsv")))) {
        const auto isOfKind = [&](const char* kind) { return row.find(kind) != std::string::npos; };
        if (std::ranges::none_of(std::array{" text\t", "\ttrace.dat\t", "\tPerfetto\t", "\tatrace -z\t", " HTML\t"},
                                 isOfKind))
            continue;
        const TracePtr trace = readTrace(corpusPath("traces/public/" + row.substr(0, row.find('\t'))));
        EXPECT_EQ(trace->size(), std::stoul(row.substr(row.rfind("; ") + 2))) << row;
        for (const Problem& problem : trace->problems()) {
            EXPECT_THAT(problem.kind, ::testing::AnyOf("not_shown", "no_ftrace", "lost_events", "continued_lines",
                                                       "truncated", "no_fields", "fewer_events"))
                << row;
        }
        ++files;
    }
    EXPECT_GE(files, 35);
}

}  // namespace
}  // namespace tracelane::test::listing
