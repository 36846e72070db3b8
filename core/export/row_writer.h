#pragma once

#include "core/base/line_buffer.h"
#include "core/export/table_export.h"

namespace tracelane {

// One shape of output, with all that does not depend on the row worked out beforehand.
struct RowWriter {
    std::string header;
    // Writes whole lines for the first few of the rows, and returns how many. Safe from any thread.
    std::function<std::size_t(LineBuffer& line, std::span<const Row> rows)> put;
};

// A RowWriter::put from put(LineBuffer&, EventIndex).
template <typename Put>
[[nodiscard]] auto eventByEvent(const Trace& trace, Put put)
{
    return [&trace, put = std::move(put)](LineBuffer& line, std::span<const Row> events) {
        const std::size_t count = std::min<std::size_t>(events.size(), 16);
        for (std::size_t at = 0; at < count; ++at) {
            trace.prefetchAfter(events, at);
            put(line, events[at]);
        }
        return count;
    };
}

// For any table.
[[nodiscard]] RowWriter columnWriter(std::span<const Column> columns, const RowSet& rows, const ExportOptions& options);

// The shapes of `script`.
[[nodiscard]] RowWriter eventTextWriter(const Trace& trace, const ExportOptions& options);  // Text or Fields.
[[nodiscard]] RowWriter eventJsonWriter(const Trace& trace, const ExportOptions& options);
[[nodiscard]] RowWriter eventSheetWriter(const Trace& trace, const RowSet& events, ExportFormat format, const Job& job);

// The fields of JSON and CSV, in the format's order: without common_*, and of two with one name the last.
[[nodiscard]] std::vector<const Field*> exportedFields(const EventFormat& format);

}  // namespace tracelane
