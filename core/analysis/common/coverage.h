#pragma once

#include "core/trace/trace.h"

#include <map>

namespace tracelane {

// The union of some time ranges. Questions about it take logarithmic time.
class Coverage {
public:
    Coverage() = default;
    explicit Coverage(std::vector<TimeRange> ranges);

    [[nodiscard]] const std::vector<TimeRange>& ranges() const { return ranges_; }  // Disjoint, in order.
    [[nodiscard]] TimeNs total() const { return before_.empty() ? 0 : before_.back(); }
    [[nodiscard]] TimeNs within(TimeRange range) const;
    [[nodiscard]] TimeNs within(const PickedTime& picked) const;

    // The first piece that reaches inside the range. One that only touches an end does not.
    [[nodiscard]] std::optional<TimeRange> firstInside(TimeRange range) const;

private:
    [[nodiscard]] TimeNs upTo(TimeNs time) const;

    std::vector<TimeRange> ranges_;
    std::vector<TimeNs> before_;  // The time covered before each range, and then in all.
};

// When records were lost.
class Gaps {
public:
    explicit Gaps(const Trace& trace);

    [[nodiscard]] bool during(TimeRange range) const { return !byCpu_.empty() && all_.firstInside(range); }
    [[nodiscard]] std::optional<TimeRange> first(TimeRange range) const { return all_.firstInside(range); }
    [[nodiscard]] std::optional<TimeRange> firstOn(CpuId cpu, TimeRange range) const;

private:
    Coverage all_;
    std::map<CpuId, Coverage> byCpu_;
};

}  // namespace tracelane
