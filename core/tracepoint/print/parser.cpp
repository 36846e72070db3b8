#include "core/tracepoint/print/parser.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/print/build.h"
#include "core/tracepoint/print/kernel_functions.h"

#include <algorithm>
#include <array>

namespace tracelane::print {

namespace {

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
    Op op;
};

constexpr std::array<BinaryOperator, 18> binaryOperators{{
    {"||", 1, Op::Or},
    {"&&", 2, Op::And},
    {"|", 3, Op::BitOr},
    {"^", 4, Op::BitXor},
    {"&", 5, Op::BitAnd},
    {"==", 6, Op::Equal},
    {"!=", 6, Op::NotEqual},
    {"<", 7, Op::Less},
    {">", 7, Op::Greater},
    {"<=", 7, Op::LessOrEqual},
    {">=", 7, Op::GreaterOrEqual},
    {"<<", 8, Op::ShiftLeft},
    {">>", 8, Op::ShiftRight},
    {"+", 9, Op::Add},
    {"-", 9, Op::Subtract},
    {"*", 10, Op::Multiply},
    {"/", 10, Op::Divide},
    {"%", 10, Op::Remainder},
}};

class Nesting {
public:
    explicit Nesting(int& depth) : depth_(depth)
    {
        if (depth_ >= limits::expressionDepth)
            throw Malformed("an expression is nested too deeply");
        ++depth_;
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    int& depth_;
};

[[noreturn]] void failSyntax()
{
    throw Malformed("not an expression");
}

Token peek(Tokens tokens)
{
    return tokens.empty() ? Token{} : tokens.front();
}

bool accept(Tokens& tokens, std::string_view text)
{
    if (peek(tokens).text != text)
        return false;
    tokens = tokens.subspan(1);
    return true;
}

std::string_view takeWord(Tokens& tokens)
{
    const Token word = peek(tokens);
    if (word.kind != Token::Kind::Word)
        failSyntax();
    tokens = tokens.subspan(1);
    return word.text;
}

// What lies between the bracket that `tokens` starts with and its partner.
Tokens takeBracketed(Tokens& tokens, std::string_view bracket)
{
    if (peek(tokens).text != bracket)
        failSyntax();
    const std::size_t extent = tokens.front().extent;
    const Tokens inside = tokens.subspan(1, extent - 2);
    tokens = tokens.subspan(extent);
    return inside;
}

bool isTypeof(std::string_view word)
{
    return word == "typeof" || word == "__typeof__";
}

// A literal has the first of int, long and long long that its suffix allows and its value fits.
Expression integerLiteral(std::string_view text, Abi abi)
{
    int base = text.starts_with('0') ? 8 : 10;
    if (scan::takePrefix(text, "0x") || scan::takePrefix(text, "0X"))
        base = 16;
    else if (scan::takePrefix(text, "0b"))
        base = 2;
    const auto value = scan::takeNumber<std::uint64_t>(text, base);
    if (!value || text.find_first_not_of("uUlL") != std::string_view::npos)
        failSyntax();
    const bool isUnsigned = text.find_first_of("uU") != std::string_view::npos;
    const std::size_t longs = text.size() - (isUnsigned ? 1 : 0);
    if (longs == 0 || (longs == 1 && abi.longSize == 4)) {
        if (*value <= INT32_MAX)
            return makeConstant(*value, {4, !isUnsigned});
        if (*value <= UINT32_MAX && (isUnsigned || base != 10))
            return makeConstant(*value, {4, false});
    }
    return makeConstant(*value, {8, !isUnsigned && *value <= INT64_MAX});
}

}  // namespace

Parser::Parser(const EventFormat& format) : format_(format), constants_(format)
{
    for (std::size_t index = 0; index < format.fields.size(); ++index) {
        const Field& declared = format.fields[index];
        const bool isDynamic =
            declared.location == Field::Location::DataLoc || declared.location == Field::Location::RelLoc;
        fields_[{declared.name, isDynamic}] = makeField(format, index);
    }
}

Expression Parser::argument(Tokens tokens)
{
    try {
        return whole(tokens);
    } catch (const Malformed&) {
        return {};
    }
}

Expression Parser::whole(Tokens tokens)
{
    Expression expression = conditional(tokens);
    if (!tokens.empty())
        failSyntax();
    return expression;
}

Expression Parser::conditional(Tokens& tokens)
{
    Expression condition = binary(tokens, 1);
    if (!accept(tokens, "?"))
        return condition;
    const Nesting nesting(depth_);
    Expression whenTrue = conditional(tokens);
    if (!accept(tokens, ":"))
        failSyntax();
    return makeConditional(std::move(condition), std::move(whenTrue), conditional(tokens));
}

Expression Parser::binary(Tokens& tokens, int lowestPrecedence)
{
    Expression left = unary(tokens);
    while (!tokens.empty()) {
        const auto found = std::ranges::find(binaryOperators, tokens.front().text, &BinaryOperator::symbol);
        if (found == binaryOperators.end() || found->precedence < lowestPrecedence)
            break;
        tokens = tokens.subspan(1);
        const Nesting nesting(depth_);
        left = makeBinary(found->op, std::move(left), binary(tokens, found->precedence + 1));
    }
    return left;
}

Expression Parser::unary(Tokens& tokens)
{
    const Nesting nesting(depth_);
    const std::string_view first = peek(tokens).text;
    if (accept(tokens, "-") || accept(tokens, "+") || accept(tokens, "~") || accept(tokens, "!"))
        return makeUnary(first.front(), unary(tokens));
    if (accept(tokens, "&"))
        return makeAddress(unary(tokens), format_.abi);
    if (accept(tokens, "*"))
        return makeElement(unary(tokens), makeConstant(0));
    if (first == "(") {
        Tokens following = tokens;
        if (const Tokens inside = takeBracketed(following, "("); isTypeName(inside, following)) {
            tokens = following;
            return cast(inside, tokens);
        }
    }
    return postfix(tokens);
}

// No list of the kernel's typedefs is at hand, so "(word)" is a type wherever an operand must follow.
bool Parser::isTypeName(Tokens inside, Tokens following) const
{
    if (peek(inside).kind != Token::Kind::Word)
        return false;
    if (isTypeof(inside.front().text))
        return true;
    bool afterStar = false;
    for (const Token& token : inside) {
        afterStar = afterStar || token.text == "*";
        if (token.text != "*" && token.text != "const" && (afterStar || token.kind != Token::Kind::Word))
            return false;
    }
    if (inside.size() > 1 || inside[0].text.ends_with("_t") || namedType({inside[0].text}, format_.abi))
        return true;
    const Token next = peek(following);
    if (next.kind == Token::Kind::Operator)
        return next.text == "(" || next.text == "{" || next.text == "~" || next.text == "!";
    return next.kind != Token::Kind::End;
}

std::optional<Type> Parser::typeNamedBy(Tokens typeName)
{
    if (isTypeof(typeName.front().text)) {
        typeName = typeName.subspan(1);
        const Expression model = whole(takeBracketed(typeName, "("));
        return typeName.empty() && model.op < Op::UnknownName ? std::optional(model.type) : std::nullopt;
    }
    std::vector<std::string_view> words;
    for (const Token& token : typeName)
        words.push_back(token.text);
    return namedType(std::move(words), format_.abi);
}

Expression Parser::cast(Tokens typeName, Tokens& tokens)
{
    if (peek(tokens).text == "{") {
        // Older kernels wrap a time as ((ktime_t){ .tv64 = VALUE }).tv64, which is VALUE.
        Tokens initializer = takeBracketed(tokens, "{");
        if (!accept(initializer, ".") || !accept(initializer, "tv64") || !accept(initializer, "="))
            failSyntax();
        return whole(initializer);
    }
    Expression operand = unary(tokens);
    if (typeName.size() == 1 && (typeName[0].text == "bool" || typeName[0].text == "_Bool"))
        return makeUnary('!', makeUnary('!', std::move(operand)));
    const std::optional<Type> type = typeNamedBy(typeName);
    return type ? makeCast(*type, std::move(operand)) : std::move(operand);
}

Expression Parser::postfix(Tokens& tokens)
{
    Expression expression = primary(tokens);
    while (true) {
        if (peek(tokens).text == "[") {
            expression = makeElement(std::move(expression), whole(takeBracketed(tokens, "[")));
        } else if (accept(tokens, "->")) {
            const std::string_view member = takeWord(tokens);
            const bool isRecord = expression.op == Op::UnknownName && expression.text == "REC";
            expression = isRecord ? field(member, false) : makeDereference(std::move(expression));
        } else if (accept(tokens, ".")) {
            const std::string_view member = takeWord(tokens);
            if (expression.op < Op::UnknownName && member != "tv64")
                expression = makeNode(Op::UnknownName, {}, {}, member);
        } else {
            return expression;
        }
    }
}

Expression Parser::primary(Tokens& tokens)
{
    const Token token = peek(tokens);
    if (token.kind == Token::Kind::Operator || token.kind == Token::Kind::End)
        return parenthesized(takeBracketed(tokens, "("));
    tokens = tokens.subspan(1);
    if (token.kind == Token::Kind::Number)
        return integerLiteral(token.text, format_.abi);
    if (token.kind == Token::Kind::Character)
        return makeConstant(static_cast<unsigned char>(unquoted(token)[0]));
    if (token.kind == Token::Kind::Word)
        return peek(tokens).text == "(" ? call(token.text, takeBracketed(tokens, "(")) : constant(token.text);
    std::string text = unquoted(token);
    for (; peek(tokens).kind == Token::Kind::String; tokens = tokens.subspan(1))
        text += unquoted(tokens.front());
    return makeNode(Op::String, pointerTo(IntegerType{1, false}, format_.abi), {}, text);
}

Expression Parser::parenthesized(Tokens inside)
{
    if (peek(inside).text != "{")
        return whole(inside);
    // GNU C's ({ ...; last; }) is its last statement, which has a value here unless it uses a variable.
    const std::vector<Tokens> statements = splitAt(takeBracketed(inside, "{"), ";");
    if (statements.empty() || !inside.empty())
        failSyntax();
    return whole(statements.back());
}

Expression Parser::sizeOf(Tokens inside)
{
    const IntegerType sizeType{format_.abi.longSize, false};
    if (isTypeName(inside, {})) {
        if (const auto type = typeNamedBy(inside))
            return makeConstant(type->integer.size, sizeType);
    } else if (peek(inside).text != "struct") {
        const Expression operand = whole(inside);
        if (operand.op == Op::String)
            return makeConstant(operand.text.size() + 1, sizeType);
        const bool isArray = operand.op == Op::FieldAddress && operand.field->kind != Field::Kind::Integer;
        if (isArray && operand.field->location == Field::Location::Inline)
            return makeConstant(operand.field->size, sizeType);
        if (operand.op < Op::UnknownName)
            return makeConstant(operand.type.integer.size, sizeType);
    }
    return makeNode(Op::UnknownName, {sizeType}, {}, "sizeof");
}

Expression Parser::call(std::string_view name, Tokens inside)
{
    if (name == "sizeof")
        return sizeOf(inside);
    const std::vector<Tokens> parts = splitAt(inside, ",");
    if (name.starts_with("__print_symbolic") || name.starts_with("__print_flags"))
        return namesCall(name, parts);

    std::vector<Expression> arguments;
    for (const Tokens part : parts) {
        const bool isBareField =
            arguments.empty() && takesBareField(name) && part.size() == 1 && part[0].kind == Token::Kind::Word;
        arguments.push_back(isBareField ? field(part[0].text, true) : whole(part));
    }
    return makeCall(name, std::move(arguments), format_.abi);
}

Expression Parser::namesCall(std::string_view name, std::span<const Tokens> arguments)
{
    const auto table = std::make_shared<SymbolTable>();
    table->isFlags = name.starts_with("__print_flags");
    const std::size_t firstEntry = table->isFlags ? 2 : 1;
    if (arguments.size() < firstEntry)
        failSyntax();
    if (table->isFlags)
        table->separator = whole(arguments[1]).text;

    const Type keyType{{name.ends_with("_u64") ? std::uint8_t{8} : format_.abi.longSize, false}};
    std::vector<Expression> operands = operandList(makeCast(keyType, whole(arguments[0])));
    bool isInValueOrder = false;
    for (std::size_t position = 0; firstEntry + position < arguments.size(); ++position) {
        Tokens entry = arguments[firstEntry + position];
        const std::vector<Tokens> pair = splitAt(takeBracketed(entry, "{"), ",");
        Expression label = pair.size() == 2 ? whole(pair[1]) : makeConstant(0);
        if (label.op == Op::Constant)  // A null name ends the list.
            break;
        Expression key = whole(pair[0]);
        isInValueOrder = isInValueOrder || (position == 0 && startsListInValueOrder(key.text));
        if (isInValueOrder && key.op == Op::UnknownName)
            key = makeConstant(position);
        if (key.op == Op::Constant && label.op == Op::String)
            table->entries.push_back({keyType.integer.convert(key.value), std::string(upToNul(label.text))});
        else
            operands.push_back(std::move(key.op == Op::Constant ? label : key));
    }
    Expression names = makeNode(Op::Names, pointerTo(std::nullopt, format_.abi), std::move(operands));
    names.names = table;
    return names;
}

Expression Parser::field(std::string_view name, bool preferDynamic) const
{
    auto found = fields_.find({name, preferDynamic});
    if (found == fields_.end())
        found = fields_.find({name, !preferDynamic});
    return found == fields_.end() ? makeNode(Op::UnknownName, {}, {}, name) : found->second;
}

Expression Parser::constant(std::string_view name) const
{
    const auto value = constants_.find(name);
    return value ? makeConstant(*value) : makeNode(Op::UnknownName, {}, {}, name);
}

}  // namespace tracelane::print
