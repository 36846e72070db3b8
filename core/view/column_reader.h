#pragma once

#include "core/base/big_vector.h"
#include "core/view/row_set.h"
#include "core/view/value.h"

namespace tracelane {

// What the cells of a column hold, where they are not null.
enum class ColumnType : std::uint8_t { Integer, Real, Text, Any };

// The cells of one column for some rows. Their text is valid until the batch is read into again.
struct CellBatch {
    static constexpr std::size_t usualSize = 1024;

    std::vector<ValueView> cells;
    std::vector<Value> madeText;
};

// Reads a column, a cell or a batch at a time, from any thread. It is made from a function of the row, whose return
// type gives the column's type, and which is compiled into the loop over a batch.
class ColumnReader {
public:
    ColumnReader() : ColumnReader(ColumnType::Any) {}
    explicit ColumnReader(ColumnType type);  // Every cell is null.

    // If `get` has a member prefetch(Row), a batch calls it some rows ahead.
    template <typename Get>
        requires(!std::same_as<Get, ColumnReader> && std::is_invocable_v<const Get&, Row>)
    ColumnReader(Get get)
        : ColumnReader(new SourceOf<Get>(std::move(get)),
                       typeOf(static_cast<std::decay_t<std::invoke_result_t<const Get&, Row>>*>(nullptr)))
    {
    }

    [[nodiscard]] ColumnType type() const { return type_; }
    Value operator()(Row row) const { return source_->cell(row); }
    std::span<const ValueView> read(std::span<const Row> rows, CellBatch& batch) const;

    // Calls visit(position among the rows, ValueView) for any number of rows.
    template <typename Visit>
    void forEach(std::span<const Row> rows, Visit visit) const
    {
        CellBatch batch;
        for (std::size_t at = 0; at < rows.size();) {
            for (const ValueView& cell :
                 read(rows.subspan(at, std::min(CellBatch::usualSize, rows.size() - at)), batch))
                visit(at++, cell);
        }
    }

    // For a table whose row r is row rows[r] of this one.
    [[nodiscard]] ColumnReader ofRows(std::shared_ptr<const BigVector<Row>> rows) const;

private:
    struct Source {
        virtual ~Source() = default;
        [[nodiscard]] virtual Value cell(Row row) const = 0;
        virtual void read(std::span<const Row> rows, CellBatch& batch) const = 0;
    };
    struct Reordered;

    template <typename Get>
    struct SourceOf final : Source {
        explicit SourceOf(Get function) : get(std::move(function)) {}

        [[nodiscard]] Value cell(Row row) const override { return get(row); }

        void read(std::span<const Row> rows, CellBatch& batch) const override
        {
            using Result = std::invoke_result_t<const Get&, Row>;
            ValueView* const cells = batch.cells.data();
            for (std::size_t at = 0; at < rows.size(); ++at) {
                if constexpr (requires { get.prefetch(Row()); })
                    get.prefetch(rows[std::min(at + fetchAhead, rows.size() - 1)]);
                if constexpr (std::is_trivially_destructible_v<Result> && std::is_convertible_v<Result, ValueView>) {
                    cells[at] = get(rows[at]);
                } else {
                    Value value = get(rows[at]);
                    cells[at] = static_cast<const ValueView&>(value);
                    if (value.keepsText())
                        batch.madeText.push_back(std::move(value));
                }
            }
        }

        static constexpr std::size_t fetchAhead = 24;
        Get get;
    };

    template <typename T>
    static constexpr ColumnType typeOf(std::optional<T>* /*result*/)
    {
        return typeOf(static_cast<T*>(nullptr));
    }
    template <typename T>
    static constexpr ColumnType typeOf(T* /*result*/)
    {
        return std::integral<T>                           ? ColumnType::Integer
               : std::floating_point<T>                   ? ColumnType::Real
               : std::convertible_to<T, std::string_view> ? ColumnType::Text
                                                          : ColumnType::Any;
    }

    ColumnReader(const Source* source, ColumnType type);

    std::shared_ptr<const Source> source_;
    ColumnType type_;
};

}  // namespace tracelane
