#include "core/document/source.h"
#include "core/sql/sql_query.h"
#include "core/sql/tokens.h"
#include "tests/support/files.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>
#include <thread>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

const DocumentPtr& sampleDocument()
{
    static const DocumentPtr document = openDocument({sourcePath("resources/samples/bench-6.1.data")});
    return document;
}

Lines linesOf(const Table& table)
{
    Lines lines(table.rowCount);
    for (Row row = 0; row < table.rowCount; ++row) {
        for (const Column& column : table.columns) {
            const Value cell = column.get(row);
            lines[row] += &column == table.columns.data() ? "" : "|";
            lines[row] += cell.isInteger() ? std::to_string(cell.integer())
                          : cell.isReal()  ? fmt::format("{}", cell.real())
                          : cell.isNull()  ? "null"
                                           : std::string(cell.text());
        }
    }
    return lines;
}

Table resultOf(const std::string& sql, Recordings recordings = Recordings(sampleDocument()))
{
    return SqlQuery(sql, recordings).fetch(SIZE_MAX);
}

Lines ask(const std::string& sql, Recordings recordings = Recordings(sampleDocument()))
{
    return linesOf(resultOf(sql, std::move(recordings)));
}

// The message, and the part of the query that it points at.
std::string mistakeIn(const std::string& sql)
{
    try {
        ask(sql);
    } catch (const SqlError& wrong) {
        return fmt::format("[{}] {}", sql.substr(wrong.position, wrong.length), wrong.what());
    }
    return "no mistake";
}

// Ordinary tables of SQLite's own with the same rows: the witness for whatever is worked out in its place.
class PlainDatabase {
public:
    explicit PlainDatabase(const Lines& tables)
    {
        sqlite3_open(":memory:", &handle_);
        for (const std::string& name : tables) {
            const Table rows = resultOf("SELECT * FROM " + name);
            std::string columns;
            for (const Column& column : rows.columns)
                columns +=
                    fmt::format(",{} {}", quotedSqlName(column.name), column.unit == Unit::Text ? "TEXT" : "INTEGER");
            ask(fmt::format("CREATE TABLE {}({})", name, columns.substr(1)));
            for (Row row = 0; row < rows.rowCount; ++row)
                ask(fmt::format("INSERT INTO {} VALUES({})", name, literalsOf(rows, row)));
        }
    }
    ~PlainDatabase() { sqlite3_close(handle_); }

    Lines ask(const std::string& sql)
    {
        Lines lines;
        const auto take = [](void* into, int count, char** cells, char**) {
            std::string& line = static_cast<Lines*>(into)->emplace_back();
            for (int at = 0; at < count; ++at)
                line += fmt::format("{}{}", at > 0 ? "|" : "", cells[at] ? cells[at] : "null");
            return 0;
        };
        EXPECT_EQ(sqlite3_exec(handle_, sql.c_str(), take, &lines, nullptr), SQLITE_OK) << sqlite3_errmsg(handle_);
        return lines;
    }

private:
    static std::string literalsOf(const Table& table, Row row)
    {
        std::string text;
        for (const Column& column : table.columns) {
            const Value cell = column.get(row);
            text += cell.isText()   ? fmt::format(",'{}'", cell.text())
                    : cell.isNull() ? ",NULL"
                                    : fmt::format(",{}", cell.integer());
        }
        return text.substr(1);
    }

    sqlite3* handle_ = nullptr;
};

