#pragma once

#include "core/view/table.h"

namespace tracelane {

// The table "events", with the columns ts, cpu, pid, tid, comm, event and text.
[[nodiscard]] Table makeEventTable(const Trace& trace);

// The events of one type, with the columns ts, cpu, pid, tid and comm, then its fields.
[[nodiscard]] Table makeEventTypeTable(const Table& events, TypeId type, const Job& job);

// Those columns without the work of finding the rows. They read rows of `events`.
[[nodiscard]] std::vector<Column> eventTypeColumns(const Table& events, TypeId type);

// A field's name in filters and CSV: "field.pid" where it clashes with ts, cpu, pid, tid, comm or event.
[[nodiscard]] std::string fieldColumnName(std::string_view fieldName);

// An array is text, as appendFieldValue writes it.
[[nodiscard]] Value fieldValue(const Field& field, Bytes payload);

}  // namespace tracelane
