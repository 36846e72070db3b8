#pragma once

#include "core/analysis/common/fields.h"

namespace tracelane {

// What an app wrote to trace_marker by atrace's convention, or a driver to an event that imitates it. The
// function_graph tracer's calls and returns count too.
struct Marker {
    enum class Kind : std::uint8_t { None, Begin, End, AsyncBegin, AsyncEnd, Instant, Counter, Call, Return };

    Kind kind = Kind::None;
    std::int32_t pid = 0;
    Bytes name;
    Bytes track;       // With the pid and the cookie, it pairs the ends of an async section.
    double value = 0;  // A counter's.
    std::int64_t cookie = 0;

    // Of a call or a return.
    std::uint32_t depth = 0;
    std::optional<std::uint64_t> function;  // Its address, where the event has no name.
    std::optional<TimeNs> duration;
};

// "B|pid|name", "E", "S|pid|name|cookie", "C|pid|name|value" and their kin. Other text gives Kind::None.
[[nodiscard]] Marker parseMarker(Bytes text);

class MarkerEvents {
public:
    explicit MarkerEvents(const Trace& trace);

    [[nodiscard]] std::span<const EventType* const> types() const { return types_; }
    [[nodiscard]] Marker read(EventIndex event) const;  // For an event of those types.

private:
    struct Fields {
        TextField text;
        TextField name;
        NumberField pid;
        NumberField letter;
        TextField letterText;
        NumberField begins;
        NumberField value;
    };

    struct CallFields {
        Marker::Kind kind = Marker::Kind::None;
        TextField name;
        NumberField function;
        NumberField depth;
        NumberField duration;
        NumberField callTime;
        NumberField returnTime;
    };

    [[nodiscard]] static Marker readCall(const CallFields& fields, Bytes payload);

    const Trace& trace_;
    std::vector<const EventType*> types_;
    std::vector<Fields> fields_;  // By TypeId, as is the next.
    std::vector<CallFields> callFields_;
};

}  // namespace tracelane
