#pragma once

#include "core/document/presentation.h"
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

    // With as many decimals as tell times apart that differ by `step`: "36.250", "+1.250", "14:03:07.5".
    [[nodiscard]] QString text(TimeNs time, TimeNs step = 1) const;

    // The local date, on the wall clock only.
    [[nodiscard]] QString date(TimeNs time) const;

    // Reads what text() writes in any display, also with ns, us, ms or s. A number without a sign is from the start
    // only in that display. A time of day is taken on the day of `near`.
    [[nodiscard]] std::optional<TimeNs> parse(const QString& typed, TimeNs near) const;

    bool operator==(const TimeFormat&) const = default;

private:
    TimeDisplay display_ = TimeDisplay::TraceClock;
    TimeNs origin_ = 0;
    TimeNs start_ = 0;
    std::optional<TimeNs> wallOrigin_;
};

// Rewrites each time that a filter compares with, if it is written as the window shows times and the filter language
// does not take it: `ts > +1.25 s` may become `ts > 38.100000000s`. A filter that is valid stays as it is.
[[nodiscard]] QString withTraceTimes(const QString& filter, const Presentation& presentation);

}  // namespace tracelane::ui
