#include "ui/panels/statistics_nodes.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"

#include <QObject>

namespace tracelane::ui {
namespace {

Node figure(const QString& name, const Value& value, Unit unit, const QString& help = {})
{
    return {.cells = {name, qString(display(value, unit))}, .help = help};
}

std::vector<Node> operationFigures(const OperationStatistics& statistics)
{
    const QString perActive =
        QObject::tr("Counted over the active time only, so pauses between bursts do not lower it");
    std::vector<Node> nodes;
    if (statistics.perSecond)
        nodes.push_back(figure(QObject::tr("IOPS"), statistics.perSecond, Unit::PerSecond, perActive));
    if (statistics.bytes > 0 && statistics.bytesPerSecond)
        nodes.push_back(figure(QObject::tr("Throughput"), statistics.bytesPerSecond, Unit::BytesPerSecond, perActive));
    if (statistics.bytes > 0)
        nodes.push_back(figure(QObject::tr("Transferred"), statistics.bytes, Unit::Size));
    if (statistics.activeNs > 0)
        nodes.push_back(figure(QObject::tr("Active time"), statistics.activeNs, Unit::Duration,
                               QObject::tr("The time measured, without the idle gaps between bursts")));
    const Distribution& latency = statistics.latency;
    if (latency.count < statistics.count)
        nodes.push_back(
            figure(QObject::tr("Unpaired"), statistics.count - latency.count, Unit::Count,
                   QObject::tr("Their start or their end is not in the recording, so their latency is unknown")));
    if (latency.count == 0)
        return nodes;
    const std::initializer_list<std::pair<const char*, Value>> measures = {
        {"min", latency.min}, {"mean", latency.mean},  {"p50", latency.p50}, {"p90", latency.p90},
        {"p99", latency.p99}, {"p99.9", latency.p999}, {"max", latency.max}};
    for (const auto& [name, value] : measures)
        nodes.push_back(figure(QObject::tr("Latency %1").arg(name), value, Unit::Duration));
    return nodes;
}

Node operationNode(const RowList& list, const PickedTime& picked, bool open, const Job& job)
{
    const std::vector<OperationStatistics> all = operationStatistics(*list.table, list.rows, picked, job);
    const TableSpec* spec = Document::findSpec(list.table->name);
    Node node{.cells = {plainText(spec ? spec->title : list.table->title), countText(list.size())},
              .isHeading = true,
              .isOpen = open,
              .children = operationFigures(all.at(0))};
    for (const OperationStatistics& category : std::span(all).subspan(1))
        node.children.push_back(
            {.cells = {plainText(category.label), countText(category.count)}, .children = operationFigures(category)});
    return node;
}

template <typename Key, typename Name>
Node countsNode(const QString& title, const std::vector<std::pair<Key, std::uint64_t>>& counts, std::uint64_t total,
                Name nameOf)
{
    constexpr std::size_t mostListed = 50;
    Node node{.cells = {title, countText(total)}, .isHeading = true, .isOpen = true};
    for (const auto& [key, count] : std::span(counts).first(std::min(counts.size(), mostListed))) {
        node.children.push_back({.cells = {nameOf(key), countText(count)}});
        total -= count;
    }
    if (counts.size() > mostListed)
        node.children.push_back(
            {.cells = {QObject::tr("%1 others").arg(countText(counts.size() - mostListed)), countText(total)}});
    return node;
}

void addEventNodes(Measurement& result, const Trace& trace, const RowSet& rows, const Job& job)
{
    const EventStatistics statistics = eventStatistics(trace, rows, job);
    result.eventRange = statistics.range;
    result.nodes.push_back(countsNode(QObject::tr("Events by type"), statistics.byType, statistics.count,
                                      [&](TypeId type) { return plainText(trace.types()[type].name); }));
    result.nodes.push_back(
        countsNode(QObject::tr("Events by thread"), statistics.byThread, statistics.count, [&](ThreadId id) {
            const Thread& thread = trace.threads()[id];
            return (plainText(thread.name.value_or("")) + ' ' + QString::number(thread.tid)).trimmed();
        }));
}

}  // namespace

Measurement measure(const std::vector<RowRequest>& requests, const Job& job)
{
    Measurement result;
    for (const RowRequest& request : requests) {
        const RowList list = request.resolve(job);
        if (list.size() == 0)
            continue;
        if (list.table->eventsOf)
            addEventNodes(result, *list.table->eventsOf, list.rows, job);
        else
            result.nodes.push_back(operationNode(list, request.pickedTime(), result.nodes.empty(), job));
        list.presentation->document->trace().checkUnchanged();
    }
    return result;
}

}  // namespace tracelane::ui
