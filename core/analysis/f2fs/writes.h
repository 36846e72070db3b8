#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/fields.h"

namespace tracelane {

// The f2fs_write_end events: one for each page that a write() put in the page cache.
struct F2fsWrites {
    [[nodiscard]] static F2fsWrites compute(Context& context);

    const EventType* type = nullptr;
    NumberField dev{type, "dev"};
    NumberField ino{type, "ino"};
    NumberField copied{type, "copied"};
    BigVector<EventIndex> events;
};

[[nodiscard]] Table makeWriteEventTable(Context& context);
[[nodiscard]] Table summariseWrites(Context& context, const RowSet& picked);
[[nodiscard]] Table totalWrites(Context& context, const RowSet& picked);

}  // namespace tracelane
