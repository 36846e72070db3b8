#pragma once

#include "core/view/table.h"

// The small types that carry an analysis's knowledge to the window.
namespace tracelane {

// A range to step through, which is a row of some table.
struct Mark {
    TimeRange range;
    std::string label;
    Item item;
};

struct MarkSet {
    std::string noun;         // "burst", "finding": the window offers "next burst".
    bool isPrimary = false;   // The toolbar's arrows and a double click use the first primary set that has marks.
    std::uint16_t color = 0;  // See Category.
    std::vector<Mark> marks;  // By start.
};

// A node of decoded values for the inspector. Its strings are printable UTF-8.
struct Detail {
    std::string name;
    std::string value;
    std::optional<ByteRange> bytes;  // In the event's payload.
    std::vector<Detail> children;
};

// An arrow from cause to effect, such as from a block request to its UFS command.
struct Link {
    Item from;
    Item to;
    bool inferred = false;
};

}  // namespace tracelane
