#include "ui/inspector/inspection.h"

#include "core/view/display.h"
#include "core/view/event_table.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"

#include <QCoreApplication>

namespace tracelane::ui {
namespace {

constexpr std::size_t mostEventsListed = 8;
constexpr std::size_t mostRelativesListed = 200;
constexpr std::size_t mostRelativesOnTop = 10;
constexpr qsizetype longestValue = 2000;

QString hexOf(const Field& field, Bytes payload)
{
    const std::optional<std::int64_t> number =
        field.kind == Field::Kind::Integer ? field.integer(payload) : std::nullopt;
    if (!number)
        return {};
    const std::uint64_t mask = field.size >= 8 ? UINT64_MAX : (std::uint64_t{1} << (field.size * 8)) - 1;
    return "0x" + QString::number(static_cast<std::uint64_t>(*number) & mask, 16);
}

QString fieldText(const Field& field, Bytes payload)
{
    const Value value = fieldValue(field, payload);
    if (value.isNull())
        return QCoreApplication::translate("Inspector", "(not recorded)");
    QString exact = exactText(value).left(longestValue);
    if (!value.isInteger())
        return exact;
    const QString name = field.isDevice ? qString(display(value, Unit::KernelDevice))
                                        : plainText(field.symbols.nameOf(static_cast<std::uint64_t>(value.integer())));
    return name.isEmpty() ? exact : name + " (" + exact + ')';
}

class InspectionNodes {
    Q_DECLARE_TR_FUNCTIONS(Inspector)

public:
    InspectionNodes(const Session& session, const Inspection& inspection)
        : session_(session), inspection_(inspection), events_(*session.presentation()->document->events()),
          trace_(*events_.eventsOf)
    {
    }

    [[nodiscard]] std::vector<Node> ofEvent() const
    {
        const Item event = inspection_.item;
        std::vector<Node> nodes = fields(event, false);
        if (inspection_.owner)
            nodes.push_back({.cells = {tr("Part of %1").arg(itemTitle(inspection_.owner))}, .link = inspection_.owner});
        std::ranges::move(details(inspection_.details, event, true), std::back_inserter(nodes));
        addGroup(nodes, tr("Related"), relatives(), true);
        addGroup(nodes, tr("Call chain"), stack(), true);
        std::vector<Node> common = columns(event);
        std::ranges::move(fields(event, true), std::back_inserter(common));
        addGroup(nodes, tr("Common fields"), std::move(common), nodes.empty());
        return nodes;
    }

    [[nodiscard]] std::vector<Node> ofRow() const
    {
        std::vector<Node> nodes = details(inspection_.details, {}, true);
        // Decoded structures are long, and would push the row's own story out of sight.
        const auto isFlat = [](const Node& node) {
            return std::ranges::all_of(node.children, [](const Node& child) { return child.children.empty(); });
        };
        const auto nested = std::ranges::stable_partition(nodes, isFlat);
        const std::vector<Node> structures(nested.begin(), nested.end());
        nodes.erase(nested.begin(), nested.end());
        addGroup(nodes, tr("Values"), columns(inspection_.item), true);
        std::vector<Node> related;
        addGroup(related, tr("Related"), relatives(), true);
        const bool areFew = !related.empty() && related.front().children.size() <= mostRelativesOnTop;
        nodes.insert(areFew ? nodes.begin() : nodes.end(), related.begin(), related.end());
        nodes.insert(nodes.end(), structures.begin(), structures.end());
        for (const EventIndex index : inspection_.events) {
            const Item event{&events_, index};
            std::vector<Node> lines = fields(event, false);
            lines.insert(lines.begin(), {.cells = {placeText(session_, event)}, .link = event, .item = event});
            addGroup(nodes, itemTitle(event), std::move(lines), inspection_.events.size() <= 2);
            nodes.back().item = event;
        }
        if (inspection_.eventCount > inspection_.events.size())
            nodes.push_back(
                {.cells = {tr("and %1 more").arg(countText(inspection_.eventCount - inspection_.events.size()))}});
        return nodes;
    }

private:
    static void addGroup(std::vector<Node>& nodes, const QString& title, std::vector<Node> children, bool open)
    {
        if (!children.empty())
            nodes.push_back({.cells = {title}, .isHeading = true, .isOpen = open, .children = std::move(children)});
    }

    [[nodiscard]] std::vector<Node> fields(Item event, bool common) const
    {
        const Bytes payload = trace_.payload(event.row);
        std::vector<Node> nodes;
        for (const Field& field : trace_.type(event.row).format.fields) {
            if (field.isCommon() == common) {
                nodes.push_back({.cells = {plainText(field.name), fieldText(field, payload), hexOf(field, payload),
                                           plainText(field.cType)},
                                 .item = event,
                                 .column = fieldColumnName(field.name),
                                 .bytes = field.range(payload)});
            }
        }
        return nodes;
    }

