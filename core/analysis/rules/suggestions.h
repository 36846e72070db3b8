#pragma once

#include "core/analysis/rules/rule.h"

// First drafts of rules, made from events that a user points at. Every Table here is the event table.
namespace tracelane {

[[nodiscard]] std::string eventTypeFilter(const EventType& type);  // event == "irq:softirq_entry"

// A counter of one column over the events of this event's type.
[[nodiscard]] Rule suggestCounter(const Table& events, EventIndex event, const std::string& column);

// Spans like the one between two events. Given one event, it looks for a counterpart: a type named alike (_enter and
// _exit), else the same type with another state; `end` stays empty if there is none. The key is the one that pairs a
// sample of the recording best.
[[nodiscard]] Rule suggestSpan(const Table& events, EventIndex event, EventIndex other = noEvent, const Job& job = {});

// What a rule may name in the events that it starts from: cpu, pid, tid and comm, then their fields.
[[nodiscard]] std::vector<std::string> ruleFieldNames(const Table& events, const Rule& rule);

// Why a draft is not finished, or names what this recording lacks; empty if it is fine. Reads no event.
[[nodiscard]] std::string mistakeInRule(const Table& events, const Rule& rule);

}  // namespace tracelane
