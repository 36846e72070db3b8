#include "core/export/cells.h"
#include "core/export/row_writer.h"
#include "core/query/statistics.h"
#include "core/tracepoint/event_text.h"
#include "core/view/event_table.h"

#include <algorithm>
#include <map>

namespace tracelane {
namespace {

std::vector<bool> typesAmong(const Trace& trace, const RowSet& events, const Job& job)
{
    std::vector<bool> isUsed(trace.types().size());
    if (events.size() == trace.size()) {
        for (const EventType& type : trace.types())
            isUsed[type.id] = type.count > 0;
    } else {
        for (const auto& [type, count] : eventStatistics(trace, events, job).byType)
            isUsed[type] = true;
    }
    return isUsed;
}

class EventSheetWriter {
public:
    EventSheetWriter(const Trace& trace, const std::vector<bool>& usedTypes, SheetDialect sheet)
        : trace_(trace), sheet_(sheet), types_(trace.types().size())
    {
        for (const Thread& thread : trace.threads()) {
            threads_.push_back(snippetOf([&](LineBuffer& line) {
                for (const Value& value : {Value(thread.pid), Value(thread.tid), Value::view(thread.name)}) {
                    line.put(sheet.separator());
                    sheet.putValue(line, value);
                }
                line.put(sheet.separator());
            }));
        }
        std::map<std::string_view, std::size_t> columns;
        for (const EventType& type : trace.types()) {
            if (usedTypes[type.id])
                planType(type, columns);
        }
        separators_.assign(names_.size(), sheet.separator());
        separators_ += sheet.lineEnd();
    }

    [[nodiscard]] std::string header() const { return sheet_.headerLine(names_); }

    void operator()(LineBuffer& line, Row event) const
    {
        const TypePlan& plan = types_[trace_.typeId(event)];
        line.putInteger(trace_.time(event), true);
        line.put(sheet_.separator());
        if (trace_.cpu(event) != noCpu)
            line.putDecimal(trace_.cpu(event));
        line.put(threads_[trace_.threadId(event)]);
        line.put(plan.name);

        const Bytes payload = trace_.payload(event);
        std::size_t column = eventColumn;
        for (const auto& [next, field] : plan.fields) {
            if (next == column + 1)
                line.put(sheet_.separator());
            else
                line.put(Bytes(separators_.data(), next - column));
            column = next;
            putField(line, *field, payload);
        }
        line.put(Bytes(separators_).substr(column + 1));
    }

private:
    static constexpr std::size_t eventColumn = 5;

    struct TypePlan {
        Snippet name;
        std::vector<std::pair<std::size_t, const Field*>> fields;  // By column.
    };

    void planType(const EventType& type, std::map<std::string_view, std::size_t>& columns)
    {
        TypePlan& plan = types_[type.id];
        plan.name = snippetOf([&](LineBuffer& line) { sheet_.putText(line, type.name); });
        for (const Field* field : exportedFields(type.format)) {
            const auto [known, isNew] = columns.emplace(field->name, names_.size());
            if (isNew)  // "ts" is taken in filters, but not here.
                names_.push_back(field->name == "ts" ? field->name : fieldColumnName(field->name));
            plan.fields.emplace_back(known->second, field);
        }
        std::ranges::sort(plan.fields);
    }

    void putField(LineBuffer& line, const Field& field, Bytes payload) const
    {
        if (field.kind == Field::Kind::Integer) {
            if (const auto number = field.integer(payload))
                line.putInteger(*number, field.isSigned);
        } else if (field.kind == Field::Kind::Text) {
            sheet_.putText(line, field.text(payload).value_or(Bytes()));
        } else if (field.elementSize == 1) {
            line.putSpacedHex(field.data(payload).value_or(Bytes()));
        } else {
            appendFieldValue(line.flush(), field, payload);
        }
    }

    const Trace& trace_;
    SheetDialect sheet_;
    std::vector<std::string> names_{"ts_ns", "cpu", "pid", "tid", "comm", "event"};
    std::string separators_;  // One for each column, then the end of the line.
    std::vector<Snippet> threads_;
    std::vector<TypePlan> types_;
};

}  // namespace

RowWriter eventSheetWriter(const Trace& trace, const RowSet& events, ExportFormat format, const Job& job)
{
    EventSheetWriter writer(trace, typesAmong(trace, events, job), SheetDialect(format));
    std::string header = writer.header();
    return {std::move(header), eventByEvent(trace, std::move(writer))};
}

}  // namespace tracelane
