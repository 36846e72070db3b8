#include "core/readers/text/notation.h"

#include "core/readers/common/wording.h"

#include <cstring>
#include <utility>

namespace tracelane {

namespace {

std::optional<std::uint64_t> lookUpWord(Bytes word, const SymbolTable& names)
{
    for (const SymbolTable::Entry& entry : names.entries) {
        if (scan::isSame(entry.name, word))
            return entry.value;
    }
    const auto number = toInteger(word);
    return number ? std::optional(number->bits) : std::nullopt;
}

}  // namespace

bool takeLoosely(Bytes& text, Bytes literal)
{
    Bytes rest = scan::trimLeft(text);
    for (literal = scan::trimLeft(literal); !literal.empty();) {
        if (literal.front() == ' ') {
            literal = scan::trimLeft(literal);
            if (!literal.empty() && (rest.empty() || !scan::isBlank(rest.front())))
                return false;
            rest = scan::trimLeft(rest);
        } else if (rest.starts_with(literal.front())) {
            rest.remove_prefix(1);
            literal.remove_prefix(1);
        } else {
            return false;
        }
    }
    text = rest;
    return true;
}

std::optional<PrintedInteger> toInteger(Bytes text)
{
    PrintedInteger value;
    return takeInteger(text, false, value) && text.empty() ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> takeDevice(Bytes& text)
{
    constexpr int minorBits = 20;
    std::uint64_t major = 0;
    std::uint64_t minor = 0;
    if (!takeDigits<10>(text, major) || !(scan::takePrefix(text, ",") || scan::takePrefix(text, ":")) ||
        !takeDigits<10>(text, minor) || major >> (32 - minorBits) != 0 || minor >> minorBits != 0)
        return std::nullopt;
    return major << minorBits | minor;
}

std::optional<std::uint64_t> takeIoPriority(Bytes& text)
{
    static const SymbolTable classes = valueNames("ioprio");
    if (text.starts_with('['))
        return std::nullopt;
    const auto priorityClass = lookUpWord(scan::takeUntil(text, ','), classes);
    std::uint64_t hint = 0;
    std::uint64_t level = 0;
    if (!priorityClass || !takeDigits<10>(text, hint) || !scan::takePrefix(text, ",") || !takeDigits<10>(text, level))
        return std::nullopt;
    return *priorityClass << 13 | hint << 3 | level;
}

Bytes takeHexBytes(Bytes& text, std::span<char>& room)
{
    const Bytes list = text;
    char* const out = room.data();
    const std::size_t most = room.size();
    std::size_t count = 0;
    std::size_t at = 0;
    const auto digitAt = [&](std::size_t place) -> unsigned {
        return digitValues[static_cast<unsigned char>(list[place])];
    };
    // All but the last, as the kernel prints them.
    for (const std::size_t spaced = std::min(most, list.size() / 3); count < spaced; at += 3) {
        const unsigned high = digitAt(at);
        const unsigned low = digitAt(at + 1);
        if ((high | low) > 15 || list[at + 2] != ' ')
            break;
        out[count++] = static_cast<char>(high << 4 | low);
    }
    std::size_t taken = at == 0 ? 0 : at - 1;
    while (at + 2 <= list.size() && count < most) {
        const unsigned high = digitAt(at);
        const unsigned low = digitAt(at + 1);
        const char after = at + 2 < list.size() ? list[at + 2] : '\0';
        // The word after the list, such as CDB, can start with hex digits.
        if ((high | low) > 15 || (after != ' ' && scan::isWordCharacter(after)))
            break;
        out[count++] = static_cast<char>(high << 4 | low);
        taken = at + 2;
        if (after == ' ')
            at += 3;
        else if (list.substr(taken).starts_with(", "))
            at += 4;
        else
            break;
    }
    text.remove_prefix(taken);
    room = room.subspan(count);
    return {out, count};
}

Bytes takeHexList(Bytes& text, std::size_t elementSize, std::span<char>& room)
{
    char* const out = room.data();
    for (Bytes ahead = text; room.size() >= elementSize;) {
        PrintedInteger value;
        if (!takeInteger(ahead, true, value) || (!ahead.empty() && scan::isWordCharacter(ahead.front())))
            break;
        std::memcpy(room.data(), &value.bits, elementSize);
        room = room.subspan(elementSize);
        text = ahead;
        if (!scan::takePrefix(ahead, ", ") && !scan::takePrefix(ahead, " "))
            break;
    }
    return {out, room.data()};
}

Bytes takeSymbol(Bytes& text)
{
    const char* const start = text.data();
    scan::takeWhile(text,
                    [](char c) { return scan::isWordCharacter(c) || c == '.' || c == '$' || c == '+' || c == '/'; });
    for (const Bytes brackets : {Bytes("[]"), Bytes("<>")}) {
        Bytes ahead = text;
        scan::takePrefix(ahead, " ");
        const Bytes word = scan::takeWhile(ahead, [&](char c) { return c != ' ' && c != brackets.back(); });
        if (text.data() != start && word.starts_with(brackets.front()) && ahead.starts_with(brackets.back()))
            text = ahead.substr(1);
    }
    return {start, text.data()};
}

std::optional<std::uint64_t> mendedDiskDevice(std::uint64_t device)
{
    constexpr std::uint64_t firstOfMajorOne = 1 << 8;
    const bool hasMajorZero = device >> 20 == 0;
    return hasMajorZero && device >= firstOfMajorOne ? std::optional((device >> 8) << 20 | (device & 0xff))
                                                     : std::nullopt;
}

bool isDecimal(Bytes text)
{
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [after, error] = std::from_chars(text.data(), end, value);
    return error == std::errc() && after == end && scan::isDigit(text.back());
}

std::optional<std::uint64_t> toNamedValue(Bytes word, const SymbolTable& names)
{
    if (!names.isFlags)
        return lookUpWord(word, names);
    std::uint64_t bits = 0;
    while (!word.empty()) {
        // Flags without a separator are letters, with the bits that have none in hex after them.
        const Bytes name = !names.separator.empty()      ? scan::takeUntil(word, names.separator.front())
                           : scan::isDigit(word.front()) ? std::exchange(word, {})
                                                         : std::exchange(word, word.substr(1)).substr(0, 1);
        const auto flag = lookUpWord(name, names);
        if (!flag)
            return std::nullopt;
        bits |= *flag;
    }
    return bits;
}

TaskState toTaskState(Bytes word, const SymbolTable& letters)
{
    if (const auto number = toInteger(word))
        return {.bits = number->bits};
    TaskState state;
    for (const char letter : word) {
        if (letter == 'R' || letter == '|')
            continue;
        const auto bit = lookUpWord({&letter, 1}, letters);
        state.bits |= bit.value_or(0);
        state.complete = state.complete && bit;
    }
    // Older kernels' names. perf and trace-cmd print an idle thread's bit as the W that it once was.
    if (word == "W" || word == "D|N" || word == "x")
        state.bits = lookUpWord(word == "x" ? "X" : "I", letters).value_or(0);
    return state;
}

}  // namespace tracelane
