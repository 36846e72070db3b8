#include "core/document/document.h"
#include "core/export/table_export.h"
#include "tests/readers/listing.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

// tests/data/layouts has what a 6.12 kernel and trace-cmd printed of one buffer under each of their options.
namespace tracelane::test::listing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string layoutText(const std::string& name)
{
    return readMaybeGzipped(sourcePath("tests/data/layouts/" + name + ".txt.gz"));
}

// The same events at the same distances, to within rounding. `other` may cut names short, and have more fields.
void expectSameEvents(const Trace& reference, const Trace& other, const Lines& unprinted = {})
{
    ASSERT_EQ(other.size(), reference.size());
    for (EventIndex event = 0; event < reference.size(); ++event) {
        const EventType& type = reference.type(event);
        ASSERT_EQ(other.type(event).name, type.name);
        ASSERT_EQ(other.thread(event).tid, reference.thread(event).tid);
        ASSERT_EQ(other.cpu(event), reference.cpu(event));
        ASSERT_LE(std::abs(other.time(event) - other.time(0) - (reference.time(event) - reference.time(0))), 2000);
        ASSERT_THAT(reference.thread(event).name.value_or(""),
                    testing::StartsWith(other.thread(event).name.value_or("")));
        for (const Field& field : type.format.fields) {
            std::string expected;
            std::string found;
            if (field.isCommon() || std::ranges::count(unprinted, field.name) != 0 ||
                !appendFieldValue(expected, field, reference.payload(event)))
                continue;
            if (const Field* printed = other.type(event).format.field(field.name))
                appendFieldValue(found, *printed, other.payload(event));
            ASSERT_EQ(found, expected) << type.name << " " << field.name;
        }
    }
}

// These columns of a table, as lines of CSV.
Lines tableRows(const TracePtr& trace, const std::string& name, const Lines& columns)
{
    const Document document(trace);
    const TablePtr table = document.table(name);
    ExportOptions options{.header = false};
    for (const std::string& column : columns)
        options.columns.push_back(table->findColumn(column).value());
    StringOutput output;
    exportRows(*table, RowSet::all(table->rowCount), options, output);
    std::erase(output.text, '\r');
    return splitLines(output.text);
}

TEST(Layouts, EachOfTheKernelsOptionsGivesTheSameEvents)
{
    const TracePtr reference = traceOf(layoutText("default"));
    ASSERT_EQ(reference->size(), 102U);  // As its header counts them.
    for (const char* name :
         {"norecord-tgid", "noirq-info", "latency-format", "latency-verbose", "sym-offset-addr", "verbose"}) {
        SCOPED_TRACE(name);
        const TracePtr trace = traceOf(layoutText(name));
        expectSameEvents(*reference, *trace);
        EXPECT_THAT(problems(*trace), IsEmpty());
    }
    EXPECT_THAT(errorOf([] { return traceOf(layoutText("raw")); }), HasSubstr("switch off raw"));
}

// With this option the kernel prints the binary fields, which makes it a witness for the wordings. It loses the
// markers.
TEST(Layouts, TheOptionFieldsGivesTheSameNumbers)
{
    const TracePtr worded = traceOf(layoutText("default"));
    const TracePtr raw = traceOf(layoutText("fields"));
    ASSERT_EQ(raw->size(), worded->size());
    EXPECT_THAT(problems(*raw), ElementsAre("no_fields 2"));
    int compared = 0;
    for (EventIndex event = 0; event < raw->size(); ++event) {
        for (const Field& field : raw->type(event).format.fields) {
            const Field* other = worded->type(event).format.integerField(field.name);
            const bool isMasked = field.name == "op_flags" || field.name == "work" || field.name == "buf";
            if (!other || field.kind != Field::Kind::Integer || isMasked || !other->isPresent(worded->payload(event)))
                continue;
            ASSERT_EQ(field.integer(raw->payload(event)), other->integer(worded->payload(event))) << field.name;
            ++compared;
        }
    }
    EXPECT_GT(compared, 500);
}

TEST(Layouts, PerfScriptWithEachOfItsOptions)
{
    REQUIRE_CORPUS();
    if (!haveProgram("perf"))
        GTEST_SKIP() << "perf is not installed";
    const auto path = corpusPath("traces/lab/pipe.data");
    const TracePtr binary = readTrace(path);
    for (const std::string options : {"-L", "-F +misc,+tod", "-L -F +pid,+misc", "--deltatime --ns",
                                      "--show-task-events --ns", "-F +ip,+sym,+dso,+period"}) {
        SCOPED_TRACE(options);
        const TracePtr text = traceOf(runShell("perf script " + options + " -i " + shellQuoted(path.string())).out);
        expectSameEvents(*binary, *text, {"tsf", "hdr"});  // perf cuts an array that looks like text.
        for (const Problem& problem : text->problems())
            EXPECT_EQ(problem.kind, "delta_times") << problem.message;
    }
}

