#include "core/view/column_reader.h"

#include <algorithm>

namespace tracelane {

struct ColumnReader::Reordered final : Source {
    std::shared_ptr<const Source> inner;
    std::shared_ptr<const BigVector<Row>> order;

    [[nodiscard]] Value cell(Row row) const override { return inner->cell((*order)[row]); }

    void read(std::span<const Row> rows, CellBatch& batch) const override
    {
        std::vector<Row> innerRows(rows.size());
        std::ranges::transform(rows, innerRows.begin(), [&](Row row) { return (*order)[row]; });
        inner->read(innerRows, batch);
    }
};

ColumnReader::ColumnReader(const Source* source, ColumnType type) : source_(source), type_(type) {}

ColumnReader::ColumnReader(ColumnType type) : type_(type)
{
    static const ColumnReader nulls([](Row) { return Value(); });
    source_ = nulls.source_;
}

std::span<const ValueView> ColumnReader::read(std::span<const Row> rows, CellBatch& batch) const
{
    batch.madeText.clear();
    batch.cells.resize(rows.size());
    source_->read(rows, batch);
    return batch.cells;
}

ColumnReader ColumnReader::ofRows(std::shared_ptr<const BigVector<Row>> rows) const
{
    auto reordered = std::make_unique<Reordered>();
    reordered->inner = source_;
    reordered->order = std::move(rows);
    return {reordered.release(), type_};
}

}  // namespace tracelane
