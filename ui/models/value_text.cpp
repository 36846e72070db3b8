#include "ui/models/value_text.h"

#include "core/view/display.h"
#include "core/view/event_table.h"
#include "ui/session/plain_text.h"

#include <QLocale>

namespace tracelane::ui {

namespace {

constexpr qsizetype longestText = 2000;  // Laying out more text than any screen holds only costs time.

}  // namespace

QString cellText(const Session& session, const Column& column, Row row)
{
    const Value value = column.get(row);
    if (column.unit == Unit::Time && value.isInteger())
        return session.timeText(value.integer());
    return qString(display(value, column.unit, column.symbols.get())).left(longestText);
}

QString markedCellText(const Session& session, const Column& column, Row row)
{
    QString text = cellText(session, column, row);
    if (column.hint.empty())
        return text;
    return column.get(row).isNull() ? QStringLiteral("?") : column.isEstimate ? "≈ " + text : text;
}

QString eventText(const Trace& trace, EventIndex event)
{
    std::string text;
    const EventFormat& format = trace.type(event).format;
    const Bytes payload = trace.payload(event);
    if (format.printer || !trace.printedText(event).empty()) {
        trace.appendText(text, event);
        return plainText(text).left(longestText);
    }
    for (const Field& field : format.fields) {
        if (field.isCommon() || !field.range(payload))
            continue;
        const Unit unit = field.isDevice ? Unit::KernelDevice : Unit::Number;
        text += (text.empty() ? "" : " ") + printable(field.name) + '=' +
                display(fieldValue(field, payload), unit, &field.symbols);
    }
    return qString(text).left(longestText);
}

QString exactText(const Value& value)
{
    if (value.isUnsigned())
        return QString::number(static_cast<quint64>(value.integer()));
    if (value.isSigned())
        return QString::number(value.integer());
    if (value.isReal())
        return QString::number(value.real(), 'g', QLocale::FloatingPointShortest);
    return plainText(value.text());
}

QString itemTitle(Item item)
{
    const Table& table = *item.table;
    if (!table.rowTypes.empty())
        return plainText(table.rowTypes[table.typeOfRow[item.row]].name);
    if (const Column* title = table.declaredColumn("title"); title && !title->get(item.row).isNull())
        return plainText(title->get(item.row).text());
    QString noun = plainText(table.rowNoun);
    if (table.operation) {
        const std::size_t category = table.operation(item.row).category;
        const QString label = category < table.categories.size() ? plainText(table.categories[category].label) : noun;
        return label.endsWith(noun) ? label : label + ' ' + noun;
    }
    return capitalised(noun);
}

QString itemSubject(Item item)
{
    const auto firstKnown = [item](std::initializer_list<const char*> names) {
        for (const char* name : names) {
            const Column* column = item.table->declaredColumn(name);
            if (column && !column->get(item.row).isNull())
                return (column->name == "ino" ? "inode " : "") + qString(display(column->get(item.row), column->unit));
        }
        return QString();
    };
    QStringList parts{firstKnown({"path", "ino"}), firstKnown({"origin_comm", "top_process", "process_name", "comm"})};
    parts.removeAll(QString());
    return parts.join(QStringLiteral(" · "));
}

std::optional<EventIndex> firstEvent(Item item)
{
    const std::vector<EventIndex> events =
        item && item.table->events ? item.table->events(item.row) : std::vector<EventIndex>();
    return events.empty() ? std::nullopt : std::optional(events.front());
}

QString countText(std::uint64_t count, std::string_view noun)
{
    return qString(counted(count, noun));
}

QString countText(std::uint64_t count)
{
    return qString(displayCount(count));
}

}  // namespace tracelane::ui
