#include "core/readers/text/notation.h"

#include "core/readers/common/wording.h"

namespace tracelane {

namespace {

std::optional<std::uint64_t> lookUpWord(Bytes word, const SymbolTable& names)
{
    for (const SymbolTable::Entry& entry : names.entries) {
        if (entry.name == word)
            return entry.value;
    }
    const auto number = toInteger(word);
    return number ? std::optional(number->bits) : std::nullopt;
}

int hexDigit(char c)
{
    if (scan::isDigit(c))
        return c - '0';
    const int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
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
    const auto major = scan::takeNumber<std::uint64_t>(text);
    if (!major || !scan::takePrefix(text, ","))
        return std::nullopt;
    const auto minor = scan::takeNumber<std::uint64_t>(text);
    if (!minor || *major >> (32 - minorBits) != 0 || *minor >> minorBits != 0)
        return std::nullopt;
    return *major << minorBits | *minor;
}

std::optional<std::uint64_t> takeIoPriority(Bytes& text)
{
    static const SymbolTable classes = valueNames("ioprio");
    if (text.starts_with('['))
        return std::nullopt;
    const auto priorityClass = lookUpWord(scan::takeUntil(text, ','), classes);
    const auto hint = scan::toNumber(scan::takeUntil(text, ','));
    const auto level = scan::takeNumber<std::uint64_t>(text);
    if (!priorityClass || !hint || !level)
        return std::nullopt;
    return *priorityClass << 13 | *hint << 3 | *level;
}

void takeHexBytes(Bytes& text, std::string& out)
{
    std::size_t taken = 0;
    for (std::size_t at = 0; at + 2 <= text.size();) {
        const int high = hexDigit(text[at]);
        const int low = hexDigit(text[at + 1]);
        // The word after the list, such as CDB, can start with hex digits.
        if (high < 0 || low < 0 || (at + 2 < text.size() && scan::isWordCharacter(text[at + 2])))
            break;
        out.push_back(static_cast<char>(high << 4 | low));
        taken = at + 2;
        at = taken + (taken < text.size() && text[taken] == ',' ? 1 : 0);
        if (at >= text.size() || text[at++] != ' ')
            break;
    }
    text.remove_prefix(taken);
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
