#include "core/export/table_export.h"
#include "core/readers/reader.h"
#include "core/view/event_table.h"
#include "tests/support/files.h"
#include "tests/support/perf_file.h"

#include <cmath>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <random>

namespace tracelane {
namespace {

std::string exportedText(const Table& table, const ExportOptions& options, const std::optional<RowSet>& rows = {})
{
    StringOutput output;
    exportRows(table, rows.value_or(RowSet::all(table.rowCount)), options, output);
    return output.text;
}

Table tableOfCells(std::vector<Value> cells)
{
    RecordTable<Value> table(std::move(cells));
    table.add("v", "V", Unit::Text, std::identity());
    return table.table;
}

class EventExport : public testing::Test {
protected:
    EventExport()
    {
        test::PerfFile file({.callChains = true});
        file.define("ufs:command", {"int len", "u64 lba", "u8 cdb[3]", "__data_loc char[] name"},
                    R"("len=%d name=%s", REC->len, __get_str(name))");
        file.define("a:switch", {"int pid", "char comm[8]", "s16 pair[2]", "int len"}, R"("pid=%d", REC->pid)");
        file.define("z:idle", {"int unused"});
        file.comm(0, 7, 8, "=cmd\x1b[0m");
        file.sample("ufs:command", {12'000'345'678, 3, 8, 7, {0xabc}},
                    {{"len", -1}, {"lba", -1}, {"cdb", "\x28\xff"}, {"name", "a,\"b\"\n\xba"}});
        file.sample("a:switch", {123'456'000'000'001, 0, 123'456},
                    {{"pid", 9}, {"comm", "-x"}, {"pair", "\xff\xff\x02"}, {"len", 4}});
        trace = readTrace("test", storageOf(file.bytes()));
        table = makeEventTable(*trace);
    }

    TracePtr trace;
    Table table;
};

TEST_F(EventExport, TextIsLaidOutAsPerfScriptDoes)
{
    EXPECT_EQ(exportedText(table, {.format = ExportFormat::Text}),
              R"(     =cmd\x1b[0m     8 [003]    12.000345: ufs:command: len=-1 name=a,"b"\n\xba)"
              "\n         :123456 123456 [000] 123456.000000: a:switch: pid=9\n");
    EXPECT_THAT(exportedText(table, {.format = ExportFormat::Text, .nanoseconds = true, .stacks = true}),
                testing::AllOf(testing::HasSubstr("    12.000345678: "), testing::HasSubstr(" 123456.000000001: "),
                               testing::HasSubstr("\\xba\n\t             abc [unknown] ([unknown])\n\n")));
}

TEST_F(EventExport, FieldsAreALineEachWithTheCommonOnes)
{
    EXPECT_THAT(exportedText(table, {.format = ExportFormat::Fields}, RowSet::range(0, 1)),
                testing::EndsWith("\tcommon_pid : 8\n\tlen : -1\n\tlba : 18446744073709551615\n\tcdb : 28 ff 00\n"
                                  "\tname : a,\"b\"\\n\\xba\n"));
}

TEST_F(EventExport, JsonKeepsSizesSignsAndStrayBytes)
{
    EXPECT_EQ(exportedText(table, {.format = ExportFormat::Jsonl}),
              R"({"ts":12000345678,"cpu":3,"pid":7,"tid":8,"comm":"=cmd\u001b[0m","event":"ufs:command","fields":)"
              R"({"len":-1,"lba":18446744073709551615,"cdb":[40,255,0],"name":"a,\"b\"\n\\xba"}})"
              "\n"
              R"({"ts":123456000000001,"cpu":0,"pid":123456,"tid":123456,"comm":null,"event":"a:switch","fields":)"
              R"({"pid":9,"comm":"-x","pair":[-1,2],"len":4}})"
              "\n");
}

TEST_F(EventExport, CsvHasAColumnForEachFieldOfTheExportedEvents)
{
    EXPECT_EQ(
        exportedText(table, {}),
        "ts_ns,cpu,pid,tid,comm,event,field.pid,field.comm,pair,len,lba,cdb,name\r\n"
        "12000345678,3,7,8,'=cmd\x1b[0m,ufs:command,,,,-1,18446744073709551615,28 ff 00,\"a,\"\"b\"\"\n\\xba\"\r\n"
        "123456000000001,0,123456,123456,,a:switch,9,'-x,-1 2,4,,,\r\n");
    EXPECT_THAT(exportedText(table, {}, RowSet::range(0, 1)),
                testing::StartsWith("ts_ns,cpu,pid,tid,comm,event,len,lba,cdb,name\r\n"));
    EXPECT_EQ(exportedText(table, {.byteOrderMark = true}, RowSet()), "\xef\xbb\xbfts_ns,cpu,pid,tid,comm,event\r\n");
}

TEST(TableExport, EachKindOfCellInEachFormat)
{
    const std::tuple<Value, const char*, const char*, const char*> cases[] = {
        // The cell in CSV, TSV and JSON.
        {Value(), "", "", "null"},
        {-5, "-5", "-5", "-5"},
        {0.25, "0.25", "0.25", "0.25"},
        {std::nan(""), "", "", "null"},
        {"-5", "'-5", "'-5", R"("-5")"},
        {"+1", "'+1", "'+1", R"("+1")"},
        {"@a,b", R"("'@a,b")", "'@a,b", R"("@a,b")"},
        {"\tx", "'\tx", R"('\tx)", R"("\tx")"},
        {"\rx", "\"'\rx\"", R"('\rx)", R"("\rx")"},
        {"相机\\", "相机\\", "相机\\", R"("相机\\")"},
        {"\xc2\x9b", "\xc2\x9b", R"(\u009b)", R"("\u009b")"},
    };
    for (const auto& [cell, csv, tsv, json] : cases) {
        const Table table = tableOfCells({cell});
        EXPECT_EQ(exportedText(table, {.header = false}), std::string(csv) + "\r\n");
        EXPECT_EQ(exportedText(table, {.format = ExportFormat::Tsv, .header = false}), std::string(tsv) + "\n");
        EXPECT_EQ(exportedText(table, {.format = ExportFormat::Jsonl}), R"({"v":)" + std::string(json) + "}\n");
    }
}

TEST(TableExport, AnyTextComesBackFromCsvAndJson)
{
    const char* pieces[] = {"a", ",", "\"", "\r", "\n", " ", "\\", "é", "\x01", "'", "="};
    std::mt19937 random(1);
    std::vector<Value> cells;
    while (cells.size() < 500) {
        std::string text = "t";
        for (auto count = random() % 24; count > 0; --count)
            text += pieces[random() % 2 == 0 ? 0 : random() % std::size(pieces)];
        cells.emplace_back(text);
    }
    const auto csv = test::parseCsv(exportedText(tableOfCells(cells), {.header = false}));
    const auto json = test::splitLines(exportedText(tableOfCells(cells), {.format = ExportFormat::Jsonl}));
    ASSERT_EQ(csv.size(), cells.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        EXPECT_THAT(csv[row], testing::ElementsAre(cells[row].text()));
        EXPECT_EQ(nlohmann::json::parse(json.at(row))["v"].get<std::string>(), cells[row].text());
    }
}

TEST(TableExport, TextLinesUpWithUnits)
{
    using Line = std::pair<std::string, std::optional<int>>;
    RecordTable<Line> table({{"µ\x1b", 1500}, {"READ_10", std::nullopt}});
    table.add("name", "Name", Unit::Text, &Line::first);
    table.add("took", "Took", Unit::Duration, &Line::second);
    EXPECT_EQ(exportedText(table.table, {.format = ExportFormat::Text}), "name        took\n"
                                                                         "µ\\x1b    1.50 µs\n"
                                                                         "READ_10        -\n");
}

TEST(TableExport, FollowsAGivenOrderWithinTheSet)
{
    const std::vector<Row> order{2, 0, 1};
    EXPECT_EQ(exportedText(tableOfCells({"a", "b", "c"}), {.order = order}, RowSet::range(1, 3)), "v\r\nc\r\nb\r\n");
}

TEST(TableExport, WritesEveryRowOnceInOrderAtAnyWorkerCount)
{
    const auto cellOf = [](Row row) { return std::string(row % 3000 == 1 ? 3'000'000 : 1, 'x') + std::to_string(row); };
    const Table table{.rowCount = 9000, .columns = {{.name = "v", .get = cellOf}}};
    std::string expected = "v\r\n";
    for (Row row = 0; row < table.rowCount; ++row)
        expected += cellOf(row) + "\r\n";
    for (const unsigned workers : {1U, 5U, 0U}) {
        setWorkerCount(workers);
        EXPECT_TRUE(exportedText(table, {}) == expected) << workers;
    }
}

TEST(TableExport, StopsWhenAsked)
{
    std::stop_source stop;
    StringOutput output;
    const Table table{.columns = {{.name = "v", .get = [](Row) { return Value(1); }}}};
    const Job job{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
    EXPECT_THROW(exportRows(table, RowSet::all(10'000'000), {}, output, job), Cancelled);
    EXPECT_LT(output.text.size(), 1'000'000U);
}

}  // namespace
}  // namespace tracelane
