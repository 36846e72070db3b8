#include "core/analysis/markers/marker_events.h"

#include "core/base/text_scan.h"

#include <cmath>

namespace tracelane {
namespace {

Marker::Kind kindOfLetter(std::int64_t letter)
{
    switch (letter) {
    case 'B':
        return Marker::Kind::Begin;
    case 'E':
        return Marker::Kind::End;
    case 'S':
    case 'G':
    case 'T':
        return Marker::Kind::AsyncBegin;
    case 'F':
    case 'H':
    case 'U':
        return Marker::Kind::AsyncEnd;
    case 'I':
    case 'N':
        return Marker::Kind::Instant;
    case 'C':
        return Marker::Kind::Counter;
    default:
        return Marker::Kind::None;
    }
}

// Cuts "name|12" or "name|12|more" down to the name, which may itself hold bars and numbers. Failing those, it takes
// HarmonyOS's "name 12".
template <typename Number>
bool takeTrailingNumber(Bytes& name, Number& number)
{
    const char* const end = name.data() + name.size();
    for (const char separator : {'|', ' '}) {
        for (std::size_t at = name.rfind(separator); at != Bytes::npos; at = name.substr(0, at).rfind(separator)) {
            const auto [after, error] = std::from_chars(name.data() + at + 1, end, number);
            if (error == std::errc() && (after == end || *after == '|')) {
                name = name.substr(0, at);
                return true;
            }
        }
    }
    return false;
}

// HarmonyOS follows a name with its level and tags, and perhaps arguments: "H:name|I62|key=value".
Bytes withoutHarmonyLevel(Bytes name)
{
    const std::size_t bar = name.starts_with("H:") ? name.find('|') : Bytes::npos;
    const bool hasLevel = bar != Bytes::npos && name.size() > bar + 2 && scan::isDigit(name[bar + 2]) &&
                          Bytes("DICM").find(name[bar + 1]) != Bytes::npos;
    return hasLevel ? name.substr(0, bar) : name;
}

}  // namespace

Marker parseMarker(Bytes text)
{
    text = scan::trimmed(text);
    if (text.empty() || (text.size() > 1 && text[1] != '|'))
        return {};
    const char letter = text[0];
    Marker marker{kindOfLetter(letter)};
    if (marker.kind == Marker::Kind::End || marker.kind == Marker::Kind::None)
        return marker;

    text.remove_prefix(std::min<std::size_t>(2, text.size()));
    const auto pid = scan::takeNumber<std::int32_t>(text);
    if (!pid || !scan::takePrefix(text, "|"))
        return {};
    marker.pid = *pid;
    if (marker.kind == Marker::Kind::Counter &&
        !(takeTrailingNumber(text, marker.value) && std::isfinite(marker.value)))
        return {};
    const bool isAsync = marker.kind == Marker::Kind::AsyncBegin || marker.kind == Marker::Kind::AsyncEnd;
    if (isAsync && !takeTrailingNumber(text, marker.cookie))
        return {};
    marker.name = withoutHarmonyLevel(text);
    // "G|pid|track|name|cookie" ends with "H|pid|track|cookie". Android 13 wrote T and U for these.
    marker.track = Bytes("GHTU").find(letter) != Bytes::npos ? text.substr(0, text.find('|')) : text;
    return marker;
}

MarkerEvents::MarkerEvents(const Trace& trace)
    : trace_(trace), fields_(trace.types().size()), callFields_(trace.types().size())
{
    for (const EventType& type : trace.types()) {
        const bool isCall = type.name.ends_with("funcgraph_entry");
        if (type.count > 0 && (isCall || type.name.ends_with("funcgraph_exit"))) {
            types_.push_back(&type);
            callFields_[type.id] = {.kind = isCall ? Marker::Kind::Call : Marker::Kind::Return,
                                    .name = {&type, type.format.field("func_text") ? "func_text" : "func"},
                                    .function = {&type, "func"},
                                    .depth = {&type, "depth"},
                                    .duration = {&type, "duration_ns"},
                                    .callTime = {&type, "calltime"},
                                    .returnTime = {&type, "rettime"}};
        }
        if (type.count == 0 || (type.name != "ftrace:print" && !type.name.ends_with("tracing_mark_write")))
            continue;
        const auto firstOf = [&](std::initializer_list<std::string_view> names) {
            const auto* found = std::ranges::find_if(names, [&](auto name) { return type.format.field(name); });
            return found == names.end() ? std::string_view() : *found;
        };
        const std::string_view letter = firstOf({"type", "trace_type"});
        types_.push_back(&type);
        fields_[type.id] = {.text = {&type, "buf"},
                            .name = {&type, firstOf({"name", "trace_name", "func_name"})},
                            .pid = {&type, "pid"},
                            .letter = {&type, letter},
                            .letterText = {&type, letter},
                            .begins = {&type, "trace_begin"},
                            .value = {&type, "value"}};
    }
}

Marker MarkerEvents::readCall(const CallFields& fields, Bytes payload)
{
    const auto called = fields.callTime(payload);
    const auto returned = fields.returnTime(payload);
    const auto duration = called && returned ? std::optional(*returned - *called) : fields.duration(payload);
    const Bytes name = fields.name(payload);
    return {.kind = fields.kind,
            .name = name,
            .depth = static_cast<std::uint32_t>(fields.depth(payload).value_or(0)),
            .function = name.empty() ? fields.function(payload) : std::nullopt,
            .duration = duration && *duration <= latestTime ? std::optional<TimeNs>(*duration) : std::nullopt};
}

Marker MarkerEvents::read(EventIndex event) const
{
    const Fields& fields = fields_[trace_.typeId(event)];
    const Bytes payload = trace_.payload(event);
    if (const CallFields& call = callFields_[trace_.typeId(event)]; call.kind != Marker::Kind::None)
        return readCall(call, payload);
    if (const Bytes text = fields.text(payload); !text.empty())
        return parseMarker(text);

    const Bytes letterText = fields.letterText(payload);
    const std::int64_t printedLetter = letterText.empty() ? 0 : loadUnchecked<std::uint8_t>(letterText.data());
    std::int64_t letter = fields.letter.withSign(payload).value_or(printedLetter);
    if (const auto begins = fields.begins(payload); letter == 0 && begins)
        letter = *begins != 0 ? std::int64_t{'B'} : std::int64_t{'E'};
    const std::int64_t value = fields.value.withSign(payload).value_or(0);
    return {.kind = kindOfLetter(letter),
            .pid = static_cast<std::int32_t>(fields.pid(payload).value_or(0)),
            .name = fields.name(payload),
            .track = fields.name(payload),
            .value = static_cast<double>(value),
            .cookie = value};
}

}  // namespace tracelane
