#include "core/readers/text/notation.h"

#include "core/readers/common/wording.h"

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
    if (!takeDigits<10>(text, major) || !scan::takePrefix(text, ",") || !takeDigits<10>(text, minor) ||
        major >> (32 - minorBits) != 0 || minor >> minorBits != 0)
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
    std::size_t taken = 0;
    for (std::size_t at = 0; at + 2 <= list.size() && count < most;) {
        const unsigned high = digitValues[static_cast<unsigned char>(list[at])];
        const unsigned low = digitValues[static_cast<unsigned char>(list[at + 1])];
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

std::optional<std::uint64_t> toNamedValue(Bytes word, const SymbolTable& names)
{
    if (!names.isFlags)
        return lookUpWord(word, names);
    std::uint64_t bits = 0;
    while (!word.empty()) {
        const auto flag = lookUpWord(scan::takeUntil(word, '|'), names);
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
    return state;
}

}  // namespace tracelane
