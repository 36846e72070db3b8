#include "core/query/filter.h"
#include "core/query/time_text.h"
#include "core/readers/reader.h"
#include "core/view/event_table.h"
#include "tests/support/perf_file.h"

#include <gmock/gmock.h>
#include <random>

namespace tracelane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FilterTest : public testing::Test {
protected:
    FilterTest()
    {
        test::PerfFile file;
        file.define("ufs:command",
                    {"dev_t dev", "u8 opcode", "u32 flags", "int transfer_len", "u8 cdb[2]", "char event[8]"},
                    R"("%s %s len=%d", __print_symbolic(REC->opcode, { 0x28, "READ_10" }, { 0x2a, "WRITE_10" }), )"
                    R"(__print_flags(REC->flags, "|", { 1, "SYNC" }, { 4, "META" }), REC->transfer_len)");
        file.define("f2fs:write", {"u64 ino"});
        file.comm(0, 5, 5, "fio");
        file.sample(
            "ufs:command", {1'500'000'000, 0, 5},
            {{"dev", 254 << 20 | 53}, {"opcode", 0x28}, {"flags", 5}, {"transfer_len", 4096}, {"cdb", "\x28\x01"}});
        file.sample("ufs:command", {2'000'000'001, 1, 5},
                    {{"opcode", 0x2a}, {"flags", 1}, {"transfer_len", -1}, {"event", "up\n\xba\"\\"}});
        file.sample("f2fs:write", {3'000'000'000, 1, 6}, {{"ino", 9}});
        trace = readTrace("test", storageOf(file.bytes()));
        table = makeEventTable(*trace);
    }

    // The matching rows, as digits.
    [[nodiscard]] std::string matching(std::string_view text, UnknownNames unknown = UnknownNames::AreErrors) const
    {
        std::string rows;
        Filter::parse(text).bind(table, unknown).select(RowSet::all(3)).forEach([&](Row row) {
            rows += std::to_string(row);
        });
        return rows;
    }

    TracePtr trace;
    Table table;
};

TEST_F(FilterTest, MatchesWhatTheManualSays)
{
    const std::pair<const char*, const char*> cases[] = {
        {"", "012"},
        {"  # nothing but a comment", "012"},
        {"cpu == 1 # one line\n && ino == 9", "2"},
        {"event == command", "01"},
        {"event != 'f2fs:write'", "01"},
        {"event in (write, nothing)", "2"},
        {"event not in (write, nothing)", "01"},
        {"opcode not in (READ_10, 7)", "1"},
        {"event ~ 'f2fs:*'", "2"},
        {"event ~ 'comm*'", "01"},
        {"field.event ~ 'up*'", "1"},
        {"dev == '254:53'", "0"},
        {"dev == 254:53", "0"},
        {"dev == 266338357", "0"},
        {"dev ~ '254:*'", "0"},
        {"opcode ~ 'READ*'", "0"},
        {"opcode != READ_10", "1"},
        {"!(opcode == READ_10)", "12"},
        {"flags & META", "0"},
        {"flags == 'META|SYNC'", "0"},
        {"flags == SYNC", "1"},
        {"transfer_len == 4k || transfer_len < 0", "01"},
        {"transfer_len == 4KiB", "0"},
        {"transfer_len > 4095.5", "0"},
        {"cdb == '28 01'", "0"},
        {"ts > 2s", "12"},
        {"ts == 2.000000001s", "1"},
        {"ts <= 1500000µs", "0"},
        {"text =~ 'len=-\\d'", "1"},
        {"comm != fio", ""},
        {"cpu == 0 || cpu == 1 && tid == 6", "02"},
    };
    for (const auto& [text, rows] : cases)
        EXPECT_EQ(matching(text), rows) << text;
}

TEST_F(FilterTest, AnErrorSaysWhatIsWrongAndWhere)
{
    const std::string deep = std::string(5000, '(') + "cpu == 0";
    const std::tuple<std::string, const char*, const char*> cases[] = {
        {"cpu == 0 && opcod == 1", "Did you mean opcode?", "opcod"},
        {"len > 1", "Did you mean transfer_len?", "len"},
        {"opcode == read_10", "Did you mean READ_10?", "read_10"},
        {"opcode != 'READ10'", "Did you mean READ_10?", "'READ10'"},
        {"ino == fio", "holds numbers", "fio"},
        {"transfer_len > 4X", "not a number", "4X"},
        {"ts > 1.5", "Did you mean 1.5s?", "1.5"},
        {"comm & 1", "holds text", "comm"},
        {"cpu = 0", "Did you mean ==?", "="},
        {"cpu == 0 | cpu == 1", "Did you mean ||?", "|"},
        {"comm == 'fio", "never closed", "'fio"},
        {"(cpu == 0", "never closed", "("},
        {"cpu == 0)", "no matching", ")"},
        {"cpu ==", "Expected a value after ==", "=="},
        {"cpu == 0 tid == 1", "Expected && or ||", "tid"},
        {"cpu in 0", "a list", "0"},
        {"comm =~ '('", "not a valid pattern", "'('"},
        {deep, "nested more than", "("},
    };
    for (const auto& [text, message, marked] : cases) {
        try {
            ADD_FAILURE() << text << " matched " << matching(text);
        } catch (const FilterError& error) {
            EXPECT_THAT(error.what(), HasSubstr(message)) << text;
            EXPECT_EQ(text.substr(error.position, error.length), marked) << text;
        }
    }
}

TEST_F(FilterTest, UnknownNamesMayMatchNothingInstead)
{
    EXPECT_EQ(matching("absent != 1", UnknownNames::MatchNothing), "");
    EXPECT_EQ(matching("absent == 1 || ino == 9", UnknownNames::MatchNothing), "2");
}

TEST_F(FilterTest, PointsOutLikelySlips)
{
    EXPECT_THAT(Filter::parse("ts > 2 && ts > 0 && ts < 2000000000").warnings(*trace), ElementsAre(HasSubstr("2s?")));
    EXPECT_THAT(Filter::parse("cpu == 0 && event == ufs:comand").warnings(*trace),
                ElementsAre(HasSubstr("Did you mean ufs:command?")));
    EXPECT_THAT(Filter::parse("event in (command, 'f2fs:write') || event ~ 'ufs:*'").warnings(*trace),
                testing::IsEmpty());
}

TEST_F(FilterTest, TheLiteralOfAnyCellMatchesItsRow)
{
    for (const char* name : {"ts", "event", "text", "dev", "opcode", "flags", "transfer_len", "cdb", "field.event"}) {
        const Column column = *table.findColumn(name);
        for (const Row row : {0U, 1U}) {
            const std::string text =
                column.name + " == " + filterLiteral(column.get(row), column.unit, column.symbols.get());
            EXPECT_EQ(matching(text), column.name == "event" ? "01" : std::to_string(row)) << text;
        }
    }
}

TEST_F(FilterTest, SplitsIntoTheTermsThatFitATableAndTheRest)
{
    const auto [fitting, rest] = Filter::parse("count > 1 && (cpu == 1 && tid == 5)").partition(table);
    EXPECT_TRUE(fitting.bind(table).select(RowSet::all(3)) == RowSet::range(1, 2));
    EXPECT_FALSE(rest.fits(table));
    EXPECT_TRUE(Filter::parse("count > 1 || cpu == 1").partition(table).first.empty());
}

TEST_F(FilterTest, KnowsWhichTypesCanMatch)
{
    EXPECT_THAT(Filter::parse("ino > 0 && cpu == 1").bind(table).candidateTypes(*trace),
                ElementsAre(trace->findType("write")));
    EXPECT_EQ(Filter::parse("!(ino > 0)").bind(table).candidateTypes(*trace).size(), 2U);
}

TEST_F(FilterTest, CompletesNamesAndValues)
{
    const auto complete = [&](std::string_view text) { return completeFilter(text, text.size(), table); };
    EXPECT_THAT(complete("cpu == 0 && opc").candidates, ElementsAre("opcode"));
    EXPECT_EQ(complete("cpu == 0 && opc").position, 12U);
    EXPECT_THAT(complete("opcode in (READ_10, wr").candidates, ElementsAre("WRITE_10"));
    EXPECT_THAT(complete("event == \"f2").candidates, ElementsAre("\"f2fs:write\""));
    EXPECT_THAT(complete("comm == ").candidates, ElementsAre("\"fio\""));
}

TEST_F(FilterTest, AnyJumbleOfTokensParsesOrPointsInsideItself)
{
    const char* pieces[] = {"cpu", "comm", " ",    "==", "~", "=~", "(", ")", "!",
                            "&&",  "&",    " in ", ",",  "'", "\\", "1", "[", "#"};
    std::mt19937 random(3);
    for (int round = 0; round < 3000; ++round) {
        std::string text;
        for (auto count = random() % 8; count > 0; --count)
            text += pieces[random() % std::size(pieces)];
        try {
            EXPECT_LE(matching(text).size(), 3U);
        } catch (const FilterError& error) {
            EXPECT_LE(error.position + error.length, text.size()) << text;
        }
        EXPECT_LE(completeFilter(text, text.size(), table).position, text.size()) << text;
    }
}

TEST(TimeText, ReadsSecondsExactly)
{
    EXPECT_EQ(parseTimeRange("1700000000.123456789, 1700000001"),
              (TimeRange{1'700'000'000'123'456'789, 1'700'000'001'000'000'000}));
    EXPECT_EQ(parseTimeRange(",.5"), (TimeRange{TimeRange::all().start, 500'000'000}));
    EXPECT_EQ(parseTimeRange("0.1,99999999999999999999999"), (TimeRange{100'000'000, latestTime}));
    for (const char* wrong : {"", "5", "2,1", "a,b", "-1,2", "1.2.3,4", "1,2,3"})
        EXPECT_THROW(static_cast<void>(parseTimeRange(wrong)), std::invalid_argument) << wrong;
}

TEST(TimeText, ReadsDurations)
{
    EXPECT_EQ(parseDuration("50"), 50'000'000);
    EXPECT_EQ(parseDuration("1.5s"), 1'500'000'000);
    EXPECT_EQ(parseDuration("20us"), 20'000);
    for (const char* wrong : {"", "-1ms", "4K", "fast", "1e30s"})
        EXPECT_THROW(static_cast<void>(parseDuration(wrong)), std::invalid_argument) << wrong;
}

}  // namespace
}  // namespace tracelane
