#include "core/tracepoint/print/tokens.h"

#include "core/base/text_scan.h"

#include <algorithm>
#include <array>

namespace tracelane::print {

namespace {

std::size_t quotedLength(std::string_view text)
{
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] == text.front())
            return at + 1;
        if (text[at] == '\\')
            ++at;
    }
    throw Malformed("a quote is not closed");
}

std::size_t operatorLength(std::string_view text)
{
    constexpr std::array<std::string_view, 9> pairs{"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    return std::ranges::find(pairs, text.substr(0, 2)) == pairs.end() ? 1 : 2;
}

Token takeCToken(std::string_view& text)
{
    const char first = text.front();
    if (scan::isWordCharacter(first))
        return {scan::isDigit(first) ? Token::Kind::Number : Token::Kind::Word,
                scan::takeWhile(text, scan::isWordCharacter)};
    Token token{Token::Kind::Operator, text.substr(0, operatorLength(text))};
    if (first == '"' || first == '\'')
        token = {first == '"' ? Token::Kind::String : Token::Kind::Character, text.substr(0, quotedLength(text))};
    text.remove_prefix(token.text.size());
    return token;
}

void pairBrackets(std::vector<Token>& tokens)
{
    constexpr std::string_view opening = "([{";
    constexpr std::string_view closing = ")]}";
    std::vector<std::size_t> open;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const char first = tokens[index].text.front();
        if (opening.find(first) != std::string_view::npos) {
            open.push_back(index);
        } else if (const std::size_t shape = closing.find(first); shape != std::string_view::npos) {
            if (open.empty() || tokens[open.back()].text.front() != opening[shape])
                throw Malformed("a bracket closes nothing");
            tokens[open.back()].extent = index - open.back() + 1;
            open.pop_back();
        }
    }
    if (!open.empty())
        throw Malformed("a bracket is not closed");
}

}  // namespace

std::vector<Token> tokenize(std::string_view text)
{
    std::vector<Token> tokens;
    for (scan::skipSpace(text); !text.empty(); scan::skipSpace(text))
        tokens.push_back(takeCToken(text));
    pairBrackets(tokens);
    return tokens;
}

std::vector<Tokens> splitAt(Tokens tokens, std::string_view separator)
{
    std::vector<Tokens> parts;
    std::size_t start = 0;
    for (std::size_t index = 0; index < tokens.size(); index += tokens[index].extent) {
        if (tokens[index].text == separator) {
            parts.push_back(tokens.subspan(start, index - start));
            start = index + 1;
        }
    }
    if (start < tokens.size())
        parts.push_back(tokens.subspan(start));
    return parts;
}

std::string unquoted(const Token& literal)
{
    return scan::unescaped(literal.text.substr(1, literal.text.size() - 2));
}

}  // namespace tracelane::print
