#pragma once

#include "core/tracepoint/print/expression.h"
#include "core/tracepoint/print/kernel_constants.h"
#include "core/tracepoint/print/tokens.h"

namespace tracelane::print {

// Reads the C that a format's `print fmt` has for arguments. The format must outlive the parser.
class Parser {
public:
    explicit Parser(const EventFormat& format);

    // What is not understood becomes Op::Unparsed.
    [[nodiscard]] Expression argument(Tokens tokens);

private:
    // Each takes what it reads from the front of `tokens`, and throws Malformed.
    Expression conditional(Tokens& tokens);
    Expression binary(Tokens& tokens, int lowestPrecedence);
    Expression unary(Tokens& tokens);
    Expression cast(Tokens typeName, Tokens& tokens);
    Expression postfix(Tokens& tokens);
    Expression primary(Tokens& tokens);

    // These read all that they are given.
    Expression whole(Tokens tokens);
    Expression parenthesized(Tokens inside);
    Expression sizeOf(Tokens inside);
    Expression call(std::string_view name, Tokens inside);
    Expression namesCall(std::string_view name, std::span<const Tokens> arguments);
    std::optional<Type> typeNamedBy(Tokens typeName);

    [[nodiscard]] Expression field(std::string_view name, bool preferDynamic) const;
    [[nodiscard]] Expression constant(std::string_view name) const;
    [[nodiscard]] bool isTypeName(Tokens inside, Tokens following) const;

    const EventFormat& format_;
    KernelConstants constants_;
    // By name and whether it is dynamic: in the kernel those have a prefix, so both kinds can have one name.
    std::map<std::pair<std::string_view, bool>, Expression> fields_;
    int depth_ = 0;
};

}  // namespace tracelane::print
