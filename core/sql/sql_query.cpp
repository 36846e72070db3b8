#include "core/sql/sql_query.h"

#include "core/base/text.h"
#include "core/query/number_text.h"
#include "core/query/spelling.h"
#include "core/sql/mistakes.h"
#include "core/sql/stored_cells.h"
#include "core/sql/virtual_table.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

// The tokens of the one statement. Lines that load a module of Perfetto's are passed over: its tables are always there.
std::vector<SqlToken> statementIn(std::string_view text)
{
    std::vector<SqlToken> tokens = sqlTokens(text, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    std::erase_if(tokens, [](const SqlToken& token) { return token.kind == SqlToken::Kind::Comment; });
    const auto firstEnd = [&] { return std::ranges::find(tokens, ";", &SqlToken::text); };
    while (firstEnd() != tokens.end() && tokens[0].name() == "include" && tokens[1].name() == "perfetto")
        tokens.erase(tokens.begin(), firstEnd() + 1);
    const auto second = std::find_if(firstEnd(), tokens.end(), [](const SqlToken& token) { return token.text != ";"; });
    if (second != tokens.end())
        throw SqlError("A query is one statement. Join its steps with WITH.", second->position, second->text.size());
    tokens.erase(firstEnd(), tokens.end());
    if (tokens.empty())
        throw SqlError("The query is empty. To see what there is to ask about: SELECT * FROM tables");
    const std::set<std::string> reading{"select", "with", "values", "explain"};
    if (isSqlKeyword(tokens[0].text) && !reading.contains(tokens[0].name()))
        throw SqlError(std::string(onlyReadsMessage), tokens[0].position, tokens[0].text.size());
    return tokens;
}

// For a column that the query computes.
Unit unitFromName(std::string_view name)
{
    const std::set<std::string_view> times{"ts", "ts_ns", "start_ns", "end_ns", "send_ns", "issue_ns", "complete_ns"};
    if (name != sqlNameOf(name))
        return Unit::Number;  // An expression without a name, such as `1e9 / latency_ns`.
    if (times.contains(name))
        return Unit::Time;
    if (name.ends_with("_per_ns") || name.ends_with("_per_bytes"))
        return Unit::Number;
    if (name.ends_with("_ns") || name == "dur")
        return Unit::Duration;
    return name.ends_with("_bytes") || name == "bytes" ? Unit::Size : Unit::Number;
}

}  // namespace

struct SqlQuery::State {
    State(std::string sql, Recordings& recordings, const Job& job)
        : text(std::move(sql)), tokens(statementIn(text)), connection(recordings, job)
    {
    }

    // A table is made known when SQLite misses it, so that nothing is worked out for those that are not named.
    void prepare()
    {
        const std::size_t start = tokens.front().position;
        for (std::set<std::string> tried; !statement;) {
            sqlite3_stmt* prepared = nullptr;
            const int status = sqlite3_prepare_v2(connection.handle(), text.data() + start,
                                                  static_cast<int>(tokens.back().end() - start), &prepared, nullptr);
            statement.reset(prepared);
            connection.rethrow();
            const std::optional<std::string> missing = missingTable(connection);
            if (status != SQLITE_OK && missing && tried.insert(*missing).second &&
                addVirtualTable(connection, *missing))
                continue;
            if (!statement)
                throw explainMistake(connection, tokens);
        }
        if (!sqlite3_stmt_readonly(statement.get()))
            throw SqlError(std::string(onlyReadsMessage));
        if (sqlite3_bind_parameter_count(statement.get()) > 0)
            throw SqlError("The query has a parameter, such as ? or $name, and nothing gives it a value.");
    }

    // A column that is taken as it is keeps its unit and symbols. In a union SQLite names just one of its sources.
    void describeColumns()
    {
        const bool isUnion = std::ranges::any_of(tokens, [](const SqlToken& token) { return token.name() == "union"; });
        std::set<std::string> names;
        for (int at = 0; at < sqlite3_column_count(statement.get()); ++at) {
            const std::string name = sqlite3_column_name(statement.get(), at);
            const char* const declared = isUnion ? nullptr : sqlite3_column_decltype(statement.get(), at);
            const std::string_view type = declared ? declared : "";
            const std::size_t open = type.find('(');
            const auto place =
                type.ends_with(')') ? parseDigits(type.substr(open + 1, type.size() - open - 2)) : std::nullopt;
            Column& column = columns.emplace_back(Column{.name = name, .unit = unitFromName(name)});
            if (place) {
                const Column& source = connection.declaredColumns.at(*place);
                column = {.name = name, .unit = source.unit, .help = source.help, .symbols = source.symbols};
            }
            for (int repeat = 2; !names.insert(column.name).second; ++repeat)
                column.name = fmt::format("{}_{}", name, repeat);
            column.title = printable(column.name);
        }
    }

    void step()
    {
        const int status = sqlite3_step(statement.get());
        hasRow = status == SQLITE_ROW;
        if (hasRow || status == SQLITE_DONE)
            return;
        connection.rethrow();
        throw explainMistake(connection, tokens);
    }

    std::string text;
    std::vector<SqlToken> tokens;
    Connection connection;
    Statement statement;
    std::vector<Column> columns;
    bool hasRow = false;
};

SqlQuery::SqlQuery(std::string text, Recordings& recordings, const Job& job)
    : state_(std::make_unique<State>(std::move(text), recordings, job))
{
    state_->prepare();
    state_->describeColumns();
    job.report("Querying", 0);
    state_->step();
}

SqlQuery::~SqlQuery() = default;

Table SqlQuery::fetch(std::size_t bytes)
{
    Table table{.name = std::string(sqlResultName), .title = "Query", .columns = state_->columns};
    std::vector<std::shared_ptr<StoredCells>> stored(table.columns.size());
    std::ranges::generate(stored, [] { return std::make_shared<StoredCells>(); });
    for (std::size_t used = 0; state_->hasRow && used < bytes; state_->step()) {
        for (std::size_t at = 0; at < stored.size(); ++at) {
            const ValueView cell = cellOf(sqlite3_column_value(state_->statement.get(), static_cast<int>(at)));
            stored[at]->add(cell);
            used += sizeof cell + cell.text().size();
        }
        ++table.rowCount;
    }
    for (std::size_t at = 0; at < stored.size(); ++at) {
        table.columns[at].get = StoredCells::reader(stored[at]);
        if (std::ranges::any_of(stored[at]->cells(), &ValueView::isText))
            table.columns[at].unit = Unit::Text;
    }
    state_->connection.recordings.checkUnchanged();
    return table;
}

bool SqlQuery::isDone() const
{
    return !state_->hasRow;
}

std::vector<std::string> SqlQuery::notes() const
{
    std::vector<std::string> all(state_->connection.whyEmpty.begin(), state_->connection.whyEmpty.end());
    for (const auto& [hint, columns] : state_->connection.columnsByHint)
        all.push_back(fmt::format("{}: {}", fmt::join(columns, ", "), hint));
    return all;
}

}  // namespace tracelane
