#pragma once

#include "core/analysis/common/finding.h"
#include "core/analysis/stalls/cause.h"
#include "core/analysis/stalls/slow_operations.h"

namespace tracelane {

struct Stall : SlowOperation {
    [[nodiscard]] TimeNs timeOf(StallCause cause) const { return shares.at(static_cast<std::size_t>(cause)); }

    TimeRange range;
    std::array<TimeNs, stallCauseCount> shares{};  // They add up to its duration.
    Blame blame;                                   // The cause with the largest share, at its longest.
    Row marker = noRow;                            // In AppSections: the innermost of its thread that covers it.
    bool isAboutFiles = true;                      // False for a sleep that nothing ties to storage.
    bool isSuspect = false;                        // Records were lost meanwhile.
};

struct Stalls {
    static constexpr std::string_view tableName = "stalls";

    [[nodiscard]] static Stalls compute(Context& context);

    std::vector<Stall> rows;  // By start.
};

// The stalls of one process that have one cause.
struct StallGroup {
    std::optional<Bytes> processName;
    StallCause cause = StallCause::Unknown;
    std::uint64_t count = 0;
    TimeNs total = 0;
    Row worst = noRow;  // noRow if all are suspect.
    std::uint64_t suspect = 0;
};

[[nodiscard]] std::vector<StallGroup> groupStalls(const Stalls& stalls, const RowSet& picked);  // Largest total first.

[[nodiscard]] Table makeStallTable(Context& context);
[[nodiscard]] Table summariseStalls(Context& context, const RowSet& picked);
[[nodiscard]] std::vector<Finding> findingsOfStalls(Context& context, const RowSet& picked);
[[nodiscard]] Table tabulateStallFindings(Context& context, const RowSet& picked);

[[nodiscard]] std::vector<Lane> makeStallLanes(Context& context);
[[nodiscard]] std::optional<Explanation> explainStall(Context& context, Item item);
[[nodiscard]] std::vector<Link> linkStall(Context& context, Item item);

}  // namespace tracelane
