#pragma once

#include "core/document/compare.h"

namespace tracelane {

// One measure that got better or worse.
struct NotableChange {
    const TableSpec* table = nullptr;
    Row row = 0;              // Of its Comparison.
    std::size_t measure = 0;  // Into Comparison::measures().
    Verdict verdict = Verdict::Same;
    std::string sentence;  // "UFS summary, READ_10: p99 rose 33%, from 1.20 ms to 1.60 ms." Printable.
};

// The answer to "did it help?", in words.
struct Conclusion {
    // Changed where some measures are better and some worse, and Unsure where nothing could be judged.
    Verdict verdict = Verdict::Unsure;
    std::string headline;                // "The second run is worse."
    std::vector<NotableChange> changes;  // At most one better and one worse for a row, the weightiest first.
};

// Takes what compareRuns gives. Stretches of time such as bursts count only if there is nothing else.
[[nodiscard]] Conclusion conclude(std::span<const std::pair<const TableSpec*, Comparison>> comparisons);

}  // namespace tracelane
