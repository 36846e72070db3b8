#pragma once

#include "core/view/table.h"

namespace tracelane {

// The table "events", with the columns ts, cpu, pid, tid, comm, event and text.
[[nodiscard]] Table makeEventTable(const Trace& trace);

// A column that reads this field from every event type that has it, or none if no type has.
[[nodiscard]] std::optional<Column> makeFieldColumn(const Trace& trace, std::string_view fieldName);

// A field's name in filters and CSV: "field.pid" where it clashes with ts, cpu, pid, tid, comm or event.
[[nodiscard]] std::string fieldColumnName(std::string_view fieldName);

// An array is text, as appendFieldValue writes it.
[[nodiscard]] Value fieldValue(const Field& field, Bytes payload);

}  // namespace tracelane
