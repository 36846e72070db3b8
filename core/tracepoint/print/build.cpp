#include "core/tracepoint/print/build.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"

#include <algorithm>
#include <array>

namespace tracelane::print {

namespace {

constexpr IntegerType byteType{1, false};

std::optional<IntegerType> typedefType(std::string_view name, Abi abi)
{
    const std::array<std::pair<std::string_view, IntegerType>, 16> typedefs{{
        {"bool", byteType},
        {"_Bool", byteType},
        {"umode_t", {2, false}},
        {"signed", {4, true}},
        {"gfp_t", {4, false}},
        {"dev_t", {4, false}},
        {"blk_opf_t", {4, false}},
        {"block_t", {4, false}},
        {"nid_t", {4, false}},
        {"uid_t", {4, false}},
        {"gid_t", {4, false}},
        {"loff_t", {8, true}},
        {"sector_t", {8, false}},
        {"ino_t", {abi.longSize, false}},
        {"pgoff_t", {abi.longSize, false}},
        {"uintptr_t", {abi.longSize, false}},
    }};
    const auto found = std::ranges::find(typedefs, name, &std::pair<std::string_view, IntegerType>::first);
    return found == typedefs.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Type> declaredType(const Field& field, Abi abi)
{
    std::vector<std::string_view> words;
    std::string_view text = std::string_view(field.cType).substr(0, field.cType.find('['));
    while (!text.empty()) {
        if (scan::isWordCharacter(text.front()))
            words.push_back(scan::takeWhile(text, scan::isWordCharacter));
        else if (scan::takePrefix(text, "*"))
            words.emplace_back("*");
        else
            text.remove_prefix(1);
    }
    return namedType(std::move(words), abi);
}

// A tracepoint that declares `__field(T, name[N])` is given the size and offset of element N, one past the array.
void mendMisdeclaredArray(Field& field, IntegerType element)
{
    std::string_view bound = field.cType;
    scan::takeWhile(bound, [](char c) { return c != '['; });
    scan::takePrefix(bound, "[");
    const std::uint32_t count = scan::takeNumber<std::uint16_t>(bound).value_or(0);
    if (field.location != Field::Location::Inline || count < 2 || bound != "]" || field.size != element.size ||
        field.offset < count * element.size)
        return;
    field.size = count * element.size;
    field.offset -= field.size;
    field.elementSize = element.size;
}

bool isConstant(const Expression& expression)
{
    return expression.op == Op::Constant;
}

Expression folded(Op op, Type type, std::vector<Expression> operands)
{
    Expression node = makeNode(op, type, std::move(operands));
    const auto value = std::ranges::all_of(node.operands, isConstant) ? node.number({}) : std::nullopt;
    return value ? Expression{.op = Op::Constant, .type = type, .value = *value} : std::move(node);
}

bool pointsIntoPayload(const Expression& pointer)
{
    if (pointer.op == Op::Cast)
        return pointsIntoPayload(pointer.operands[0]);
    return pointer.op == Op::FieldAddress || pointer.op == Op::Advance || pointer.op == Op::String;
}

Expression pointerArithmetic(Op op, Expression pointer, Expression other)
{
    const Type type = pointer.type;
    if (!type.pointee)
        return makeNode(Op::UnknownName, type, {}, "sizeof");
    Expression step = makeConstant(type.pointee->size, {type.integer.size, true});
    if (other.type.isPointer) {
        Expression distance = folded(op, step.type, operandList(std::move(pointer), std::move(other)));
        return makeBinary(Op::Divide, std::move(distance), std::move(step));
    }
    Expression bytes = makeBinary(Op::Multiply, std::move(other), std::move(step));
    const Op sum = op == Op::Add && pointsIntoPayload(pointer) ? Op::Advance : op;
    return folded(sum, type, operandList(std::move(pointer), std::move(bytes)));
}

}  // namespace

Type pointerTo(std::optional<IntegerType> pointee, Abi abi)
{
    return {{abi.longSize, false}, true, pointee};
}

std::optional<Type> namedType(std::vector<std::string_view> words, Abi abi)
{
    std::erase_if(words, [](std::string_view word) {
        return word == "const" || word == "volatile" || word == "__data_loc" || word == "__rel_loc";
    });
    const bool isPointer = !words.empty() && words.back() == "*";
    if (isPointer)
        words.pop_back();
    std::optional<IntegerType> integer = basicIntegerType(words, abi.longSize);
    if (!integer && words.size() == 1)
        integer = isPointer && words[0] == "void" ? byteType : typedefType(words[0], abi);
    if (isPointer)
        return pointerTo(integer, abi);
    return integer ? std::optional(Type{*integer}) : std::nullopt;
}

Expression makeNode(Op op, Type type, std::vector<Expression> operands, std::string_view text)
{
    Expression node{.op = op, .type = type, .operands = std::move(operands), .text = std::string(text)};
    for (const Expression& operand : node.operands)
        node.height = std::max(node.height, operand.height + 1);
    if (node.height > limits::expressionDepth)
        throw Malformed("an expression is nested too deeply");
    return node;
}

Expression makeConstant(std::uint64_t value, IntegerType type)
{
    return {.op = Op::Constant, .type = {type}, .value = type.convert(value)};
}

Expression makeField(const EventFormat& format, std::size_t index)
{
    const auto field = std::make_shared<Field>(format.fields[index]);
    const std::optional<Type> declared = declaredType(*field, format.abi);
    if (field->kind == Field::Kind::Integer) {
        Type type = declared && declared->isPointer ? *declared : Type{};
        type.integer = {static_cast<std::uint8_t>(field->size), field->isSigned};
        return {.op = Op::FieldValue, .type = type, .value = index, .field = field};
    }
    if (declared)
        mendMisdeclaredArray(*field, declared->integer);
    const std::uint8_t size = field->elementSize == 1 && declared ? declared->integer.size : field->elementSize;
    const Type type = pointerTo(IntegerType{size, field->isSigned}, format.abi);
    return {.op = Op::FieldAddress, .type = type, .value = index, .field = field};
}

Expression makeCast(Type type, Expression operand)
{
    if (operand.type.integer == type.integer && !operand.type.isPointer && !type.isPointer)
        return operand;
    return folded(Op::Cast, type, operandList(std::move(operand)));
}

Expression makeUnary(char symbol, Expression operand)
{
    if (symbol == '!')
        return folded(Op::Not, {}, operandList(std::move(operand)));
    if (symbol == '~')
        return makeBinary(Op::BitXor, makeConstant(UINT64_MAX), std::move(operand));
    return makeBinary(symbol == '-' ? Op::Subtract : Op::Add, makeConstant(0), std::move(operand));
}

Expression makeBinary(Op op, Expression left, Expression right)
{
    if (op == Op::Add && right.type.isPointer)
        std::swap(left, right);
    if ((op == Op::Add || op == Op::Subtract) && left.type.isPointer)
        return pointerArithmetic(op, std::move(left), std::move(right));
    Type type{commonType(left.type.integer, right.type.integer)};
    if (op == Op::ShiftLeft || op == Op::ShiftRight)
        type.integer = commonType(left.type.integer);
    else if (op >= Op::Equal)
        type.integer = {};
    return folded(op, type, operandList(std::move(left), std::move(right)));
}

Expression makeConditional(Expression condition, Expression whenTrue, Expression whenFalse)
{
    Type type{commonType(whenTrue.type.integer, whenFalse.type.integer)};
    if (whenTrue.type.isPointer || whenFalse.type.isPointer)
        type = (whenTrue.type.isPointer ? whenTrue : whenFalse).type;
    if (!isConstant(condition))
        return makeNode(Op::Conditional, type,
                        operandList(std::move(condition), std::move(whenTrue), std::move(whenFalse)));
    Expression& chosen = condition.value != 0 ? whenTrue : whenFalse;
    return type.isPointer ? std::move(chosen) : makeCast(type, std::move(chosen));
}

Expression makeAddress(Expression operand, Abi abi)
{
    if (operand.op == Op::Element)
        return std::move(operand.operands[0]);
    if (operand.op == Op::FieldValue) {
        operand.op = Op::FieldAddress;
        operand.type = pointerTo(operand.type.integer, abi);
    } else if (operand.op != Op::FieldAddress && operand.op < Op::UnknownName) {
        throw Malformed("a value has no address");
    }
    return operand;
}

Expression makeElement(Expression array, Expression index)
{
    if (array.op == Op::UnknownName)
        return makeNode(Op::UnknownElement, {}, operandList(std::move(index)), array.text);
    if (!array.type.pointee || !pointsIntoPayload(array))
        return makeDereference(std::move(array));
    const Type element{*array.type.pointee};
    return makeNode(Op::Element, element, operandList(makeBinary(Op::Add, std::move(array), std::move(index))));
}

Expression makeDereference(Expression pointer)
{
    if (pointer.op >= Op::UnknownName)
        return pointer;
    return makeNode(Op::Dereference, {}, operandList(std::move(pointer)));
}

}  // namespace tracelane::print
