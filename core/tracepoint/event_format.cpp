#include "core/tracepoint/event_format.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/field_parser.h"
#include "core/tracepoint/print_format.h"

#include <algorithm>

namespace tracelane {

namespace {

std::string_view takeLabelled(std::string_view& text, std::string_view label)
{
    scan::skipSpace(text);
    return scan::takePrefix(text, label) ? scan::takeToken(text) : std::string_view();
}

std::shared_ptr<const PrintFormat> compilePrinter(std::string_view text, EventFormat& format)
{
    try {
        return std::make_shared<PrintFormat>(text, format);
    } catch (const Malformed&) {
        return nullptr;
    }
}

// Older and vendor kernels print a UFS opcode as a bare number. With the names that later kernels give it, a filter
// such as `opcode == READ_10` works on every phone.
void nameVendorOpcodes(EventFormat& format)
{
    const auto opcode = std::ranges::find(format.fields, "opcode", &Field::name);
    if (format.name == "ufshcd_command" && opcode != format.fields.end() && opcode->symbols.empty())
        opcode->symbols = ufsOpcodeNames();
}

}  // namespace

SymbolTable ufsOpcodeNames()
{
    return {{{0x28, "READ_10"},
             {0x2a, "WRITE_10"},
             {0x35, "SYNC"},
             {0x42, "UNMAP"},
             {0x88, "READ_16"},
             {0x8a, "WRITE_16"}}};
}

std::string EventFormat::fullName() const
{
    return system.empty() ? name : system + ':' + name;
}

const Field* EventFormat::field(std::string_view fieldName) const
{
    const auto found = std::ranges::find(fields.rbegin(), fields.rend(), fieldName, &Field::name);
    return found == fields.rend() ? nullptr : &*found;
}

const Field* EventFormat::integerField(std::string_view fieldName) const
{
    const Field* found = field(fieldName);
    return found && found->kind == Field::Kind::Integer ? found : nullptr;
}

const Field* EventFormat::textField(std::string_view fieldName) const
{
    const Field* found = field(fieldName);
    return found && found->kind == Field::Kind::Text ? found : nullptr;
}

EventFormat parseEventFormat(std::string_view system, std::string_view text, Abi abi)
{
    if (text.size() > limits::formatBytes)
        throw Malformed("a tracepoint's format is larger than any kernel writes");
    text = upToNul(text);
    scan::takePrefix(text, "\xef\xbb\xbf");
    abi.longSize = abi.longSize == 4 ? 4 : 8;
    EventFormat format{.system = std::string(system), .abi = abi, .source = std::string(text)};

    format.name = takeLabelled(text, "name:");
    std::string_view idText = takeLabelled(text, "ID:");
    const auto id = scan::takeNumber<std::uint64_t>(idText);
    if (format.name.empty() || !id)
        throw Malformed("a tracepoint's format does not start with its name and ID");
    format.id = *id;

    constexpr std::string_view printLabel = "\nprint fmt:";
    const std::size_t printAt = text.find(printLabel);
    format.fields = parseFields(text.substr(0, printAt), abi);
    if (printAt != std::string_view::npos)
        format.printer = compilePrinter(text.substr(printAt + printLabel.size()), format);
    nameVendorOpcodes(format);
    return format;
}

}  // namespace tracelane