TEST(Layouts, OurScriptOfEachPhoneAndFileSystemReadsBack)
{
    REQUIRE_CORPUS();
    for (const char* name : {"phone/qualcomm.data", "phone/pixel-6.data", "stack/stack.data"}) {
        SCOPED_TRACE(name);
        const Document document(readTrace(corpusPath(std::string("traces/") + name)));
        StringOutput script;
        exportRows(*document.events(), RowSet::all(document.trace().size()), {.format = ExportFormat::Text}, script);
        // A phase that has a number comes back as str_t, and the print fmt masks op_flags and leaves out the others.
        expectSameEvents(document.trace(), *traceOf(script.text), {"str", "op_flags", "sdev", "hba", "fctype"});
    }
}

TEST(Layouts, FunctionGraphsGiveNestedCalls)
{
    const Lines columns{"name", "kind", "depth", "duration_ns"};
    const Lines expected = tableRows(traceOf(layoutText("graph-all")), "markers", columns);
    ASSERT_GT(expected.size(), 20U);
    EXPECT_THAT(std::span(expected).subspan(4, 3),
                ElementsAre("file_write_and_wait_range,call,3,10133300", "submit_bio,call,4,3645077",
                            "blk_mq_submit_bio,call,5,290093"));
    for (const char* name : {"graph", "graph-abstime-proc", "graph-tail"})
        EXPECT_EQ(tableRows(traceOf(layoutText(name)), "markers", columns), expected) << name;

    // These have other digits, or no durations.
    const Lines nesting = tableRows(traceOf(layoutText("graph-all")), "markers", {"name", "depth"});
    for (const char* name : {"graph-bare", "graph-trace-cmd", "graph-trace-cmd-raw"})
        EXPECT_EQ(tableRows(traceOf(layoutText(name)), "markers", {"name", "depth"}), nesting) << name;

    const TracePtr timed = traceOf(layoutText("graph-abstime-proc"));
    EXPECT_THAT(problems(*timed), IsEmpty());
    EXPECT_EQ(timed->findType("block:block_rq_issue")->count, 4U);
    EXPECT_TRUE(traceOf(layoutText("graph"))->info().countsTicks);
}

TEST(Layouts, AFunctionGraphsSwitchesTellItsThreads)
{
    const TracePtr trace = traceOf(" 0)               |  schedule() {\n"
                                   " ------------------------------------------\n"
                                   " 0)    app-7    =>   <idle>-0   \n"
                                   " ------------------------------------------\n\n"
                                   " 0)   ==========> |\n"
                                   " 0)   1.500 us    |  irq_enter(); /* = 0x0 */\n"
                                   " 1)   <idle>-0    =>    app-7   \n"
                                   " 1) + 20.000 us   |  } /* schedule */");
    EXPECT_THAT(tableRows(trace, "markers", {"name", "tid", "duration_ns"}),
                ElementsAre("schedule,7,20000", "irq_enter,0,1500"));
}

TEST(Layouts, AnEventOfTwoInstancesCountsOnce)
{
    const TracePtr trace = traceOf(layoutText("instances-trace-cmd"));
    EXPECT_EQ(trace->findType("f2fs_sync_file_enter")->count, 5U);  // The app made five calls.
    EXPECT_THAT(problems(*trace), ElementsAre("duplicate_events 30"));

    const auto line = [](const char* instance, int time, int value) {
        return fmt::format("{:>5} {:>16}-7 [000] 1.{:06}: e: a={}\n", instance, "app", time, value);
    };
    const TracePtr repeats = traceOf(line("", 1, 1) + line("disk:", 2, 1) + line("", 3, 1) + line("disk:", 4, 1) +
                                     line("disk:", 5, 2) + line("", 6, 3));
    EXPECT_THAT(events(*repeats), ElementsAre("1000001000 0 app/?/7 e a=1", "1000003000 0 app/?/7 e a=1",
                                              "1000005000 0 app/?/7 e a=2", "1000006000 0 app/?/7 e a=3"));
}

TEST(Layouts, AnOverwrittenBufferIsAGapWithOrWithoutTheKernelsRemark)
{
    for (const char* name : {"overwritten", "overwritten-noannotate"})
        EXPECT_THAT(losses(*traceOf(layoutText(name))), ElementsAre("1 106939750000-107339040000 ?")) << name;
    EXPECT_EQ(traceOf(layoutText("overwritten-latency"))->lostCount(), 481U);
}

