#pragma once

#include "core/query/filter_syntax.h"

// What the names in a filter stand for in a table.
namespace tracelane {

// One of the table's declared columns, or null.
[[nodiscard]] const Column* declaredColumn(const Table& table, std::string_view name);

// The field that a name means if it is no declared column: "field.pid" is pid.
[[nodiscard]] std::string_view fieldNameIn(std::string_view name);

// For the event table: the field of this name in each type that has one.
[[nodiscard]] std::vector<const Field*> fieldsNamed(const Table& table, std::string_view name);

[[nodiscard]] Unit unitOfField(const Field& field);

[[nodiscard]] bool hasFilterName(const Table& table, std::string_view name);
[[nodiscard]] std::vector<std::string> filterNames(const Table& table);  // Columns first.
[[nodiscard]] std::vector<std::string> symbolNames(const Table& table, std::string_view name);
[[nodiscard]] std::string unknownNameMessage(const Table& table, std::string_view name);

// "ufshcd_command" of "ufs:ufshcd_command".
[[nodiscard]] std::string_view withoutSystem(std::string_view eventName);

// As Trace::findType has it: the system counts only where both sides name one.
[[nodiscard]] bool namesEventType(std::string_view text, std::string_view typeName);

// A sentence for each name that `event` is compared with and that no type has.
void addUnknownEvents(std::vector<std::string>& doubts, const FilterComparison& comparison, const Trace& trace);

// A sentence for each time without a unit that is before the recording in nanoseconds, but not in seconds.
void addBareSeconds(std::vector<std::string>& doubts, const FilterComparison& comparison, const Trace& trace);

// Throws FilterError for an unknown name, and for a value that cannot be what was meant.
void checkComparison(const FilterComparison& comparison, const Table& table);

}  // namespace tracelane
