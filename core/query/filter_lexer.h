#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tracelane {

enum class FilterOperator : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    AnyBit,
    Glob,
    Regex,
};

// A stretch of a filter's text, in bytes.
struct FilterPlace {
    std::size_t position = 0;
    std::size_t length = 0;

    [[nodiscard]] std::size_t end() const { return position + length; }
};

struct FilterToken {
    enum class Kind : std::uint8_t { Word, Quoted, Unclosed, Operator, And, Or, Not, Open, Close, Comma, Stray, End };

    Kind kind = Kind::End;
    FilterPlace place;
    std::string text;  // Of a quoted one: without its quotes and escapes.
    FilterOperator op = FilterOperator::Equal;

    // `and`, `or`, `not` and `in` are words, so that they can be values too.
    [[nodiscard]] bool isWord(std::string_view word) const { return kind == Kind::Word && text == word; }
    [[nodiscard]] bool isAnd() const { return kind == Kind::And || isWord("and"); }
    [[nodiscard]] bool isOr() const { return kind == Kind::Or || isWord("or"); }
    [[nodiscard]] bool isNot() const { return kind == Kind::Not || isWord("not"); }
};

// Never fails, since completion reads unfinished text. The last token is End.
[[nodiscard]] std::vector<FilterToken> lexFilter(std::string_view text);

// The quoted form that lexFilter reads back as these bytes. It is printable UTF-8.
[[nodiscard]] std::string quoteFilterText(std::string_view text);

// A symbolic name as a bare word if it can be one, else quoted.
[[nodiscard]] std::string symbolLiteral(std::string_view name);

}  // namespace tracelane