TEST(Sql, AnswersAsOrdinaryTablesDo)
{
    PlainDatabase plain({"ufs_commands", "fsyncs", "block_rq_issue", "f2fs_sync_file_enter"});
    for (const char* sql : {
             "SELECT name, count(*), sum(size_bytes), max(latency_ns) FROM ufs_commands GROUP BY name ORDER BY name",
             "SELECT comm, size_bytes, count(*) FROM ufs_commands GROUP BY 1, 2 ORDER BY 1 DESC, 2",
             "SELECT ctod_ns, send_ns FROM ufs_commands ORDER BY ctod_ns, send_ns DESC",
             "SELECT ctod_ns, send_ns FROM ufs_commands ORDER BY ctod_ns DESC, send_ns",
             "SELECT DISTINCT size_bytes FROM ufs_commands ORDER BY 1",
             "SELECT count(*) FROM ufs_commands WHERE size_bytes = '4096' AND name = 'read_10' COLLATE NOCASE",
             "SELECT count(*) FROM ufs_commands WHERE name > 5 AND size_bytes < 'x' AND latency_ns > 100000.5",
             "SELECT count(*) FROM ufs_commands WHERE size_bytes = NULL OR ctod_ns IS NULL",
             "SELECT send_ns FROM ufs_commands WHERE tag IN (0, 1, 2, 3, 4, 5, 6) OR depth > 3 ORDER BY send_ns",
             "SELECT send_ns FROM ufs_commands WHERE tag IN (9, 1, 2, 3, 4, 5, 0) ORDER BY send_ns DESC",
             "SELECT ts FROM block_rq_issue WHERE ts > 37e9 AND ts <= 42000000000 AND bytes = 4096 ORDER BY ts DESC",
             ("SELECT f.start_ns, count(u.tag) FROM fsyncs f LEFT JOIN ufs_commands u"
              " ON u.send_ns < f.end_ns AND u.complete_ns > f.start_ns GROUP BY 1 ORDER BY 1"),
             ("SELECT count(*), sum(b.tag) FROM ufs_commands a JOIN ufs_commands b"
              " ON a.name = b.name AND b.send_ns <= a.complete_ns AND b.complete_ns >= a.send_ns AND b.depth > 1"),
             "SELECT count(*) FROM fsyncs f JOIN block_rq_issue b ON b.ts BETWEEN f.start_ns AND f.end_ns",
             "SELECT count(*) FROM block_rq_issue b CROSS JOIN fsyncs f ON b.ts BETWEEN f.start_ns AND f.end_ns",
             "SELECT count(*) FROM fsyncs f CROSS JOIN ufs_commands u ON u.tid = CAST(f.tid AS TEXT)",
             ("SELECT ts, (SELECT sector FROM block_rq_issue b WHERE b.tid = e.tid AND b.ts < e.ts ORDER BY b.ts DESC"
              " LIMIT 1), (SELECT min(ctod_ns) FROM ufs_commands u WHERE u.tid = e.tid) FROM f2fs_sync_file_enter e"),
         }) {
        const Lines expected = plain.ask(sql);
        EXPECT_THAT(expected, testing::Not(testing::AnyOf(testing::IsEmpty(), ElementsAre("0")))) << sql;
        EXPECT_EQ(ask(sql), expected) << sql;
    }
}

TEST(Sql, JoinsOverlappingSpansWithoutReadingEveryPair)
{
    constexpr Row count = 20'000;
    std::atomic<std::size_t> reads = 0;
    // The first span covers all the others, which defeats any search that only goes by the longest duration.
    const auto end = [&](Row row) { return ++reads, row == 0 ? 10 * count : 10 * row + 15; };
    const Table spans{
        .rowCount = count,
        .columns = {{.name = "start", .get = [&](Row row) { return ++reads, 10 * row; }}, {.name = "end", .get = end}}};
    ScanPlan plan{{{0, ScanPlan::Constraint::Kind::AtMost, true}, {1, ScanPlan::Constraint::Kind::AtLeast, true}}};
    plan.settle({});
    RowFinder finder(spans, plan);
    for (Row row = 2; row < 2000; ++row) {
        const RowList found = finder.find(std::to_array<ValueView>({10 * row + 2, 10 * row + 1}), {});
        ASSERT_EQ(found.size(), 3U);
        ASSERT_THAT((std::array{found[0], found[1], found[2]}), ElementsAre(0, row - 1, row));
    }
    EXPECT_LT(reads, 20 * count);
}

