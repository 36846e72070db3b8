#include "core/readers/text/key_values.h"

#include "core/readers/common/scan.h"
#include "core/readers/text/notation.h"

namespace tracelane {

namespace {

constexpr Bytes openers = "([{";
constexpr Bytes closers = ")]}";

bool isPairSeparator(char c)
{
    return scan::isBlank(c) || c == ',' || c == ';' || c == '|' || c == '(' || c == '[' || c == '{';
}

// The name that ends just before an equals sign, or nothing.
Bytes keyAtEnd(Bytes text)
{
    text = scan::trimRight(text);
    std::size_t start = text.size();
    while (start > 0 && (scan::isWordCharacter(text[start - 1]) || text[start - 1] == '.'))
        --start;
    const Bytes key = text.substr(start);
    const bool standsAlone = start == 0 || isPairSeparator(text[start - 1]);
    return standsAlone && !key.empty() && (scan::isLetter(key.front()) || key.front() == '_') ? key : Bytes();
}

// Takes off what separates a value from the next key, and a number's unit or remark.
Bytes bareValue(Bytes text)
{
    text = scan::trimLeft(text);
    while (!text.empty() && isPairSeparator(text.back()))
        text.remove_suffix(1);
    if (text.ends_with(" ==>"))
        text.remove_suffix(4);
    if (const std::size_t kind = text.empty() ? Bytes::npos : closers.find(text.back()); kind != Bytes::npos) {
        if (text.find(openers[kind]) == Bytes::npos)
            text.remove_suffix(1);
    }

    Bytes after = text;
    PrintedInteger number;
    if (takeInteger(after, false, number) && (after.starts_with(" [") || after.starts_with(", ")))
        text.remove_suffix(after.size());
    return text;
}

}  // namespace

void splitKeyValues(Bytes text, bool colonsToo, std::vector<KeyValue>& pairs)
{
    pairs.clear();
    std::size_t valueStart = 0;
    std::size_t afterSign = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '=' && !(colonsToo && text[at] == ':'))
            continue;
        // Looking back no further than the last sign keeps this linear. A key that touches that sign is its value.
        const Bytes key = keyAtEnd(text.substr(afterSign, at - afterSign));
        const bool touchesSign = afterSign != 0 && key.data() == text.data() + afterSign;
        afterSign = at + 1;
        if (key.empty() || touchesSign || text.substr(afterSign).starts_with('='))
            continue;
        if (!pairs.empty())
            pairs.back().value = bareValue(Bytes(text.data() + valueStart, key.data()));
        pairs.push_back({.key = key});
        valueStart = afterSign;
    }
    if (!pairs.empty())
        pairs.back().value = bareValue(text.substr(valueStart));
}

}  // namespace tracelane
