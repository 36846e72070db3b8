#pragma once

#include "core/document/view_state.h"

#include <QString>

namespace tracelane::ui {

// Writes and reads times in one of the three displays. Without a wall clock in the file, it uses the trace's clock.
class TimeFormat {
public:
    TimeFormat() = default;
    TimeFormat(TimeDisplay wanted, const Trace& trace);

    [[nodiscard]] TimeDisplay display() const { return display_; }
    [[nodiscard]] TimeNs origin() const { return origin_; }  // The time that is shown as zero.

    // With as many decimals as tell times apart that differ by `step`: "1.250", "14:03:07.5".
    [[nodiscard]] QString text(TimeNs time, TimeNs step = 1) const;

    // The local date, on the wall clock only.
    [[nodiscard]] QString date(TimeNs time) const;

    // Reads what text() writes, or a number with ns, us, ms or s. A time of day is taken on the day of `near`.
    [[nodiscard]] std::optional<TimeNs> parse(const QString& typed, TimeNs near) const;

    bool operator==(const TimeFormat&) const = default;

private:
    TimeDisplay display_ = TimeDisplay::TraceClock;
    TimeNs origin_ = 0;
};

}  // namespace tracelane::ui
