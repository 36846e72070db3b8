#pragma once

#include "core/analysis/common/pause.h"
#include "core/analysis/stalls/cause.h"

namespace tracelane {

[[nodiscard]] StallCause causeOf(PauseKind kind);

// Finds pauses, as places in Pauses::all.
class PauseIndex {
public:
    [[nodiscard]] static PauseIndex compute(Context& context);

    [[nodiscard]] const Pause& operator[](Row row) const { return pauses_.all[row]; }

    // Those in which the thread itself did the work. Of nested ones, the outermost: a collection's checkpoint is part
    // of the collection.
    [[nodiscard]] std::span<const Row> workedOnBy(LifeId life, TimeRange range) const;

    // Those that end in the range.
    [[nodiscard]] std::span<const Row> resumesIn(TimeRange range) const { return endingIn(resumes_, range); }
    [[nodiscard]] std::span<const Row> commitsIn(std::uint32_t dev, TimeRange range) const;

    [[nodiscard]] std::span<const Row> recoveriesDuring(TimeRange range) const;

private:
    explicit PauseIndex(const Pauses& pauses) : pauses_(pauses) {}

    [[nodiscard]] std::span<const Row> endingIn(std::span<const Row> rows, TimeRange range) const;
    [[nodiscard]] std::span<const Row> overlapping(std::span<const Row> rows, TimeRange range) const;

    const Pauses& pauses_;
    std::map<LifeId, std::vector<Row>> byWorker_;        // Each list is by end.
    std::map<std::uint32_t, std::vector<Row>> commits_;  // Checkpoints too.
    std::vector<Row> resumes_;
    std::vector<Row> recoveries_;
};

}  // namespace tracelane
