#include "core/sql/mistakes.h"

#include "core/base/text.h"
#include "core/query/spelling.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// "latency" of "no such column: u.latency". Later versions of SQLite quote the name and add a remark.
std::optional<std::string> nameAfter(std::string_view message, std::string_view start)
{
    if (!message.starts_with(start))
        return std::nullopt;
    message.remove_prefix(start.size());
    if (message.starts_with('"'))
        message = message.substr(1, message.find('"', 1) - 1);
    return asciiLowerCase(message);
}

std::vector<std::string> tableNames(Recordings& recordings)
{
    // The last is the likeliest to be open still.
    std::shared_ptr<OpenRecording> recording;
    for (std::size_t index = recordings.size(); index-- > 0 && !recording;)
        recording = recordings.at(index);
    std::vector<std::string> names;
    if (recording)
        std::ranges::transform(recording->tables, std::back_inserter(names), &SqlTable::name);
    return names;
}

std::string whyNoColumn(const Connection& connection, const std::string& name, const SqlToken* token)
{
    std::vector<std::string> names;
    std::ranges::transform(connection.declaredColumns, std::back_inserter(names), &Column::name);
    const std::string bare = name.substr(name.rfind('.') + 1);
    const std::string cause = fmt::format("There is no column {}.", printable(name));
    if (std::ranges::find(names, bare) != names.end())
        return cause + " A table of the query has one of that name, but not the table that is meant here.";
    const bool mayBeText = token && token->text.find_first_of("\"ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 0;
    return cause + suggestNearest(bare, names) + (mayBeText ? " Text goes in single quotes, as in 'READ_10'." : "");
}

std::string whyNoSyntax(const SqlToken& token, const SqlToken* before)
{
    std::string cause = fmt::format("{} is not expected here.", printable(token.text));
    if (token.text == "-" || token.text == ":")
        return cause + " Tables are named as in ufs_commands and ufshcd_command.";
    if (token.text == "&")
        return cause + " Conditions are joined with AND and OR.";
    if (token.kind != SqlToken::Kind::Word)
        return cause;
    if (isSqlKeyword(token.text))
        return cause + fmt::format(" If it is a column, write it as {}.", quotedSqlName(token.text));

    // A misspelt keyword passes for a name, so that the error comes a word late.
    const std::vector<std::string> keywords{"SELECT", "FROM", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "JOIN"};
    for (const SqlToken* word : {&token, before}) {
        const std::string nearest = word && !isSqlKeyword(word->text) ? suggestNearest(word->text, keywords) : "";
        if (nearest.starts_with(" Did"))
            return cause + nearest;
    }
    return cause;
}

}  // namespace

std::optional<std::string> missingTable(const Connection& connection)
{
    return nameAfter(sqlite3_errmsg(connection.handle()), "no such table: ");
}

SqlError explainMistake(Connection& connection, std::span<const SqlToken> statement)
{
    const std::string message = sqlite3_errmsg(connection.handle());
    const auto table = missingTable(connection);
    const auto column = nameAfter(message, "no such column: ");
    const auto function = nameAfter(message, "no such function: ");
    const int offset = sqlite3_error_offset(connection.handle());
    const std::string name = table.value_or(column.value_or(function.value_or("")));
    const auto found = std::ranges::find_if(statement, [&](const SqlToken& token) {
        const bool isFarEnough = offset < 0 || token.position >= statement[0].position + static_cast<unsigned>(offset);
        return isFarEnough && (name.empty() ? offset >= 0 : token.name() == name.substr(name.rfind('.') + 1));
    });
    const SqlToken* token = found == statement.end() ? nullptr : &*found;
    const auto placed = [&](const std::string& text) {
        return token ? SqlError(text, token->position, token->text.size()) : SqlError(text);
    };

    if (table) {
        return placed(fmt::format("There is no table {}.{} An event type is a table only if it was recorded.",
                                  printable(name), suggestNearest(name, tableNames(connection.recordings))));
    }
    if (column)
        return placed(whyNoColumn(connection, name, token));
    if (function) {
        return placed(fmt::format("There is no function {}.{}", printable(name),
                                  suggestNearest(name, connection.functionNames())));
    }
    if (message.starts_with("not authorized") || message.ends_with("may not be modified"))
        return placed(std::string(onlyReadsMessage));
    if (message == "incomplete input")
        return SqlError("The query ends too soon.", statement.back().position, statement.back().text.size());
    if (message.ends_with("syntax error") && token)
        return placed(whyNoSyntax(*token, token == statement.data() ? nullptr : token - 1));
    return placed(fmt::format("The query cannot be run: {}.", printable(message)));
}

}  // namespace tracelane
