#include "core/tracepoint/print/shortcut.h"

namespace tracelane::print {

namespace {

using FieldBits = Shortcut::FieldBits;

// Nothing if the conversion could extend a sign, which no mask does.
std::optional<FieldBits> convertedBits(std::optional<FieldBits> bits, IntegerType type)
{
    if (!bits)
        return std::nullopt;
    if (!type.isSigned)
        bits->mask = type.convert(bits->mask);
    const bool keepsValue = !type.isSigned || type.size == 8 || bits->mask >> (8 * type.size - 1) == 0 ||
                            (bits->type.isSigned && bits->type.size <= type.size);
    bits->type = type;
    return keepsValue ? bits : std::nullopt;
}

std::optional<FieldBits> fieldBitsOf(const Expression& expression)
{
    const IntegerType type = expression.type.integer;
    if (expression.op == Op::FieldValue) {
        const Field& field = *expression.field;
        if (!std::has_single_bit(field.size) || field.size > 8)
            return std::nullopt;
        const IntegerType own{static_cast<std::uint8_t>(field.size), field.isSigned};
        return FieldBits{&field, own, 0, own.convert(UINT64_MAX)};
    }
    if (expression.op == Op::Cast)
        return convertedBits(fieldBitsOf(expression.operands[0]), type);
    if ((expression.op != Op::BitAnd && expression.op != Op::ShiftRight) || expression.operands[1].op != Op::Constant)
        return std::nullopt;

    const Expression& constant = expression.operands[1];
    std::optional<FieldBits> bits = fieldBitsOf(expression.operands[0]);
    if (expression.op == Op::BitAnd) {
        const IntegerType common = commonType(expression.operands[0].type.integer, constant.type.integer);
        bits = convertedBits(bits, common);
        if (bits)
            bits->mask &= common.convert(constant.value);
    } else if (bits && constant.value < std::uint64_t{8} * type.size && bits->shift + constant.value < 64 &&
               (!type.isSigned || bits->mask >> 63 == 0)) {
        bits->shift += static_cast<unsigned>(constant.value);
        bits->mask >>= constant.value;
        bits->type = {8, false};
    } else {
        return std::nullopt;
    }
    return convertedBits(bits, type);
}

const Field* arrayUnder(const Expression& expression)
{
    if (expression.op == Op::Cast && expression.operands[0].type.isPointer)
        return arrayUnder(expression.operands[0]);
    const bool isArray = expression.op == Op::FieldAddress && expression.field->presenceBit == Field::alwaysPresent;
    return isArray ? expression.field.get() : nullptr;
}

}  // namespace

Shortcut::Shortcut(const Conversion& conversion, const Expression& argument) : type_(conversion.type)
{
    if (conversion.width >= 0 || conversion.precision >= 0 || conversion.sign != 0 || conversion.prefixed ||
        conversion.takesWidth || conversion.takesPrecision)
        return;
    if (conversion.letter == 's') {
        planString(argument);
    } else if (const auto bits = fieldBitsOf(argument)) {
        bits_ = *bits;
        if (conversion.letter == 'd' || conversion.letter == 'u')
            kind_ = Kind::Decimal;
        else if (conversion.letter == 'x')
            kind_ = Kind::Hex;
    }
}

void Shortcut::planString(const Expression& argument)
{
    if (const Field* array = arrayUnder(argument)) {
        bits_.field = array;
        kind_ = Kind::Text;
    } else if (argument.op == Op::Call && argument.text == "__print_hex" && argument.operands.size() == 2) {
        bits_.field = arrayUnder(argument.operands[0]);
        const Expression& count = argument.operands[1];
        if (bits_.field && bits_.field->location == Field::Location::Inline && count.op == Op::Constant &&
            count.value == bits_.field->size)
            kind_ = Kind::SpacedHex;
    } else if (argument.op == Op::Names && !argument.names->isFlags) {
        if (const auto bits = fieldBitsOf(argument.operands[0])) {
            bits_ = *bits;
            kind_ = Kind::Name;
            for (const SymbolTable::Entry& entry : argument.names->entries)
                names_.emplace_back(entry.value, Snippet(entry.name));
        }
    }
}

}  // namespace tracelane::print
