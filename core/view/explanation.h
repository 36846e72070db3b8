#pragma once

#include "core/view/lane.h"

namespace tracelane {

// A part of an item's time.
struct TimeShare {
    std::string label;
    TimeNs time = 0;
    std::uint16_t color = 0;  // See Category.
};

// What the window says and shows when an item is chosen, such as a stall or a file. Its strings are printable UTF-8.
struct Explanation {
    std::string sentence;
    std::string advice;
    std::vector<TimeShare> shares;     // They add up to its duration.
    std::vector<Lane> lanes;           // Made for it, and shown together above the others.
    std::vector<std::string> laneIds;  // Lanes of the document to show with those.
};

}  // namespace tracelane
