#include "core/tracepoint/print/pointer_forms.h"

#include "core/base/digits.h"

#include <algorithm>
#include <array>

namespace tracelane::print {

namespace {

void appendPaddedHex(std::string& out, std::uint64_t value, std::size_t digits)
{
    Conversion{.letter = 'x', .type = {8, false}, .precision = static_cast<int>(digits)}.appendInteger(out, value);
}

bool hasOption(std::string_view options, char letter)
{
    return options.find(letter) != std::string_view::npos;
}

void appendSymbol(std::string& out, std::uint64_t address, bool withOffset, const SymbolMap& functions)
{
    const SymbolMap::Symbol* symbol = functions.find(address);
    if (!symbol)
        return appendPrefixedHex(out, address);
    out += symbol->name;
    if (withOffset) {
        appendPrefixedHex(out += '+', address - symbol->address);
        appendPrefixedHex(out += '/', symbol->size);
    }
    if (!symbol->module.empty())
        out.append(" [").append(symbol->module) += ']';
}

void appendMac(std::string& out, Bytes bytes, std::string_view form)
{
    std::array<char, 6> address{};
    std::ranges::copy(bytes, address.begin());
    if (form.substr(1).starts_with('R'))
        std::ranges::reverse(address);
    const std::string_view separator = form.starts_with("MF") ? "-" : ":";
    appendHexPairs(out, {address.data(), address.size()}, form.front() == 'M' ? separator : "");
}

void appendIpv4(std::string& out, Bytes address, bool padded = false, bool reversed = false)
{
    for (std::size_t index = 0; index < 4; ++index) {
        if (index > 0)
            out += '.';
        Conversion{.precision = padded ? 3 : -1}.appendInteger(
            out, static_cast<unsigned char>(address[reversed ? 3 - index : index]));
    }
}

// The first longest run of two or more zero groups becomes "::". An embedded IPv4 address keeps its dots.
void appendShortIpv6(std::string& out, Bytes address)
{
    const auto group = [address](std::size_t index) {
        return loadUnsigned(address.substr(2 * index, 2), ByteOrder::Big);
    };
    const bool isMapped = address.find_first_not_of('\0') == 10 && group(5) == 0xffff;
    const bool endsInIpv4 = isMapped || ((group(4) | 0x200) == 0x200 && group(5) == 0x5efe);
    const std::size_t groups = endsInIpv4 ? 6 : 8;

    std::size_t runStart = groups;
    std::size_t runLength = 1;
    for (std::size_t index = 0, zeros = 0; index < groups; ++index) {
        zeros = group(index) == 0 ? zeros + 1 : 0;
        if (zeros > runLength) {
            runLength = zeros;
            runStart = index + 1 - zeros;
        }
    }
    std::string_view before;
    for (std::size_t index = 0; index < groups; ++index) {
        if (index == runStart) {
            out += "::";
            before = {};
            index += runLength - 1;
        } else {
            appendDigits(out += before, group(index), 16);
            before = ":";
        }
    }
    if (endsInIpv4)
        appendIpv4(out += before, address.substr(12));
}

void appendIpv6(std::string& out, Bytes address, bool withColons, bool shortened)
{
    if (withColons && shortened)
        return appendShortIpv6(out, address);
    for (std::size_t at = 0; at < 16; at += 2)
        appendHexPairs(out += at > 0 && withColons ? ":" : "", address.substr(at, 2), "");
}

bool appendSocketAddress(std::string& out, Bytes socket, std::string_view form, Abi abi)
{
    constexpr std::uint64_t ipv4Family = 2;
    constexpr std::uint64_t ipv6Family = 10;
    const std::uint64_t family = loadUnsigned(socket.substr(0, 2), abi.order);
    const bool withPort = hasOption(form, 'p');
    if (family == ipv4Family && socket.size() >= 8) {
        appendIpv4(out, socket.substr(4), form.front() == 'i');
    } else if (family == ipv6Family && socket.size() >= 24) {
        appendIpv6(out += withPort ? "[" : "", socket.substr(8, 16), form.front() == 'I', hasOption(form, 'c'));
        out += withPort ? "]" : "";
    } else {
        if (family == ipv4Family || family == ipv6Family || socket.size() < 2)
            return false;
        out += "(einval)";
        return true;
    }
    if (withPort)
        appendDigits(out += ':', loadUnsigned(socket.substr(2, 2), ByteOrder::Big));
    return true;
}

bool appendNetworkAddress(std::string& out, Bytes bytes, std::string_view form, Abi abi)
{
    const std::string_view options = form.substr(1);
    if (options.starts_with('S'))
        return appendSocketAddress(out, bytes, form, abi);
    if (options.starts_with('4') && bytes.size() >= 4)
        appendIpv4(out, bytes, form.front() == 'i',
                   options.starts_with("4l") || (options.starts_with("4h") && abi.order == ByteOrder::Little));
    else if (options.starts_with('6') && bytes.size() >= 16)
        appendIpv6(out, bytes.substr(0, 16), form.front() == 'I', options.starts_with("6c"));
    else
        return false;
    return true;
}

void appendUuid(std::string& out, Bytes bytes, std::string_view options)
{
    std::array<char, 16> uuid{};
    std::ranges::copy(bytes, uuid.begin());
    const std::size_t start = out.size();
    std::size_t at = 0;
    for (const std::size_t size : {4, 2, 2, 2, 6}) {
        const std::span<char> part = std::span(uuid).subspan(at, size);
        if (at < 8 && (options.starts_with('l') || options.starts_with('L')))
            std::ranges::reverse(part);
        appendHexPairs(out += at > 0 ? "-" : "", {part.data(), size}, "");
        at += size;
    }
    if (options.starts_with('B') || options.starts_with('L'))
        upperCaseFrom(out, start);
}

void appendHexBuffer(std::string& out, Bytes bytes, int width, std::string_view options)
{
    constexpr int longestBuffer = 64;
    std::string_view separator = options.starts_with('N') ? "" : " ";
    if (options.starts_with('C') || options.starts_with('D'))
        separator = options.front() == 'C' ? ":" : "-";
    appendHexPairs(out, bytes.substr(0, width < 0 ? 1 : std::min(width, longestBuffer)), separator);
}

bool isBitSet(Bytes longs, std::size_t bit, Abi abi)
{
    const std::size_t at = abi.order == ByteOrder::Big ? (bit / 8) ^ (abi.longSize - 1U) : bit / 8;
    return at < longs.size() && (longs[at] >> (bit % 8) & 1) != 0;
}

void appendBitRanges(std::string& out, Bytes longs, std::size_t bitCount, Abi abi)
{
    std::string_view before;
    for (std::size_t bit = 0; bit < bitCount; ++bit) {
        if (!isBitSet(longs, bit, abi))
            continue;
        const std::size_t first = bit;
        while (bit + 1 < bitCount && isBitSet(longs, bit + 1, abi))
            ++bit;
        appendDigits(out += before, first);
        if (bit > first)
            appendDigits(out += '-', bit);
        before = ",";
    }
}

// The forms that print what the pointer points at.
bool appendPointee(std::string& out, const Conversion& conversion, Bytes bytes, Abi abi)
{
    const std::string_view form = conversion.form;
    const std::size_t start = out.size();
    const char kind = form.empty() ? 'x' : form.front();
    if (kind == 'h') {
        appendHexBuffer(out, bytes, conversion.width, form.substr(1));
        return true;
    }
    if (kind == 'b') {
        (form.starts_with("bl") ? appendBitRanges : appendBitmap)(out, bytes, std::max(conversion.width, 0), abi);
        return true;
    }
    if (kind == 'a' && (bytes.size() == 4 || bytes.size() == 8))
        appendPaddedHex(out += "0x", loadUnsigned(bytes, abi.order), 2 * bytes.size());
    else if ((kind == 'M' || kind == 'm') && bytes.size() >= 6)
        appendMac(out, bytes.substr(0, 6), form);
    else if (kind == 'U' && bytes.size() >= 16)
        appendUuid(out, bytes.substr(0, 16), form.substr(1));
    else if ((kind != 'I' && kind != 'i') || !appendNetworkAddress(out, bytes, form, abi))
        return false;
    conversion.fit(out, start);
    return true;
}

}  // namespace

bool appendPointer(std::string& out, const Conversion& conversion, const Expression& argument, const Context& context)
{
    if (const auto bytes = argument.memory(context))
        return appendPointee(out, conversion, *bytes, context.abi);
    const auto number = argument.number(context);
    if (!number)
        return false;

    const std::uint64_t address = conversion.type.convert(*number);
    const auto asError = static_cast<std::int64_t>(IntegerType{conversion.type.size, true}.convert(address));
    const char kind = conversion.form.empty() ? 'x' : conversion.form.front();
    const std::size_t start = out.size();
    if (hasOption("sfSFB", kind)) {
        appendSymbol(out, address, kind != 's' && kind != 'f', context.symbols->functions);
    } else if (kind == 'e' && asError < 0 && asError >= -4095) {
        appendDigits(out, asError);
    } else {
        Conversion hex = conversion;
        hex.letter = 'x';
        hex.zeroPadded = hex.zeroPadded || hex.width < 0;
        hex.width = hex.width < 0 ? 2 * hex.type.size : hex.width;
        hex.appendInteger(out, address);
        return true;
    }
    conversion.fit(out, start);
    return true;
}

void appendBitmap(std::string& out, Bytes longs, std::size_t bitCount, Abi abi)
{
    for (std::size_t end = bitCount; end > 0;) {
        const std::size_t first = (end - 1) / 32 * 32;
        std::uint64_t group = 0;
        for (std::size_t bit = first; bit < end; ++bit)
            group |= std::uint64_t{isBitSet(longs, bit, abi)} << (bit - first);
        appendPaddedHex(out += end < bitCount ? "," : "", group, (end - first + 3) / 4);
        end = first;
    }
}

}  // namespace tracelane::print
