#pragma once

#include "core/tracepoint/print/expression.h"

#include <utility>

// Makes expressions by C's typing rules, and computes at once those that need no event.
// Each throws Malformed if the result would be nested past limits::expressionDepth.
namespace tracelane::print {

[[nodiscard]] Type pointerTo(std::optional<IntegerType> pointee, Abi abi);

// The type that words such as "const", "u8", "*" name, if it is known.
[[nodiscard]] std::optional<Type> namedType(std::vector<std::string_view> words, Abi abi);

[[nodiscard]] Expression makeNode(Op op, Type type, std::vector<Expression> operands, std::string_view text = {});

template <std::same_as<Expression>... Operands>
[[nodiscard]] std::vector<Expression> operandList(Operands... operands)
{
    std::vector<Expression> list;
    list.reserve(sizeof...(operands));
    (list.push_back(std::move(operands)), ...);
    return list;
}

[[nodiscard]] Expression makeConstant(std::uint64_t value, IntegerType type = {});
[[nodiscard]] Expression makeField(const EventFormat& format, std::size_t index);
[[nodiscard]] Expression makeCast(Type type, Expression operand);
[[nodiscard]] Expression makeUnary(char symbol, Expression operand);  // + - ~ !
[[nodiscard]] Expression makeBinary(Op op, Expression left, Expression right);
[[nodiscard]] Expression makeConditional(Expression condition, Expression whenTrue, Expression whenFalse);
[[nodiscard]] Expression makeAddress(Expression operand, Abi abi);
[[nodiscard]] Expression makeElement(Expression array, Expression index);
[[nodiscard]] Expression makeDereference(Expression pointer);

}  // namespace tracelane::print