    [[nodiscard]] std::vector<Node> columns(Item item) const
    {
        std::vector<Node> nodes;
        for (const Column& column : item.table->columns) {
            const QString text = markedCellText(session_, column, item.row);
            // The heading and the explanation have said these.
            const bool isSaid = inspection_.explanation &&
                                (column.name == "message" || column.name == "advice" || column.name == "title");
            if (!text.isEmpty() && !isSaid)
                nodes.push_back({.cells = {plainText(column.title), text},
                                 .help = (plainText(column.help) + '\n' + plainText(column.hint)).trimmed(),
                                 .item = item,
                                 .column = column.name});
        }
        return nodes;
    }

    [[nodiscard]] static std::vector<Node> details(const std::vector<Detail>& tree, Item event, bool isTop)
    {
        std::vector<Node> nodes;
        nodes.reserve(tree.size());
        for (const Detail& detail : tree) {
            nodes.push_back({.cells = QStringList{qString(detail.name)} +
                                      (detail.value.empty() ? QStringList() : QStringList{qString(detail.value)}),
                             .isHeading = isTop && !detail.children.empty(),
                             .isOpen = true,
                             .item = event,
                             .bytes = detail.bytes,
                             .children = details(detail.children, event, false)});
        }
        return nodes;
    }

    [[nodiscard]] std::vector<Node> relatives() const
    {
        std::vector<Node> nodes;
        const auto add = [&](Item item, bool inferred) {
            if (item == inspection_.item || std::ranges::count(nodes, item, &Node::link) > 0)
                return;
            const QString title = inferred ? tr("%1 (probably)").arg(itemTitle(item)) : itemTitle(item);
            QStringList parts{title, item.table->eventsOf ? QString() : itemSubject(item), placeText(session_, item)};
            parts.removeAll(QString());
            nodes.push_back({.cells = {parts.join(QStringLiteral(" · "))}, .link = item, .item = item});
        };
        for (const Link& link : session_.links()) {
            if (nodes.size() >= mostRelativesListed) {
                nodes.push_back(
                    {.cells = {tr("and more, of %1 in all").arg(countText(session_.links().size(), "link"))}});
                break;
            }
            add(link.from, link.inferred);
            add(link.to, link.inferred);
        }
        return nodes;
    }

    [[nodiscard]] std::vector<Node> stack() const
    {
        std::vector<Node> nodes;
        for (const StackFrame& frame : inspection_.stack) {
            const QString address = "0x" + QString::number(frame.address, 16);
            QString text = frame.symbol.empty()
                               ? address
                               : plainText(frame.symbol) + "+0x" + QString::number(frame.symbolOffset, 16);
            if (!frame.module.empty())
                text += "  " + plainText(frame.module);
            nodes.push_back({.cells = {text}, .help = address});
        }
        return nodes;
    }

    const Session& session_;
    const Inspection& inspection_;
    const Table& events_;
    const Trace& trace_;
};

}  // namespace

Inspection inspect(const Presentation& presentation, Item item, const Job& job)
{
    const Document& document = *presentation.document;
    Inspection result{.item = item};
    // On a preview, asking the analyses would run them.
    if (presentation.isComplete) {
        result.details = document.details(item, job);
        result.explanation = document.explain(item, job);
    }
    // A finding that nothing explains still has its own words.
    if (const Column* advice = item.table->declaredColumn("advice"); advice && !result.explanation)
        result.explanation = {.sentence = proseOf(item).toStdString(),
                              .advice = printable(advice->get(item.row).text())};
    if (item.table->eventsOf) {
        result.owner = presentation.isComplete ? document.owner(item.row, job) : Item();
        result.stack = document.trace().stack(item.row);
    } else if (item.table->events) {
        result.events = item.table->events(item.row);
        result.eventCount = result.events.size();
        result.events.resize(std::min(result.eventCount, mostEventsListed));
    }
    document.trace().checkUnchanged();
    return result;
}

std::vector<Node> inspectionNodes(const Session& session, const Inspection& inspection)
{
    const InspectionNodes nodes(session, inspection);
    return inspection.item.table->eventsOf ? nodes.ofEvent() : nodes.ofRow();
}

QString placeText(const Session& session, Item item)
{
    if (!item.table->span)
        return {};
    const TimeRange span = item.table->span(item.row);
    QStringList parts{session.timeText(span.start)};
    if (span.duration() > 0)
        parts << qString(displayDuration(static_cast<double>(span.duration())));
    if (const Trace* trace = item.table->eventsOf) {
        if (trace->cpu(item.row) != noCpu)
            parts << QStringLiteral("CPU %1").arg(trace->cpu(item.row));
        const Thread& thread = trace->thread(item.row);
        parts << (plainText(thread.name.value_or("")) + ' ' + QString::number(thread.tid)).trimmed();
    }
    return parts.join(QStringLiteral(" · "));
}

QString proseOf(Item item)
{
    if (const Trace* trace = item.table->eventsOf)
        return eventText(*trace, item.row);
    const Column* message = item.table->declaredColumn("message");
    return message ? plainText(message->get(item.row).text()) : itemSubject(item);
}

}  // namespace tracelane::ui
