#include "core/tracepoint/print/expression.h"

#include "core/base/digits.h"

namespace tracelane::print {

namespace {

Number truthOf(const Expression& expression, const Context& context)
{
    if (expression.op == Op::FieldAddress || expression.op == Op::String)
        return 1;
    const Number number = expression.number(context);
    return number ? Number(*number != 0) : std::nullopt;
}

const Expression* chosenBranch(const Expression& conditional, const Context& context)
{
    const auto condition = truthOf(conditional.operands[0], context);
    return condition ? &conditional.operands[*condition ? 1 : 2] : nullptr;
}

Number divide(Op op, std::uint64_t left, std::uint64_t right, bool isSigned)
{
    if (right == 0)
        return std::nullopt;
    if (!isSigned)
        return op == Op::Divide ? left / right : left % right;
    if (right == UINT64_MAX)  // The least integer divided by -1 would trap.
        return op == Op::Divide ? 0 - left : 0;
    const auto dividend = static_cast<std::int64_t>(left);
    const auto divisor = static_cast<std::int64_t>(right);
    return static_cast<std::uint64_t>(op == Op::Divide ? dividend / divisor : dividend % divisor);
}

Number shift(Op op, std::uint64_t value, std::uint64_t count, IntegerType type)
{
    if (count >= std::uint64_t{8} * type.size)
        return std::nullopt;
    if (op == Op::ShiftLeft)
        return value << count;
    return type.isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> count) : value >> count;
}

Number applyBinary(Op op, std::uint64_t left, std::uint64_t right, IntegerType type)
{
    const auto isLess = [type](std::uint64_t a, std::uint64_t b) {
        return type.isSigned ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
    };
    switch (op) {
    case Op::Add:
        return left + right;
    case Op::Subtract:
        return left - right;
    case Op::Multiply:
        return left * right;
    case Op::Divide:
    case Op::Remainder:
        return divide(op, left, right, type.isSigned);
    case Op::BitAnd:
        return left & right;
    case Op::BitOr:
        return left | right;
    case Op::BitXor:
        return left ^ right;
    case Op::Equal:
        return left == right;
    case Op::NotEqual:
        return left != right;
    case Op::Less:
        return isLess(left, right);
    case Op::Greater:
        return isLess(right, left);
    case Op::LessOrEqual:
        return !isLess(right, left);
    case Op::GreaterOrEqual:
        return !isLess(left, right);
    default:
        return std::nullopt;
    }
}

Number binaryValue(const Expression& expression, const Context& context)
{
    const Expression& left = expression.operands[0];
    const Expression& right = expression.operands[1];
    const Number a = left.number(context);
    const Number b = right.number(context);
    if (!a || !b)
        return std::nullopt;
    if (expression.op == Op::ShiftLeft || expression.op == Op::ShiftRight)
        return shift(expression.op, *a, *b, expression.type.integer);
    const IntegerType common = commonType(left.type.integer, right.type.integer);
    return applyBinary(expression.op, common.convert(*a), common.convert(*b), common);
}

Number logicalValue(const Expression& expression, const Context& context)
{
    const auto first = truthOf(expression.operands[0], context);
    if (!first)
        return std::nullopt;
    if (expression.op == Op::Not)
        return !*first;
    return (*first != 0) == (expression.op == Op::Or) ? first : truthOf(expression.operands[1], context);
}

Number unconvertedValue(const Expression& expression, const Context& context)
{
    const std::size_t size = expression.type.integer.size;
    switch (expression.op) {
    case Op::FieldLength: {
        const auto range = expression.field->range(context.payload);
        return range ? Number(range->size) : std::nullopt;
    }
    case Op::Element: {
        const auto bytes = expression.operands[0].memory(context);
        return bytes && bytes->size() >= size ? Number(loadUnsigned(bytes->substr(0, size), context.abi.order))
                                              : std::nullopt;
    }
    case Op::Cast:
        return expression.operands[0].number(context);
    case Op::SwapBytes: {
        const Number number = expression.operands[0].number(context);
        return number ? Number(swapBytes(*number) >> (64 - 8 * size)) : std::nullopt;
    }
    case Op::Not:
    case Op::And:
    case Op::Or:
        return logicalValue(expression, context);
    case Op::Conditional: {
        const Expression* branch = chosenBranch(expression, context);
        return branch ? branch->number(context) : std::nullopt;
    }
    default:
        return expression.op >= Op::Add && expression.op <= Op::GreaterOrEqual ? binaryValue(expression, context)
                                                                               : std::nullopt;
    }
}

// An inline array that the payload holds only the start of, as with a short stack, still gives that start.
std::optional<Bytes> fieldMemory(const Field& field, Bytes payload)
{
    if (field.location == Field::Location::Inline && field.offset < payload.size())
        return payload.substr(field.offset, field.size);
    return field.data(payload);
}

void appendStringAt(std::string& out, std::uint64_t address, const KernelSymbols& symbols)
{
    if (const auto found = symbols.strings.find(address); found != symbols.strings.end())
        out += found->second;
    else if (address == 0)
        out += "(null)";
    else
        appendPrefixedHex(out, address);
}

void appendKnownArguments(std::string& out, std::span<const Expression> arguments, const Context& context)
{
    std::string_view before;
    for (const Expression& argument : arguments) {
        const Number number = argument.number(context);
        if (!number)
            continue;
        out += before;
        before = ", ";
        if (argument.type.isPointer)
            appendPrefixedHex(out, *number);
        else if (argument.type.integer.isSigned)
            appendDigits(out, static_cast<std::int64_t>(*number));
        else
            appendDigits(out, *number);
    }
}

}  // namespace

