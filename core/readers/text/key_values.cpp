#include "core/readers/text/key_values.h"

#include "core/readers/common/line_parsing.h"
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
    const bool isNumber = takeInteger(after, false, number);
    if (isNumber && (after.starts_with(" [") || after.starts_with(", ")))
        text.remove_suffix(after.size());

    // The kernel's option `fields` prints "0xffffffff (-1)", and for a byte "(1)" or "'a'(97)".
    const std::size_t open = text.ends_with(')') ? text.rfind('(') : Bytes::npos;
    const Bytes inner = open == Bytes::npos ? Bytes() : text.substr(open + 1, text.size() - open - 2);
    if (!toInteger(inner))
        return text;
    if (isNumber && text.starts_with("0x") && after.size() == inner.size() + 3)
        return inner.starts_with('-') ? inner : text.substr(0, open - 1);
    return open == 0 || (open == 3 && text.front() == '\'') ? inner : text;
}

// Whether the colon after this key is likelier to start a pair than to be prose, a prefix or part of a value.
bool startsColonPair(Bytes before, Bytes after, bool isInValue)
{
    constexpr std::size_t longestWord = 200;
    if (isInValue && !before.ends_with(", "))
        return false;
    after = scan::trimLeft(after.substr(0, longestWord));
    const Bytes word = scan::takeWhile(after, [](char c) { return !scan::isBlank(c) && c != ',' && c != ';'; });
    if (word.empty() || word.ends_with(':') || scan::contains(word, "="))
        return false;
    if (!after.starts_with(' ') || scan::isDigit(word.back()))
        return true;
    const Bytes next = scan::takeToken(after);
    return next.find_first_of(":=") != Bytes::npos;
}

// As ext4 and jbd2 print: a word in lower case is a key, and anything else a value. Prose has no number after a key.
void splitSpacedPairs(Bytes text, std::vector<KeyValue>& pairs)
{
    const auto isKey = [](Bytes word) {
        return !word.empty() && word.front() >= 'a' && word.front() <= 'z' &&
               std::ranges::all_of(word, scan::isWordCharacter);
    };
    bool hasNumber = false;
    for (Bytes key; !text.empty();) {
        Bytes word = scan::takeToken(text);
        word.remove_suffix(word.ends_with(',') ? 1 : 0);
        if (!key.empty() && !word.empty() && !isKey(word)) {
            pairs.push_back({key, word});
            hasNumber = hasNumber || scan::isDigit(word.back());
        }
        key = isKey(word) ? word : Bytes();
    }
    if (!hasNumber)
        pairs.clear();
}

}  // namespace

void splitKeyValues(Bytes text, PairStyles styles, std::vector<KeyValue>& pairs)
{
    pairs.clear();
    std::size_t valueStart = 0;
    std::size_t afterSign = 0;
    bool hasEquals = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '=' && (text[at] != ':' || styles == PairStyles::Equals))
            continue;
        // Looking back no further than the last sign keeps this linear. A key that touches that sign is its value.
        const Bytes key = keyAtEnd(text.substr(afterSign, at - afterSign));
        const bool touchesSign = afterSign != 0 && key.data() == text.data() + afterSign;
        afterSign = at + 1;
        if (key.empty() || touchesSign || text.substr(afterSign).starts_with('='))
            continue;
        if (text[at] == ':' && styles == PairStyles::Guessed &&
            !startsColonPair({text.data(), key.data()}, text.substr(afterSign), hasEquals))
            continue;
        hasEquals = hasEquals || text[at] == '=';
        if (!pairs.empty())
            pairs.back().value = bareValue(Bytes(text.data() + valueStart, key.data()));
        pairs.push_back({.key = key});
        valueStart = afterSign;
    }
    if (!pairs.empty())
        pairs.back().value = bareValue(text.substr(valueStart));
    else if (styles != PairStyles::Equals)
        splitSpacedPairs(text, pairs);
}

}  // namespace tracelane
