#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tracelane {

// Enough of SQL's spelling to point at a name and to complete one. SQLite does the parsing.
struct SqlToken {
    enum class Kind : std::uint8_t { Word, QuotedName, Text, Comment, Sign };

    Kind kind = Kind::Sign;
    std::size_t position = 0;
    std::string_view text;  // With its quotes.

    [[nodiscard]] std::size_t end() const { return position + text.size(); }
    [[nodiscard]] std::string name() const;  // In lower case and without quotes.
};

[[nodiscard]] std::vector<SqlToken> sqlTokens(std::string_view sql, std::size_t from = 0);

[[nodiscard]] bool isSqlKeyword(std::string_view word);
[[nodiscard]] std::string quotedSqlName(std::string_view name);
[[nodiscard]] std::string sqlNameAsTyped(std::string_view name);  // Quoted only where it has to be.

}  // namespace tracelane
