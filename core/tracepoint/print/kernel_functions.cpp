#include "core/tracepoint/print/kernel_functions.h"

#include "core/base/digits.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/print/build.h"
#include "core/tracepoint/print/conversion.h"
#include "core/tracepoint/print/nvme_command.h"
#include "core/tracepoint/print/pointer_forms.h"
#include "core/tracepoint/print/scsi_cdb.h"

#include <algorithm>
#include <array>

namespace tracelane::print {

namespace {

using Arguments = std::span<const Expression>;

// The last two arguments as an address and a length.
std::optional<Bytes> countedBytes(Arguments arguments, const Context& context)
{
    const auto bytes = arguments[arguments.size() - 2].memory(context);
    const auto length = arguments.back().number(context);
    if (!bytes || !length)
        return std::nullopt;
    return bytes->substr(0, static_cast<std::size_t>(std::max(0, static_cast<std::int32_t>(*length))));
}

template <bool Spaced>
bool printHex(std::string& out, Arguments arguments, const Context& context)
{
    const auto bytes = countedBytes(arguments, context);
    if (bytes)
        appendHexPairs(out, *bytes, Spaced ? " " : "");
    return bytes.has_value();
}

// (array, count, element size), or (dynamic array, element size).
bool printArray(std::string& out, Arguments arguments, const Context& context)
{
    const auto bytes = arguments[0].memory(context);
    const auto count = arguments.size() == 3 ? arguments[1].number(context) : Number(UINT64_MAX);
    const std::uint64_t size = *arguments.back().number(context);
    if (!bytes || !count || size > 8 || !std::has_single_bit(size))
        return false;
    out += '{';
    for (std::uint64_t index = 0; index < std::min<std::uint64_t>(*count, bytes->size() / size); ++index) {
        if (index > 0)
            out += ',';
        appendPrefixedHex(out, loadUnsigned(bytes->substr(index * size, size), context.abi.order));
    }
    out += '}';
    return true;
}

bool printBitmask(std::string& out, Arguments arguments, const Context& context)
{
    const auto bytes = arguments[0].memory(context);
    if (bytes)
        appendBitmap(out, *bytes, bytes->size() * 8, context.abi);
    return bytes.has_value();
}

// The zone operations are left out: their numbers have changed between releases.
bool printBlockOperation(std::string& out, Arguments arguments, const Context& context)
{
    static const SymbolTable operations{{{0, "READ"},
                                         {1, "WRITE"},
                                         {2, "FLUSH"},
                                         {3, "DISCARD"},
                                         {5, "SECURE_ERASE"},
                                         {9, "WRITE_ZEROES"},
                                         {34, "DRV_IN"},
                                         {35, "DRV_OUT"}}};
    const auto operation = arguments[0].number(context);
    const std::string name = operation ? operations.nameOf(*operation) : std::string();
    out += name;
    return !name.empty();
}

bool printScsiCommand(std::string& out, Arguments arguments, const Context& context)
{
    const auto cdb = countedBytes(arguments, context);
    return cdb && appendScsiCommand(out, *cdb);
}

bool printNvmeDisk(std::string& out, Arguments arguments, const Context& context)
{
    const auto bytes = arguments[1].memory(context);
    if (bytes && !upToNul(*bytes).empty())
        out.append("disk=").append(upToNul(*bytes)).append(", ");
    return bytes.has_value();
}

template <bool IsAdmin>
bool printNvmeCommand(std::string& out, Arguments arguments, const Context& context)
{
    const auto opcode = arguments[1].number(context);
    const auto words = arguments[2].memory(context);
    return opcode && words && (IsAdmin ? appendNvmeWords(out, *words) : appendNvmeCommand(out, *opcode, *words));
}

// trace_printk() stores its arguments packed: strings whole, and numbers aligned to their size, or to 4 at most.
class PackedArguments {
public:
    PackedArguments(Bytes bytes, ByteOrder order) : bytes_(bytes), order_(order) {}

    Number number(std::size_t size)
    {
        const std::size_t alignment = std::min<std::size_t>(size, 4);
        const std::size_t start = (next_ + alignment - 1) / alignment * alignment;
        next_ = start + size;
        return next_ <= bytes_.size() ? Number(loadUnsigned(bytes_.substr(start, size), order_)) : std::nullopt;
    }

