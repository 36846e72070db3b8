#include "core/export/table_export.h"

#include "core/export/row_writer.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace tracelane {
namespace {

constexpr std::size_t rowsPerBatch = 2048;
constexpr std::size_t bytesPerBatch = std::size_t{4} << 20;

struct ExportBatch {
    std::vector<Row> rows;
    std::size_t done = 0;
    std::string text;

    // Stops early if rows are huge, which bounds the memory.
    void format(const RowWriter& writer, const Trace* trace)
    {
        text.clear();
        LineBuffer::Block block;
        LineBuffer line(text, block);
        while (done < rows.size() && line.size() < bytesPerBatch)
            done += writer.put(line, std::span(rows).subspan(done));
        line.flush();
        if (trace)
            trace->checkUnchanged();  // What reaches standard output cannot be taken back.
    }
};

// Batches are used again, since faulting in fresh memory would cost as much as the formatting.
class ExportBatchPool {
public:
    std::shared_ptr<ExportBatch> take()
    {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty())
            return std::make_shared<ExportBatch>();
        std::shared_ptr<ExportBatch> batch = std::move(idle_.back());
        idle_.pop_back();
        batch->rows.clear();
        batch->done = 0;
        return batch;
    }

    void give(std::shared_ptr<ExportBatch> batch)
    {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(batch));
    }

private:
    std::mutex mutex_;
    std::vector<std::shared_ptr<ExportBatch>> idle_;
};

RowWriter chooseWriter(const Table& table, const RowSet& rows, const ExportOptions& options, const Job& job)
{
    if (!options.columns.empty() || !table.eventsOf)
        return columnWriter(options.columns.empty() ? table.columns : options.columns, rows, options);
    if (options.format == ExportFormat::Jsonl)
        return eventJsonWriter(*table.eventsOf, options);
    if (options.format == ExportFormat::Csv || options.format == ExportFormat::Tsv)
        return eventSheetWriter(*table.eventsOf, rows, options.format, job);
    return eventTextWriter(*table.eventsOf, options);
}

// The rows at positions [first, last) of the order, or of the set if there is no order.
void collectBatchRows(const RowSet& rows, std::span<const Row> order, std::size_t first, std::size_t last,
                      std::vector<Row>& out)
{
    if (order.empty())
        rows.forEach([&](Row row) { out.push_back(row); }, rows.at(first), std::size_t{rows.at(last - 1)} + 1);
    else
        std::ranges::copy_if(order.subspan(first, last - first), std::back_inserter(out),
                             [&](Row row) { return rows.contains(row); });
}

}  // namespace

std::vector<const Field*> exportedFields(const EventFormat& format)
{
    std::vector<const Field*> fields;
    std::map<std::string_view, std::size_t> places;
    for (const Field& field : format.fields) {
        if (field.isCommon())
            continue;
        const auto [place, isNew] = places.emplace(field.name, fields.size());
        (isNew ? fields.emplace_back() : fields[place->second]) = &field;
    }
    return fields;
}

void exportRows(const Table& table, const RowSet& rows, const ExportOptions& options, Output& output, const Job& job)
{
    const RowWriter writer = chooseWriter(table, rows, options, job);
    if (options.byteOrderMark && options.format == ExportFormat::Csv)
        output.write("\xef\xbb\xbf");
    if (options.header)
        output.write(writer.header);

    const std::size_t count = options.order.empty() ? rows.size() : options.order.size();
    ExportBatchPool pool;
    parallelInOrder((count + rowsPerBatch - 1) / rowsPerBatch, job, [&](std::size_t index) {
        const std::size_t last = std::min(count, (index + 1) * rowsPerBatch);
        const std::shared_ptr<ExportBatch> batch = pool.take();
        collectBatchRows(rows, options.order, index * rowsPerBatch, last, batch->rows);
        batch->format(writer, table.eventsOf);
        return [&, batch, last] {
            for (output.write(batch->text); batch->done < batch->rows.size(); output.write(batch->text)) {
                job.checkStop();
                batch->format(writer, table.eventsOf);
            }
            pool.give(batch);
            job.report("Writing", static_cast<double>(last) / static_cast<double>(count));
        };
    });
}

}  // namespace tracelane
