#pragma once

#include "ui/session/session.h"

namespace tracelane::ui {

// What is wrong with a filter for this recording: its syntax, or a name that no table has. The suggestion comes from
// the table in front.
[[nodiscard]] std::optional<FilterError> checkFilter(const Session& session, std::string_view text);

// The table in front, or the event table. The session has a presentation.
[[nodiscard]] const Table& frontTable(const Session& session);

// "opcode == READ_10"; empty for a null value, which no comparison matches.
[[nodiscard]] std::string equalityTerm(const Column& column, const Value& value);

// Narrows the filter by a term. Where no table has the names of both, the term replaces it.
void addFilterTerm(Session& session, const std::string& term);

}  // namespace tracelane::ui
