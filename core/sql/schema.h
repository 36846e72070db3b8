#pragma once

#include "core/document/document.h"

#include <set>

// A document's catalogue under the names that SQL knows it by.
namespace tracelane {

// A table that a query can name. Nothing is computed until it is asked for. Valid while its document lives.
struct SqlTable {
    enum class Kind : std::uint8_t { Analysis, AllEvents, EventType, Perfetto, AboutTables };

    std::string name;  // In lower case.
    std::string help;
    Kind kind = Kind::Analysis;
    std::function<TablePtr(const Job&)> make;
    std::function<std::vector<Column>(const Job&)> describe;  // Set where that is less work than making it.
    std::string whyEmpty;
    bool isSilent = false;  // An event type that never fired.

    [[nodiscard]] std::vector<Column> columns(const Job& job) const
    {
        return describe ? describe(job) : make(job)->columns;
    }
};

[[nodiscard]] std::vector<SqlTable> sqlTables(const Document& document);

inline constexpr std::string_view recordingsTableName = "recordings";

// "ufs_commands" for "ufs-commands", and "field_pid" for "field.pid".
[[nodiscard]] std::string sqlNameOf(std::string_view name);

// Gives each column its name in SQL. One that is reserved, or taken by an earlier column, gets "field_" in front.
[[nodiscard]] std::vector<Column> withSqlNames(std::vector<Column> columns, std::set<std::string> reserved = {});

// Never Any: where the reader does not say, the unit does.
[[nodiscard]] ColumnType sqlTypeOf(const Column& column);
[[nodiscard]] std::string_view sqlTypeName(ColumnType type);

}  // namespace tracelane
