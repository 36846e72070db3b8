#include "core/query/filter_lexer.h"

#include "core/base/text.h"
#include "core/query/number_text.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct FilterSign {
    std::string_view text;
    FilterToken::Kind kind = FilterToken::Kind::Operator;
    FilterOperator op = FilterOperator::Equal;
};

// Longer ones first.
constexpr std::array<FilterSign, 17> filterSigns{{
    {.text = "==", .op = FilterOperator::Equal},
    {.text = "!=", .op = FilterOperator::NotEqual},
    {.text = "<=", .op = FilterOperator::LessOrEqual},
    {.text = ">=", .op = FilterOperator::GreaterOrEqual},
    {.text = "=~", .op = FilterOperator::Regex},
    {.text = "&&", .kind = FilterToken::Kind::And},
    {.text = "||", .kind = FilterToken::Kind::Or},
    {.text = "<", .op = FilterOperator::Less},
    {.text = ">", .op = FilterOperator::Greater},
    {.text = "&", .op = FilterOperator::AnyBit},
    {.text = "~", .op = FilterOperator::Glob},
    {.text = "!", .kind = FilterToken::Kind::Not},
    {.text = "(", .kind = FilterToken::Kind::Open},
    {.text = ")", .kind = FilterToken::Kind::Close},
    {.text = ",", .kind = FilterToken::Kind::Comma},
    {.text = "=", .kind = FilterToken::Kind::Stray},
    {.text = "|", .kind = FilterToken::Kind::Stray},
}};

constexpr std::string_view filterBlanks = " \t\r\n";
constexpr std::string_view filterWordEnds = " \t\r\n\"'=!<>&|~(),";

// The byte that the text's first escape stands for, and its length. An unknown escape, such as a regular expression's
// \d, keeps its backslash.
std::pair<char, std::size_t> readFilterEscape(std::string_view text)
{
    constexpr std::string_view letters = "\\\"'nrt";
    constexpr std::string_view meanings = "\\\"'\n\r\t";
    if (text.size() >= 2 && letters.find(text[1]) != std::string_view::npos)
        return {meanings[letters.find(text[1])], 2};
    if (const auto byte = text.size() >= 4 && text[1] == 'x' ? parseDigits(text.substr(2, 2), 16) : std::nullopt)
        return {static_cast<char>(*byte), 4};
    return {'\\', 1};
}

FilterToken readQuotedToken(std::string_view text)
{
    FilterToken token{.kind = FilterToken::Kind::Unclosed, .place = {0, text.size()}};
    for (std::size_t at = 1; at < text.size();) {
        if (text[at] == text[0]) {
            token.kind = FilterToken::Kind::Quoted;
            token.place.length = at + 1;
            break;
        }
        const auto [byte, length] =
            text[at] == '\\' ? readFilterEscape(text.substr(at)) : std::pair<char, std::size_t>(text[at], 1);
        token.text += byte;
        at += length;
    }
    return token;
}

FilterToken readFilterToken(std::string_view text)
{
    if (text[0] == '"' || text[0] == '\'')
        return readQuotedToken(text);
    for (const FilterSign& sign : filterSigns) {
        if (text.starts_with(sign.text))
            return {sign.kind, {0, sign.text.size()}, std::string(sign.text), sign.op};
    }
    const std::string_view word = text.substr(0, text.find_first_of(filterWordEnds));
    return {FilterToken::Kind::Word, {0, word.size()}, std::string(word)};
}

}  // namespace

std::vector<FilterToken> lexFilter(std::string_view text)
{
    std::vector<FilterToken> tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(filterBlanks, at)) != std::string_view::npos;) {
        if (text[at] == '#') {
            at = text.find('\n', at);
            continue;
        }
        FilterToken& token = tokens.emplace_back(readFilterToken(text.substr(at)));
        token.place.position = at;
        at = token.place.end();
    }
    tokens.push_back({FilterToken::Kind::End, {text.size(), 0}});
    return tokens;
}

std::string quoteFilterText(std::string_view text)
{
    const bool isPlain = printable(text) == text;
    std::string quoted = "\"";
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (byte == '"' || byte == '\\')
            quoted += {'\\', byte};
        else if (!isPlain && (code < 0x20 || code >= 0x7f))
            quoted += fmt::format("\\x{:02x}", code);
        else
            quoted += byte;
    }
    return quoted + '"';
}

std::string symbolLiteral(std::string_view name)
{
    const auto isLetter = [](char c) { return c == '_' || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); };
    const auto isLetterOrDigit = [&](char c) { return isLetter(c) || (c >= '0' && c <= '9'); };
    const bool isWord = !name.empty() && isLetter(name[0]) && std::ranges::all_of(name, isLetterOrDigit);
    return isWord ? std::string(name) : quoteFilterText(name);
}

}  // namespace tracelane
