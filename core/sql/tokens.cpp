#include "core/sql/tokens.h"

#include "core/query/spelling.h"

#include <algorithm>
#include <array>
#include <sqlite3.h>

namespace tracelane {
namespace {

bool isSqlWordByte(char byte)
{
    const auto lower = static_cast<char>(byte | ' ');
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' || (byte & 0x80) != 0;
}

SqlToken tokenAt(std::string_view sql, std::size_t position)
{
    struct Enclosure {
        std::string_view open;
        std::string_view close;
        SqlToken::Kind kind;
    };
    using enum SqlToken::Kind;
    constexpr auto enclosures = std::to_array<Enclosure>({{"--", "\n", Comment},
                                                          {"/*", "*/", Comment},
                                                          {"'", "'", Text},
                                                          {"\"", "\"", QuotedName},
                                                          {"`", "`", QuotedName},
                                                          {"[", "]", QuotedName}});
    const std::string_view rest = sql.substr(position);
    for (const auto& [open, close, kind] : enclosures) {
        if (rest.starts_with(open))
            return {kind, position,
                    rest.substr(0, std::min(rest.find(close, open.size()), rest.size()) + close.size())};
    }
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, isSqlWordByte) - rest.begin());
    return {length > 0 ? Word : Sign, position, rest.substr(0, std::max<std::size_t>(length, 1))};
}

}  // namespace

std::string SqlToken::name() const
{
    return asciiLowerCase(kind == Kind::QuotedName ? text.substr(1, text.size() - 2) : text);
}

std::vector<SqlToken> sqlTokens(std::string_view sql, std::size_t from)
{
    std::vector<SqlToken> tokens;
    for (std::size_t at = from; (at = sql.find_first_not_of(" \t\r\n\f", at)) != std::string_view::npos;)
        at = tokens.emplace_back(tokenAt(sql, at)).end();
    return tokens;
}

bool isSqlKeyword(std::string_view word)
{
    return sqlite3_keyword_check(word.data(), static_cast<int>(word.size())) != 0;
}

std::string quotedSqlName(std::string_view name)
{
    std::string quoted = "\"";
    for (const char byte : name)
        quoted.append(byte == '"' ? 2 : 1, byte);
    return quoted + '"';
}

std::string sqlNameAsTyped(std::string_view name)
{
    const bool isPlain = name.find_first_not_of("0123456789") == 0 && std::ranges::all_of(name, isSqlWordByte);
    return isPlain && !isSqlKeyword(name) ? std::string(name) : quotedSqlName(name);
}

}  // namespace tracelane
