#include "core/readers/text/event_name.h"

#include "core/readers/common/wording.h"
#include "core/readers/text/notation.h"

namespace tracelane {
namespace {

// Lines whose first word is not "event:".
NamedText nameBareText(Bytes rest, std::string& scratch)
{
    if (rest == "<stack trace>")
        return {"kernel_stack", rest};
    if (rest == "<user stack trace>")
        return {"user_stack", rest};

    Bytes after = rest;
    Bytes name = takeSymbol(after);
    if ((after.starts_with('(') || after.starts_with(" -> ")) && scan::takePrefix(name, "sys_")) {
        scratch.assign(after.starts_with('(') ? "sys_enter_" : "sys_exit_").append(name);
        return {scratch, rest};
    }
    if (!name.empty() && scan::takePrefix(after, ":") && (after.starts_with(' ') || !wordingsOf(name).empty()))
        return {name, scan::trimLeft(after)};
    return {scan::contains(rest, " <-") ? "function" : unnamedEvent, rest};
}

}  // namespace

NamedText splitEventName(const Heading& heading, std::string& scratch)
{
    constexpr std::size_t longestName = 512;
    Bytes rest = heading.rest;
    if (scan::startsWith(rest, "(+")) {  // The time since the last event, from `trace-cmd report --ts-diff`.
        scan::takeUntil(rest, ')');
        rest = scan::trimLeft(rest);
    }
    Bytes text = rest;
    if (scan::startsWith(rest, markerEvent) || scan::startsWith(rest, "print:")) {
        const Bytes name = takeSymbol(text);
        if (scan::takePrefix(text, ":"))
            return {name, scan::trimLeft(text)};
        text = rest;
    }
    Bytes word = scan::takeUntil(text, ' ');
    if (heading.isPerfLayout && scan::toNumber(word))  // The sample's period.
        word = scan::takeToken(text);
    if (word.size() < 2 || word.size() > longestName || word.back() != ':' ||
        (scan::startsWith(word, "sys_") && scan::contains(word, "(")))
        return nameBareText(rest, scratch);
    word.remove_suffix(1);
    return {word, scan::trimLeft(text)};
}

Bytes plainEventName(Bytes event)
{
    // Without symbols the kernel prints the function's address, which old ones leave 0.
    const Bytes name = event.substr(0, std::min(event.find(' '), event.find("+0x")));
    const bool isAddress = name == "0" || (name.size() >= 8 && scan::toNumber(name.substr(2), 16) &&
                                           (name.starts_with("0x") || name.starts_with("ffff")));
    // Link-time optimisation and CFI add ".llvm.123" or "$hash".
    const bool isMarker = name.substr(0, name.find_first_of(".$")) == markerEvent;
    return isAddress || isMarker ? markerEvent : name.empty() ? event : name;
}

Bytes withoutSampleAddress(Bytes text)
{
    constexpr std::size_t addressDigits = 16;
    const std::size_t start = text.rfind(" ffff");
    if (start == Bytes::npos)
        return text;
    const Bytes before = scan::trimRight(text.substr(0, start));
    Bytes after = text.substr(start);
    const Bytes address = scan::takeToken(after);
    const bool isOwnValue = before.ends_with(',') || before.ends_with("struct") || scan::contains(after, "=");
    return address.size() == addressDigits && scan::toNumber(address, 16) && !isOwnValue ? before : text;
}

}  // namespace tracelane
