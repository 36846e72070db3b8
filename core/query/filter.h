#pragma once

#include "core/view/table.h"

#include <stdexcept>

namespace tracelane {

// What is wrong with a filter, and where in its text (in bytes).
class FilterError : public std::runtime_error {
public:
    FilterError(const std::string& message, std::size_t at, std::size_t size)
        : std::runtime_error(message), position(at), length(size)
    {
    }

    std::size_t position;
    std::size_t length;
};

enum class UnknownNames { AreErrors, MatchNothing };

// A filter compiled for one table, which must outlive it. Safe from any thread.
class BoundFilter {
public:
    [[nodiscard]] bool matches(Row row) const;
    [[nodiscard]] RowSet select(const RowSet& among, const Job& job = {}) const;  // On every core.

    // For the event table: the types that can match at all.
    [[nodiscard]] std::vector<const EventType*> candidateTypes(const Trace& trace) const;

private:
    friend class Filter;
    struct Program;
    std::shared_ptr<const Program> program_;  // Null for the empty filter.
};

// A parsed filter expression. The empty one matches everything. Cheap to copy.
class Filter {
public:
    Filter() = default;
    [[nodiscard]] static Filter parse(std::string_view text);  // Throws FilterError.

    [[nodiscard]] bool empty() const { return !root_; }
    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] bool fits(const Table& table) const;  // Whether the table has every name used.

    // Throws FilterError, which suggests the nearest name.
    [[nodiscard]] BoundFilter bind(const Table& table, UnknownNames unknown = UnknownNames::AreErrors) const;

    // Likely slips in a filter on events, in whole sentences: an unknown event, or seconds that lack their unit.
    [[nodiscard]] std::vector<std::string> warnings(const Trace& trace) const;

    // Splits the top-level && terms: those that fit the table, and the rest.
    [[nodiscard]] std::pair<Filter, Filter> partition(const Table& table) const;

    struct Node;

private:
    std::string text_;
    std::shared_ptr<const Node> root_;
};

// A value written so that `name == literal` matches it: quoted text, a symbolic name, "254:53", a number.
[[nodiscard]] std::string filterLiteral(const Value& value, Unit unit, const SymbolTable* symbols = nullptr);

struct Completion {
    std::size_t position = 0;  // The text from here to the cursor is replaced.
    std::vector<std::string> candidates;
};

// Names, or values after an operator. It samples a bounded number of rows, so the UI thread may call it.
[[nodiscard]] Completion completeFilter(std::string_view text, std::size_t cursor, const Table& table);

}  // namespace tracelane
