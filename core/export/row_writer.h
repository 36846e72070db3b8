#pragma once

#include "core/base/line_buffer.h"
#include "core/export/table_export.h"

namespace tracelane {

// One shape of output, with all that does not depend on the row worked out beforehand.
struct RowWriter {
    std::string header;
    std::function<void(LineBuffer& line, Row row)> put;  // Whole lines. Safe from any thread.
};

// For any table.
[[nodiscard]] RowWriter columnWriter(std::span<const Column> columns, const RowSet& rows, const ExportOptions& options);

// The shapes of `script`.
[[nodiscard]] RowWriter eventTextWriter(const Trace& trace, const ExportOptions& options);  // Text or Fields.
[[nodiscard]] RowWriter eventJsonWriter(const Trace& trace, const ExportOptions& options);
[[nodiscard]] RowWriter eventSheetWriter(const Trace& trace, const RowSet& events, ExportFormat format, const Job& job);

// The fields of JSON and CSV, in the format's order: without common_*, and of two with one name the last.
[[nodiscard]] std::vector<const Field*> exportedFields(const EventFormat& format);

}  // namespace tracelane
