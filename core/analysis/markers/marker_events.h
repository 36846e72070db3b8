#pragma once

#include "core/analysis/common/fields.h"

namespace tracelane {

// What an app wrote to trace_marker by atrace's convention, or a driver to an event that imitates it.
struct Marker {
    enum class Kind : std::uint8_t { None, Begin, End, AsyncBegin, AsyncEnd, Instant, Counter };

    Kind kind = Kind::None;
    std::int32_t pid = 0;
    Bytes name;
    Bytes track;       // With the pid and the cookie, it pairs the ends of an async section.
    double value = 0;  // A counter's.
    std::int64_t cookie = 0;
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

    const Trace& trace_;
    std::vector<const EventType*> types_;
    std::vector<Fields> fields_;  // By TypeId.
};

}  // namespace tracelane
