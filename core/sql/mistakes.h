#pragma once

#include "core/sql/connection.h"
#include "core/sql/sql_query.h"
#include "core/sql/tokens.h"

// SQLite's latest error, in words that say what to change.
namespace tracelane {

inline constexpr std::string_view onlyReadsMessage =
    "A query only reads: it starts with SELECT or WITH, and cannot write, attach or load anything.";

// The name, if the error is that there is no such table.
[[nodiscard]] std::optional<std::string> missingTable(const Connection& connection);

[[nodiscard]] SqlError explainMistake(Connection& connection, std::span<const SqlToken> statement);

}  // namespace tracelane
