#include "core/tracepoint/print_format.h"

#include "core/tracepoint/print/field_names.h"
#include "core/tracepoint/print/parser.h"

#include <utility>

namespace tracelane {

namespace {

void collectObstacles(std::vector<PrintFormat::Obstacle>& obstacles, const print::Expression& expression)
{
    using Kind = PrintFormat::Obstacle::Kind;
    using print::Op;
    if (expression.op == Op::UnknownName || expression.op == Op::UnknownElement) {
        obstacles.push_back({Kind::Constant, expression.text});
    } else if (expression.op == Op::UnknownCall) {
        obstacles.push_back({Kind::Function, expression.text});
    } else if (expression.op == Op::Dereference || expression.op == Op::Unparsed) {
        obstacles.push_back({expression.op == Op::Dereference ? Kind::Dereference : Kind::Syntax, {}});
    } else {
        for (const print::Expression& operand : expression.operands) {
            const bool isScratchBuffer = expression.op == Op::Call && operand.text == "p";
            if (!isScratchBuffer)
                collectObstacles(obstacles, operand);
        }
    }
}

}  // namespace

PrintFormat::PrintFormat(std::string_view text, EventFormat& format) : abi_(format.abi)
{
    // The kernel prints trace_printk()'s events with code of its own, which their format only hints at.
    if (format.name == "bprint" && format.field("ip") && format.field("fmt") && format.field("buf"))
        text = R"("%ps: %s", REC->ip, bstr_printf(REC->fmt, REC->buf))";

    const std::vector<print::Token> tokens = print::tokenize(text);
    print::Parser parser(format);
    for (const print::Tokens part : print::splitAt(tokens, ","))
        arguments_.push_back(parser.argument(part));
    if (arguments_.empty() || arguments_.front().op != print::Op::String)
        throw Malformed("a print fmt does not start with a string");
    pattern_ = upToNul(arguments_.front().text);

    std::size_t used = 1;
    std::string_view rest = pattern_;
    while (const auto conversion = print::takeThroughConversion(rest, lastLiteral_, abi_)) {
        steps_.push_back({Snippet(std::exchange(lastLiteral_, {})), *conversion, used});
        used += 1 + (conversion->takesWidth ? 1 : 0) + (conversion->takesPrecision ? 1 : 0);
        if (steps_.size() > print::longestText)
            throw Malformed("a print fmt has more conversions than a line can hold");
    }
    arguments_.resize(used);
    for (Step& step : steps_)
        step.shortcut = print::Shortcut(step.conversion, arguments_[step.firstArgument]);
    for (const print::Expression& argument : arguments_)
        print::adoptNames(format.fields, argument);
}

[[gnu::flatten]] void PrintFormat::append(std::string& out, Bytes payload, const KernelSymbols& symbols) const
{
    const print::Context context{payload, abi_, &symbols};
    const std::size_t start = out.size();
    const std::size_t end = start + print::longestText;
    LineBuffer::Block block;
    LineBuffer line(out, block);
    for (const Step& step : steps_) {
        if (line.size() > end)
            break;
        line.put(step.literal);
        if (step.shortcut.put(line, payload))
            continue;
        if (step.conversion.takesWidth || step.conversion.takesPrecision)
            appendWithStars(line.flush(), step, context);
        else
            step.conversion.append(line.flush(), arguments_[step.firstArgument], context);
    }
    line.put(Bytes(lastLiteral_).substr(0, print::longestText + 1));
    line.flush();
    if (out.size() > end)
        out.replace(end, std::string::npos, "...");
    else if (out.size() > start && out.back() == '\n')
        out.pop_back();
}

void PrintFormat::appendWithStars(std::string& out, const Step& step, const print::Context& context) const
{
    print::Conversion conversion = step.conversion;
    const print::Expression* argument = &arguments_[step.firstArgument];
    if (const auto width = conversion.takesWidth ? (argument++)->number(context) : std::nullopt)
        conversion.setWidth(*width);
    if (const auto precision = conversion.takesPrecision ? (argument++)->number(context) : std::nullopt)
        conversion.setPrecision(*precision);
    conversion.append(out, *argument, context);
}

std::vector<PrintFormat::Obstacle> PrintFormat::obstacles() const
{
    std::vector<Obstacle> found;
    for (const print::Expression& argument : arguments_)
        collectObstacles(found, argument);
    return found;
}

}  // namespace tracelane