TEST(Sql, HasATableForEachEventType)
{
    std::size_t issues = 0;
    for (const std::string& line : splitLines(readMaybeGzipped(sourcePath("tests/data/bench-6.1.trace.txt.gz"))))
        issues += line.find(" block_rq_issue: ") != std::string::npos ? 1 : 0;
    EXPECT_THAT(ask("SELECT count(*) FROM Block_RQ_Issue"), ElementsAre(std::to_string(issues)));
    EXPECT_THAT(ask("SELECT group_concat(name) FROM columns WHERE table_name = 'block_rq_issue'"),
                ElementsAre("ts,cpu,pid,tid,comm,dev,sector,nr_sector,bytes,rwbs,field_comm,cmd"));
    for (const std::string& table : ask("SELECT name FROM tables"))
        EXPECT_NO_THROW(ask(fmt::format("SELECT * FROM {} LIMIT 2", table))) << table;
}

TEST(Sql, TakesPercentilesByNearestRank)
{
    const auto over = [](int last, const std::string& select) {
        return ask(fmt::format("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT {} FROM n",
                               last, select));
    };
    EXPECT_THAT(over(1000, "percentile(i, 0), median(i), percentile(i, 99.9), percentile(i, 100), median(NULL)"),
                ElementsAre("1|500|999|1000|null"));
    EXPECT_THAT(over(4, "median(iif(i = 2, 2.5, i))"), ElementsAre("2.5"));
    // Enough to be packed: each of -500 to 499 comes 600 times.
    EXPECT_THAT(over(600'000, "percentile(i * 7 % 1000 - 500, 25)"), ElementsAre("-251"));
    EXPECT_THAT(mistakeIn("SELECT percentile(1, 101)"), HasSubstr("0 to 100"));
    EXPECT_THAT(mistakeIn("SELECT median(name) FROM ufs_commands"), HasSubstr("not of text"));
}

TEST(Sql, RunsPerfettosQueries)
{
    const auto namesIn = [](const std::string& table) {
        std::string names;
        for (const Column& column :
             resultOf("INCLUDE PERFETTO MODULE android.io;\nSELECT * FROM " + table + ";").columns)
            names += column.name + ' ';
        return names;
    };
    EXPECT_EQ(namesIn("android_io_f2fs_counter_stats"), "name sum max min dur count avg ");
    EXPECT_EQ(namesIn("android_io_f2fs_write_stats"),
              "utid tid thread_name upid pid process_name ino dev bytes write_count ");
    EXPECT_EQ(ask("SELECT * FROM android_io_f2fs_aggregate_write_stats"),
              ask("SELECT count(*), count(DISTINCT pid), sum(copied), count(DISTINCT dev), count(DISTINCT ino),"
                  " count(DISTINCT tid) FROM f2fs_write_end"));
    EXPECT_EQ(
        ask("SELECT tid, ino, bytes, write_count FROM android_io_f2fs_write_stats ORDER BY 1, 2, 3"),
        ask("SELECT tid, ino, sum(copied), count(*) FROM f2fs_write_end GROUP BY tid, ino, dev ORDER BY 1, 2, 3"));
    EXPECT_EQ(ask("SELECT sum, count FROM android_io_f2fs_counter_stats WHERE name = 'write_app_total' ORDER BY 1"),
              ask("SELECT sum(app_wio), count(*) FROM f2fs_iostat GROUP BY dev ORDER BY 1"));
}

TEST(Sql, OnlyReads)
{
    const TemporaryFolder folder;
    const std::string file = (folder.path() / "made.db").string();
    for (const std::string& sql :
         Lines{"ATTACH '" + file + "' AS other", "VACUUM INTO '" + file + "'", "CREATE TEMP TABLE t(a)",
               "PRAGMA temp_store", "SELECT load_extension('" + file + "')",
               "WITH t AS (SELECT 1) DELETE FROM ufs_commands",
               "WITH t AS (SELECT 1) UPDATE sqlite_master SET name = 1", "EXPLAIN ATTACH '" + file + "' AS other"})
        EXPECT_THAT(mistakeIn(sql), HasSubstr("only reads")) << sql;
    EXPECT_THAT(mistakeIn("SELECT 1; ATTACH 'x' AS y"), HasSubstr("[ATTACH] A query is one statement"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Sql, PointsAtAMistakeAndNamesTheNearest)
{
    const auto expectHint = [](const char* sql, const char* place, const char* hint) {
        EXPECT_THAT(mistakeIn(sql), testing::AllOf(testing::StartsWith(place), HasSubstr(hint)));
    };
    expectHint("SELECT * FROM ufs_comands", "[ufs_comands]", "Did you mean ufs_commands?");
    expectHint("-- Slow\nSELECT u.latncy_ns FROM ufs_commands u", "[latncy_ns]", "Did you mean latency_ns?");
    expectHint("SELECT percentil(tag, 5) FROM ufs_commands", "[percentil]", "Did you mean percentile?");
    expectHint("SELECT * FROM ufs-commands", "[-]", "ufs_commands");
    expectHint("SELECT * FORM ufs_commands", "[FORM]", "Did you mean FROM?");
    expectHint("SELECT * FROM ufs_commands WHERE name = \"READ_10\"", "[\"READ_10\"]", "single quotes");
    expectHint("SELECT * FROM ufs_commands WHERE", "[WHERE]", "ends too soon");
    expectHint(" ; ", "[]", "empty");
}

TEST(Sql, StopsAQueryThatNeverEnds)
{
    std::stop_source stop;
    Recordings recordings(sampleDocument());
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        stop.request_stop();
    });
    EXPECT_THROW(SqlQuery("WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n", recordings,
                          {stop.get_token()}),
                 Cancelled);
}

// Recordings of text, which count how many of them are in memory and how often they are opened.
class Fleet : public testing::Test {
protected:
    Recordings recordings()
    {
        const auto open = [this](std::size_t index) -> DocumentPtr {
            if (index == 1)
                return nullptr;
            std::string text;
            for (std::size_t line = 0; line <= index; ++line) {
                text += fmt::format("app-7 [000] ..... 1.00000{}: probe: level={}{}\n", line, line,
                                    index == 3 ? " extra=9" : "");
            }
            const DocumentPtr document = openDocument({.path = "made", .bytes = storageOf(text)});
            opened.push_back(document);
            mostAtOnce =
                std::max(mostAtOnce, std::ranges::count(opened, false, &std::weak_ptr<const Document>::expired));
            return document;
        };
        return {{{"a"}, {"bad"}, {"c"}, {"d"}}, open, nullptr};
    }

    std::vector<std::weak_ptr<const Document>> opened;
    std::ptrdiff_t mostAtOnce = 0;
};

TEST_F(Fleet, HoldsOneRecordingAtATime)
{
    EXPECT_THAT(ask("SELECT file, count(*), sum(level), sum(extra) FROM probe GROUP BY file", recordings()),
                ElementsAre("a|1|0|null", "c|3|3|null", "d|4|6|36"));
    EXPECT_THAT(ask("SELECT level, count(*) FROM probe GROUP BY level", recordings()),
                ElementsAre("0|3", "1|2", "2|2", "3|1"));
    EXPECT_THAT(ask("SELECT events, count(*) FROM recordings JOIN probe USING (file) GROUP BY 1", recordings()),
                ElementsAre("1|1", "3|3", "4|4"));
    EXPECT_EQ(mostAtOnce, 1);
}

TEST_F(Fleet, JoinsAcrossRecordingsWithoutOpeningThemForEachRow)
{
    EXPECT_THAT(ask("SELECT count(*) FROM probe a JOIN probe b USING (level)", recordings()), ElementsAre("18"));
    EXPECT_LE(opened.size(), 12U);
}

}  // namespace
}  // namespace tracelane::test