TEST(Layouts, ZeroedBlocksAreLostRecords)
{
    const std::string clean = layoutText("default");
    const TracePtr reference = traceOf(clean);
    const Lines all = events(*reference);
    for (const std::size_t start : {std::size_t{4096}, std::size_t{8200}, clean.size() - 4096}) {
        const TracePtr trace = traceOf(std::string(clean).replace(start, 4096, 4096, '\0'));
        EXPECT_THAT(events(*trace), testing::IsSubsetOf(all)) << start;
        EXPECT_GT(trace->size(), 70U);
        EXPECT_THAT(problems(*trace),
                    ElementsAre("damaged 4096", fmt::format("lost_events {}", all.size() - trace->size())));
        EXPECT_EQ(trace->losses().size(), 1U);
    }
    EXPECT_THAT(problems(*traceOf(std::string(clean).replace(0, 4096, 4096, '\0'))), testing::Contains("damaged 4096"));
    const std::string twoInALine =
        std::string(clean).replace(8200, 21, std::string(10, '\0') + 'x' + std::string(10, '\0'));
    EXPECT_THAT(problems(*traceOf(twoInALine)), testing::Contains("damaged 20"));
    EXPECT_THAT(problems(*traceOf(clean.substr(0, clean.rfind('\n', clean.size() - 2) + 1))),
                ElementsAre("fewer_events 1"));
}

TEST(Layouts, LostLineEndsAndOddWhitespaceChangeNoEvent)
{
    const std::string clean = layoutText("default");
    const auto replaced = [&](char from, const std::string& to, std::size_t start = 0) {
        std::string changed = clean.substr(0, start);
        for (const char c : clean.substr(start))
            changed += c == from ? to : std::string(1, c);
        return changed;
    };
    const Lines expected = events(*traceOf(clean));
    EXPECT_EQ(events(*traceOf(replaced('\n', "\r"))), expected);
    EXPECT_EQ(events(*traceOf(replaced(' ', "\xc2\xa0"))), expected);
    EXPECT_EQ(events(*traceOf(replaced(' ', "\xa0"))), expected);

    const TracePtr joined = traceOf(replaced('\n', "", clean.find("tracing_mark_write")) + "\n");
    EXPECT_EQ(events(*joined), expected);
    EXPECT_THAT(problems(*joined), ElementsAre("joined_lines 101"));
    EXPECT_THAT(events(*traceOf("a-1 [000] 1.000000: print: B|1|x y           <...>-2 [001] 1.000001: e: a=1\n")),
                ElementsAre("1000000000 0 a/?/1 ftrace:print buf=B|1|x y", "1000001000 1 ?/?/2 e a=1"));
}

TEST(Layouts, MarkersUnderEachOfTheirNames)
{
    for (const std::string name :
         {"print: ", "print: tracing_mark_write.llvm.84: ", "tracing_mark_write.llvm.8412077311: ",
          "tracing_mark_write:", "tracing_mark_write+0x8c/0x1e0: ", "tracing_mark_write <ffffffff8682672a>: ",
          "0xffffff8008123456: ", "print:"}) {
        const TracePtr trace = traceOf("app-7 [000] .... 1.000000: " + name + "B|7|load: a|b\n" +
                                       "app-7 [000] .... 1.000400: " + name + "E|7\n");
        EXPECT_THAT(tableRows(trace, "markers", {"name", "duration_ns"}), ElementsAre("load: a|b,400000")) << name;
    }

    std::string text;
    for (int time = 0; const char* marker : {"T|7|track|job|3", "U|7|track|job|3", "S|7|a|1|b|2", "F|7|a|1|b|2",
                                             "S|7|H:fetch 12", "F|7|H:fetch 12", "B|7|H:draw|I62|k=v", "E|7|I62"})
        text += fmt::format("app-7 [000] .... 1.{:09}: tracing_mark_write: {}\n", ++time, marker);
    EXPECT_THAT(tableRows(traceOf(text), "markers", {"name", "duration_ns"}),
                ElementsAre("track|job,1", "a|1|b,1", "H:fetch,1", "H:draw,1"));
}

TEST(Layouts, TraceconvsDeviceNumbersAreMendedForDisksOnly)
{
    const TracePtr trace = traceOf("a-1 [000] 1.000000: block_bio_queue: 0,2064 R 8 + 8 [a]\n"
                                   "a-1 [000] 1.000001: ext4_sync_fs: dev 0,65064 wait 1\n"
                                   "a-1 [000] 1.000002: mm_filemap_fault: dev=0:300 ino=1f ofs=8192\n");
    EXPECT_THAT(fields(*trace, 0), testing::StartsWith(fmt::format("dev={} ", 8 << 20 | 16)));
    EXPECT_THAT(fields(*trace, 1), testing::StartsWith(fmt::format("dev={} ", 254 << 20 | 40)));
    EXPECT_EQ(fields(*trace, 2), "s_dev=300 i_ino=31 ofs=8192 index=2");
    EXPECT_THAT(problems(*trace), ElementsAre("mended_devices 1"));
}

}  // namespace
}  // namespace tracelane::test::listing
