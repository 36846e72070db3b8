#pragma once

#include "core/query/filter_syntax.h"

// What the names in a filter stand for in a table.
namespace tracelane {

[[nodiscard]] bool hasFilterName(const Table& table, std::string_view name);
[[nodiscard]] std::vector<std::string> filterNames(const Table& table);  // Columns first.
[[nodiscard]] std::vector<std::string> symbolNames(const Table& table, std::string_view name);
[[nodiscard]] std::string unknownNameMessage(const Table& table, std::string_view name);

// "ufshcd_command" of "ufs:ufshcd_command".
[[nodiscard]] std::string_view withoutSystem(std::string_view eventName);

// As Trace::findType has it: the system counts only where both sides name one.
[[nodiscard]] bool namesEventType(std::string_view text, std::string_view typeName);

// A sentence for each name that `event` is compared with and that no type has.
void addUnknownEvents(std::vector<std::string>& warnings, const FilterComparison& comparison, const Trace& trace);

// A sentence for each time without a unit that is before the recording in nanoseconds, but not in seconds.
void addBareSeconds(std::vector<std::string>& warnings, const FilterComparison& comparison, const Trace& trace);

// Throws FilterError for an unknown name, and for a value that cannot be what was meant.
void checkComparison(const FilterComparison& comparison, const Table& table);

}  // namespace tracelane
