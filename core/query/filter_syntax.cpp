#include "core/query/filter_syntax.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

class FilterParser {
public:
    explicit FilterParser(std::string_view text) : tokens_(lexFilter(text)) {}

    FilterNodePtr parse()
    {
        if (peek().kind == Token::End)
            return nullptr;
        FilterNodePtr root = chain(Node::Kind::Or, 0);
        if (peek().kind == Token::Close)
            failFilter(peek().place, "This ) has no matching (.");
        if (peek().kind != Token::End)
            expected("&& or ||");
        return root;
    }

private:
    using Node = Filter::Node;
    using Token = FilterToken::Kind;

    [[nodiscard]] const FilterToken& peek() const { return tokens_[next_]; }
    const FilterToken& take() { return tokens_[next_++]; }

    bool takeIf(bool wanted)
    {
        next_ += wanted ? 1 : 0;
        return wanted;
    }

    [[noreturn]] void expected(std::string_view what) const
    {
        const FilterToken& token = peek();
        if (token.kind == Token::Unclosed)
            failFilter(token.place, "This quote is never closed.");
        if (token.kind == Token::Stray)
            failFilter(token.place, fmt::format("{0} is not an operator. Did you mean {0}{0}?", token.text));
        if (token.kind == Token::End) {
            const FilterToken& last = tokens_[next_ - 1];
            failFilter(last.place, fmt::format("Expected {} after {}.", what, printable(last.text)));
        }
        failFilter(token.place, fmt::format("Expected {}, not {}.", what,
                                            token.kind == Token::Quoted ? "quoted text" : printable(token.text)));
    }

    FilterNodePtr chain(Node::Kind kind, int depth)
    {
        const bool isOr = kind == Node::Kind::Or;
        Node node{.kind = kind};
        do
            node.operands.push_back(isOr ? chain(Node::Kind::And, depth) : term(depth));
        while (takeIf(isOr ? peek().isOr() : peek().isAnd()));
        if (node.operands.size() == 1)
            return node.operands[0];
        return std::make_shared<const Node>(std::move(node));
    }

    FilterNodePtr term(int depth)
    {
        const FilterPlace start = peek().place;
        if (depth > limits::expressionDepth)
            failFilter(start, fmt::format("The filter is nested more than {} deep.", limits::expressionDepth));
        if (takeIf(peek().kind == Token::Open)) {
            FilterNodePtr inner = chain(Node::Kind::Or, depth + 1);
            if (peek().kind == Token::End)
                failFilter(start, "This ( is never closed.");
            if (!takeIf(peek().kind == Token::Close))
                expected("&&, || or )");
            return inner;
        }
        auto node = std::make_shared<Node>();
        if (takeIf(peek().isNot())) {
            node->kind = Node::Kind::Not;
            node->operands.push_back(term(depth + 1));
        } else {
            readComparison(node->comparison);
        }
        return node;
    }

    void readComparison(FilterComparison& comparison)
    {
        if (peek().kind != Token::Word)
            expected("a name");
        comparison.namePlace = peek().place;
        comparison.name = take().text;
        if (takeIf(peek().isWord("not") && tokens_[next_ + 1].isWord("in")))
            comparison.op = FilterOperator::NotEqual;
        if (takeIf(peek().isWord("in"))) {
            comparison.literals = list();
            return;
        }
        if (peek().kind != Token::Operator)
            expected("an operator such as ==, >, ~ or in");
        comparison.op = take().op;
        const FilterLiteral& value = comparison.literals.emplace_back(literal());
        try {
            if (comparison.op == FilterOperator::Glob)
                comparison.pattern = Pattern::glob(value.text);
            else if (comparison.op == FilterOperator::Regex)
                comparison.pattern = Pattern::regex(value.text);
        } catch (const std::invalid_argument& error) {
            failFilter(value.place, fmt::format("This is not a valid pattern: {}.", error.what()));
        }
    }

    std::vector<FilterLiteral> list()
    {
        if (!takeIf(peek().kind == Token::Open))
            expected("a list such as (0, 1)");
        std::vector<FilterLiteral> literals;
        do
            literals.push_back(literal());
        while (takeIf(peek().kind == Token::Comma));
        if (!takeIf(peek().kind == Token::Close))
            expected("a comma or )");
        return literals;
    }

    FilterLiteral literal()
    {
        if (peek().kind != Token::Word && peek().kind != Token::Quoted)
            expected("a value");
        const FilterToken& token = take();
        return {token.text, token.place, token.kind == Token::Quoted, parseWrittenNumber(token.text)};
    }

    std::vector<FilterToken> tokens_;
    std::size_t next_ = 0;
};

}  // namespace

void failFilter(FilterPlace place, const std::string& message)
{
    throw FilterError(message, place.position, place.length);
}

FilterNodePtr parseFilterSyntax(std::string_view text)
{
    if (text.size() > limits::lineBytes)
        failFilter({0, text.size()}, fmt::format("The filter is longer than {} bytes.", limits::lineBytes));
    return FilterParser(text).parse();
}

}  // namespace tracelane