    Bytes string()
    {
        const Bytes text = upToNul(bytes_.substr(std::min(next_, bytes_.size())));
        next_ += text.size() + 1;
        return text;
    }

private:
    Bytes bytes_;
    ByteOrder order_;
    std::size_t next_ = 0;
};

void appendPacked(std::string& out, Conversion conversion, PackedArguments& packed, const Context& context)
{
    if (conversion.takesWidth)
        conversion.setWidth(*packed.number(4));
    if (conversion.takesPrecision)
        conversion.setPrecision(*packed.number(4));
    // A pointer that must be followed is stored already printed.
    const bool isPrinted = conversion.letter == 'p' && conversion.form.find_first_not_of("SsFfxKe") == 0;
    if (conversion.letter == 's' || isPrinted) {
        const std::size_t start = out.size();
        out += packed.string();
        conversion.fit(out, start);
    } else if (const auto value = packed.number(conversion.type.size)) {
        conversion.append(out, makeConstant(*value, {8, false}), context);
    } else {
        out += '?';
    }
}

bool printPacked(std::string& out, Arguments arguments, const Context& context)
{
    const auto found = context.symbols->strings.find(*arguments[0].number(context));
    const auto bytes = arguments[1].memory(context);
    if (found == context.symbols->strings.end() || !bytes)
        return arguments[0].appendString(out, context);
    PackedArguments packed(*bytes, context.abi.order);
    const std::size_t start = out.size();
    std::string_view pattern = std::string_view(found->second).substr(0, longestText);
    while (const auto conversion = takeThroughConversion(pattern, out, context.abi)) {
        appendPacked(out, *conversion, packed, context);
        if (out.size() - start > longestText)
            break;
    }
    return true;
}

struct KnownFunction {
    std::string_view name;
    std::size_t argumentCount;
    TextFunction function;
};

constexpr auto textFunctions = std::to_array<KnownFunction>({
    {"__print_hex", 2, printHex<true>},
    {"__print_hex_str", 2, printHex<false>},
    {"ftrace_print_hex_seq", 3, printHex<true>},
    {"__print_array", 3, printArray},
    {"__print_dynamic_array", 2, printArray},
    {"__get_bitmask", 1, printBitmask},
    {"__get_rel_bitmask", 1, printBitmask},
    {"__get_cpumask", 1, printBitmask},
    {"__get_rel_cpumask", 1, printBitmask},
    {"blk_op_str", 1, printBlockOperation},
    {"scsi_trace_parse_cdb", 3, printScsiCommand},
    {"nvme_trace_disk_name", 2, printNvmeDisk},
    {"nvme_trace_parse_nvm_cmd", 3, printNvmeCommand<false>},
    {"nvme_trace_parse_admin_cmd", 3, printNvmeCommand<true>},
    {"bstr_printf", 2, printPacked},
});

std::optional<Expression> fieldAccess(std::string_view function, Expression field)
{
    if (field.op != Op::FieldAddress ||
        !(scan::takePrefix(function, "__get_rel_") || scan::takePrefix(function, "__get_")))
        return std::nullopt;
    if (function == "str" || function == "dynamic_array" || function == "sockaddr")
        return field;
    if (function != "dynamic_array_len")
        return std::nullopt;
    field.op = Op::FieldLength;
    field.type = {{4, false}};
    return field;
}

std::optional<IntegerType> swappedType(std::string_view function)
{
    if (!scan::takePrefix(function, "__fswab") && !scan::takePrefix(function, "__builtin_bswap"))
        return std::nullopt;
    const unsigned bits = scan::takeNumber<unsigned>(function).value_or(0);
    if (bits != 16 && bits != 32 && bits != 64)
        return std::nullopt;
    return IntegerType{static_cast<std::uint8_t>(bits / 8), false};
}

}  // namespace

bool takesBareField(std::string_view function)
{
    return function.starts_with("__get_") || function == "__print_dynamic_array";
}

Expression makeCall(std::string_view function, std::vector<Expression> arguments, Abi abi)
{
    const auto known = std::ranges::find(textFunctions, function, &KnownFunction::name);
    if (known != textFunctions.end() && known->argumentCount == arguments.size()) {
        Expression call = makeNode(Op::Call, pointerTo(std::nullopt, abi), std::move(arguments), function);
        call.function = known->function;
        return call;
    }
    if (function == "__builtin_expect" && arguments.size() == 2)
        return std::move(arguments[0]);
    if (arguments.size() == 1) {
        Expression& argument = arguments[0];
        if (function == "__builtin_constant_p")
            return makeConstant(argument.op == Op::Constant);
        if (function == "dev_name" || argument.op == Op::Dereference)
            return makeDereference(std::move(argument));
        if (function == "__le16_to_cpup" && abi.order == ByteOrder::Little)
            return makeElement(std::move(argument), makeConstant(0));
        if (const auto type = swappedType(function))
            return makeNode(Op::SwapBytes, {*type}, std::move(arguments));
        if (auto access = argument.field ? fieldAccess(function, argument) : std::nullopt)
            return std::move(*access);
    }
    return makeNode(Op::UnknownCall, {}, std::move(arguments), function);
}

}  // namespace tracelane::print
