#pragma once

#include "core/view/table.h"

namespace tracelane {

// Findings are listed in this order, and within one rank by how much they hurt.
enum class FindingRank : std::uint8_t { Failure, Stall, LostData, Outlier, UnexplainedStall, Note };

// Something that deserves a look. Its strings are printable UTF-8.
struct Finding {
    std::string_view kind;  // Stable, for scripts: "failed_command".
    std::optional<TimeRange> range;
    std::string message;
    Item subject;  // Its evidence. May be null.
    std::optional<TimeNs> latency;

    FindingRank rank = FindingRank::Note;
    TimeNs hurt = 0;          // The time that it cost, in all.
    std::uint64_t count = 1;  // Those alike make one finding, which is placed at the worst.
    std::string title;        // A few words, for a card: "Messages stalled in fsync".
    std::string figure;       // The card's number: "183 ms".
    std::string advice;       // One line on what usually helps.
};

}  // namespace tracelane
