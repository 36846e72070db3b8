#include "core/sql/editing.h"

#include "core/query/spelling.h"
#include "core/sql/tokens.h"

#include <algorithm>
#include <array>
#include <sstream>

namespace tracelane {
namespace {

constexpr auto commonSqlWords = std::to_array<const char*>(
    {"count(",    "sum(",   "avg(",     "min(",        "max(",   "median(",     "percentile(", "round(",
     "coalesce(", "iif(",   "lag(",     "lead(",       "SELECT", "DISTINCT",    "FROM",        "WHERE",
     "GROUP BY",  "HAVING", "ORDER BY", "DESC",        "LIMIT",  "JOIN",        "LEFT JOIN",   "USING",
     "BETWEEN",   "WITH",   "IS NULL",  "IS NOT NULL", "OVER",   "PARTITION BY"});

// With a qualifier, only the table that it names or is an alias of.
std::vector<std::string> columnsInScope(std::span<const SqlToken> tokens, const std::string& qualifier,
                                        std::span<const SqlTableSchema> schema)
{
    std::vector<std::string> names;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto table = std::ranges::find(schema, tokens[at].name(), &SqlTableSchema::name);
        const auto nameAt = [&](std::size_t ahead) {
            return at + ahead < tokens.size() ? tokens[at + ahead].name() : "";
        };
        const bool isMeant =
            qualifier.empty() || qualifier == nameAt(0) || qualifier == nameAt(nameAt(1) == "as" ? 2 : 1);
        if (table == schema.end() || !isMeant)
            continue;
        for (const Column& column : table->columns)
            names.push_back(column.name);
    }
    return names;
}

}  // namespace

std::vector<SqlTableSchema> sqlSchema(const Document& document, const Job& job)
{
    std::vector<SqlTableSchema> schema;
    for (const SqlTable& table : sqlTables(document)) {
        if (table.isSilent)
            continue;
        schema.push_back({table.name, table.help, withSqlNames(table.columns(job))});
        for (Column& column : schema.back().columns) {
            column.get = ColumnReader(sqlTypeOf(column));
            column.symbols = nullptr;
        }
    }
    return schema;
}

Completion completeSql(std::string_view text, std::size_t cursor, std::span<const SqlTableSchema> schema)
{
    std::vector<SqlToken> before = sqlTokens(text.substr(0, cursor));
    Completion completion{.position = cursor};
    if (!before.empty() && before.back().end() == cursor && before.back().kind != SqlToken::Kind::Sign) {
        if (before.back().kind != SqlToken::Kind::Word)
            return completion;
        completion.position = before.back().position;
        before.pop_back();
    }
    const std::string typed = asciiLowerCase(text.substr(completion.position, cursor - completion.position));
    const std::string previous = before.empty() ? "" : before.back().name();
    const std::string qualifier = previous == "." && before.size() > 1 ? before[before.size() - 2].name() : "";

    const bool wantsTable = previous == "from" || previous == "join";
    std::vector<std::string> names;
    if (wantsTable)
        std::ranges::transform(schema, std::back_inserter(names), &SqlTableSchema::name);
    else
        names = columnsInScope(sqlTokens(text), qualifier, schema);
    std::ranges::transform(names, names.begin(), sqlNameAsTyped);
    if (!wantsTable && previous != ".")
        names.insert(names.end(), commonSqlWords.begin(), commonSqlWords.end());

    // Those that start with what was typed, then the names that hold it.
    for (const bool starts : {true, false}) {
        for (const std::string& name : names) {
            const std::size_t at = (starts ? asciiLowerCase(name) : name).find(typed);
            if ((starts ? at == 0 : at != std::string::npos) && std::ranges::count(completion.candidates, name) == 0)
                completion.candidates.push_back(name);
        }
    }
    return completion;
}

std::vector<SavedQuery> sqlExamplesIn(const std::string& markdown)
{
    std::vector<SavedQuery> examples;
    std::istringstream lines(markdown);
    std::string heading;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("##"))
            heading = line.substr(line.find(' ') + 1);
        if (line != "```sql")
            continue;
        std::string& text = examples.emplace_back(SavedQuery{heading}).text;
        while (std::getline(lines, line) && line != "```")
            text += (text.empty() ? "" : "\n") + line;
    }
    return examples;
}

}  // namespace tracelane
