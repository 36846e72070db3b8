#pragma once

#include "core/document/view_state.h"
#include "core/sql/schema.h"

// What helps with writing a query.
namespace tracelane {

struct SqlTableSchema {
    std::string name;
    std::string help;
    std::vector<Column> columns;  // Without cells or symbols, so that they need no document.
};

// Leaves out the event types that never fired.
[[nodiscard]] std::vector<SqlTableSchema> sqlSchema(const Document& document, const Job& job = {});

// Tables after FROM and JOIN; else the columns of the tables that the query names, then functions and keywords.
[[nodiscard]] Completion completeSql(std::string_view text, std::size_t cursor, std::span<const SqlTableSchema> schema);

// Each `sql` block of a page of the manual, under the heading that it follows.
[[nodiscard]] std::vector<SavedQuery> sqlExamplesIn(const std::string& markdown);

}  // namespace tracelane