Number Expression::fieldValue(const Context& context) const
{
    const auto integer = field->integer(context.payload);
    return integer ? Number(static_cast<std::uint64_t>(*integer)) : std::nullopt;
}

Number Expression::compute(const Context& context) const
{
    const Number result = unconvertedValue(*this, context);
    return result ? Number(type.integer.convert(*result)) : std::nullopt;
}

std::optional<Bytes> Expression::memory(const Context& context) const
{
    switch (op) {
    case Op::String:
        return text;
    case Op::FieldAddress:
        return fieldMemory(*field, context.payload);
    case Op::Cast:
        return operands[0].memory(context);
    case Op::Advance: {
        const auto bytes = operands[0].memory(context);
        const Number distance = operands[1].number(context);
        return bytes && distance && *distance <= bytes->size() ? std::optional(bytes->substr(*distance)) : std::nullopt;
    }
    case Op::Conditional: {
        const Expression* branch = chosenBranch(*this, context);
        return branch ? branch->memory(context) : std::nullopt;
    }
    default:
        return std::nullopt;
    }
}

bool Expression::appendString(std::string& out, const Context& context) const
{
    if (op == Op::Call)
        return function(out, operands, context);
    if (op == Op::Conditional) {
        const Expression* branch = chosenBranch(*this, context);
        return branch && branch->appendString(out, context);
    }
    if (op == Op::Cast && operands[0].type.isPointer)
        return operands[0].appendString(out, context);
    if (const auto bytes = memory(context)) {
        out += upToNul(*bytes);
        return true;
    }
    const Number number = (op == Op::Names || op == Op::Dereference ? operands[0] : *this).number(context);
    if (!number)
        return false;
    if (op == Op::Names)
        names->append(out, *number);
    else if (op == Op::Dereference)
        appendPrefixedHex(out, *number);  // The pointer still tells one object from another.
    else
        appendStringAt(out, *number, *context.symbols);
    return true;
}

void Expression::appendPlaceholder(std::string& out, const Context& context) const
{
    const Expression* inner = op == Op::Cast ? operands.data() : nullptr;
    if (op == Op::Conditional)
        inner = chosenBranch(*this, context);
    if (inner) {
        inner->appendPlaceholder(out, context);
    } else if (op == Op::UnknownCall || op == Op::UnknownElement || (op == Op::Call && !text.starts_with("__"))) {
        out += text;
        out += op == Op::UnknownElement ? '[' : '(';
        appendKnownArguments(out, operands, context);
        out += op == Op::UnknownElement ? ']' : ')';
    } else {
        out += '?';
    }
}

IntegerType commonType(IntegerType left, IntegerType right)
{
    const IntegerType a = left.size < 4 ? IntegerType{} : left;
    const IntegerType b = right.size < 4 ? IntegerType{} : right;
    if (a.size == b.size)
        return {a.size, a.isSigned && b.isSigned};
    return a.size > b.size ? a : b;
}

std::uint64_t loadUnsigned(Bytes bytes, ByteOrder order)
{
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index)
        value =
            value << 8 | static_cast<unsigned char>(bytes[order == ByteOrder::Big ? index : bytes.size() - 1 - index]);
    return value;
}

}  // namespace tracelane::print
