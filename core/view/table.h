#pragma once

#include "core/base/stored.h"
#include "core/trace/trace.h"
#include "core/view/column_reader.h"

#include <functional>

namespace tracelane {

// What a column means to compare.
enum class ColumnRole : std::uint8_t {
    Other,
    Key,        // With the other keys, it identifies the row.
    DeviceKey,  // A key that is left out when each side has only one value.
    Measure,
};

// Declared once; then it is displayed, sorted, filtered, summarised and exported.
struct Column {
    std::string name;   // In filters, CSV and JSON.
    std::string title;  // In the window.
    Unit unit = Unit::Number;
    ColumnReader get;
    std::string help;
    ColumnRole role = ColumnRole::Other;
    std::shared_ptr<const SymbolTable> symbols;

    // For a percentile: its fraction (0.99), and the column that counts the samples behind it.
    double percentile = 0;
    std::string samplesColumn;

    bool hiddenByDefault = false;  // In the window; exports have every column.
    // What this recording cannot tell of it, in whole sentences that name the events to add. Empty if it tells all.
    std::string hint;
    bool isEstimate = false;  // Its values are bounds or estimates, for the reason in `hint`.
};

// A kind of row or lane item, such as READ_10.
struct Category {
    std::string label;
    std::uint16_t color = 0;  // An index into the theme's palette, which wraps around.
};
TRACELANE_STORED(Category, label, color)

// Palette indexes with a meaning, so that a read has one colour everywhere. No smaller index has any of these colours,
// so whatever else needs telling apart counts from 0.
namespace palette {
inline constexpr std::uint16_t other = 4;  // Any of the rest.
inline constexpr std::uint16_t read = UINT16_MAX - 10;
inline constexpr std::uint16_t write = UINT16_MAX - 9;
inline constexpr std::uint16_t flush = UINT16_MAX - 8;
inline constexpr std::uint16_t discard = UINT16_MAX - 7;
inline constexpr std::uint16_t running = UINT16_MAX - 6;  // The states of a thread.
inline constexpr std::uint16_t runnable = UINT16_MAX - 5;
inline constexpr std::uint16_t sleeping = UINT16_MAX - 4;
inline constexpr std::uint16_t ioWait = UINT16_MAX - 3;
inline constexpr std::uint16_t blocked = UINT16_MAX - 2;
inline constexpr std::uint16_t neutral = UINT16_MAX;    // Grey: idle, off, unpaired.
inline constexpr std::uint16_t alarm = UINT16_MAX - 1;  // Red: failed, lost.
}  // namespace palette

// A row seen as an operation that takes time, for statistics and plots.
struct Operation {
    std::optional<TimeNs> latency;       // None if unpaired.
    std::optional<std::uint64_t> bytes;  // Transferred, so none for a flush or a discard.
    std::optional<std::uint32_t> depth;
    std::uint16_t category = 0;  // Into Table::categories.
    bool hasStart = true;        // A rate counts starts, and their bytes.
    bool lacksBytes = false;     // It transferred some, but the recording does not tell how many.
};

// One type of row in a table that mixes several, with the columns that only it has: an event type and its fields.
struct RowType {
    std::string name;
    std::size_t rowCount = 0;
    std::vector<Column> columns;

    // "field.pid" finds pid too, for where a column of the table hides it. Null if there is none.
    [[nodiscard]] const Column* find(std::string_view columnName) const;
};

struct Table {
    std::string name;  // "ufs-commands"
    std::string title;
    std::string rowNoun = "row";  // "command"
    std::size_t rowCount = 0;
    std::vector<Column> columns;

    // Where a row is on the timeline. Unset for rows that have no place, as in a summary.
    std::function<TimeRange(Row)> span;
    bool sortedByStart = false;

    // The events that a row was made from, in time order. May be unset.
    std::function<std::vector<EventIndex>(Row)> events;

    // Set where rows are commands, requests or other timed operations.
    std::function<Operation(Row)> operation;
    std::vector<Category> categories;

    // For operations: how much of the picked time these rows kept the device busy. Rates divide by it. May be unset.
    std::function<TimeNs(const RowSet&, const PickedTime&)> activeTime;

    // For rows of several types: the types, each row's, and the name of the column that shows it.
    std::vector<RowType> rowTypes;
    std::span<const TypeId> typeOfRow;
    std::string typeColumn;

    // Set where row r is event r, which has a payload, a call chain and a line of text to show.
    const Trace* eventsOf = nullptr;

    [[nodiscard]] const Column* declaredColumn(std::string_view columnName) const;  // Null if there is none.

    // Also finds a column of the row types, which is null in rows of the types that lack it.
    [[nodiscard]] std::optional<Column> findColumn(std::string_view columnName) const;

    // No rows, or only a row of totals over nothing.
    [[nodiscard]] bool isBlank() const;

    // The rows that start in the range; all of them if rows have no place.
    [[nodiscard]] RowSet rowsStartingIn(TimeRange range, const Job& job = {}) const;
};

using TablePtr = std::shared_ptr<const Table>;

// One row of one table: an event, a command, a finding. Valid as long as the table.
struct Item {
    const Table* table = nullptr;
    Row row = 0;

    explicit operator bool() const { return table != nullptr; }
    bool operator==(const Item&) const = default;
};

// Declares the columns of a table whose rows are structs that the table keeps alive.
template <typename Record>
class RecordTable {
public:
    explicit RecordTable(std::vector<Record> records)
        : records_(std::make_shared<const std::vector<Record>>(std::move(records)))
    {
        table.rowCount = records_->size();
    }

    // `get` is a pointer to a member, or a function of the record.
    template <typename Get>
    Column& add(std::string name, std::string title, Unit unit, Get get, ColumnRole role = ColumnRole::Other)
    {
        Column column{.name = std::move(name), .title = std::move(title), .unit = unit, .role = role};
        column.get = perRow(std::move(get));
        return table.columns.emplace_back(std::move(column));
    }

    // The same for Table::span, events and operation.
    template <typename Get>
    [[nodiscard]] auto perRow(Get get) const
    {
        return [records = records_, get = std::move(get)](Row row) -> decltype(auto) {
            return std::invoke(get, (*records)[row]);
        };
    }

    Table table;

private:
    std::shared_ptr<const std::vector<Record>> records_;
};

}  // namespace tracelane
