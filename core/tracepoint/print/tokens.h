#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tracelane::print {

struct Token {
    enum class Kind : std::uint8_t { End, Word, Number, String, Character, Operator };

    Kind kind = Kind::End;
    std::string_view text;   // With its quotes, if it has any.
    std::size_t extent = 1;  // For an opening bracket, the tokens from it through its partner.
};

using Tokens = std::span<const Token>;

// Splits C into tokens. Throws Malformed on an unclosed quote or unpaired brackets.
[[nodiscard]] std::vector<Token> tokenize(std::string_view text);

// The parts between separators that are in no bracket. A last, empty part is left out.
[[nodiscard]] std::vector<Tokens> splitAt(Tokens tokens, std::string_view separator);

// The characters of a string or character literal.
[[nodiscard]] std::string unquoted(const Token& literal);

}  // namespace tracelane::print
