#include "ui/export/export_plan.h"

#include "core/export/chrome_trace.h"
#include "core/view/indexed_lane.h"
#include "ui/tables/arrangement.h"

namespace tracelane::ui {
namespace {

struct LaneChoice {
    PresentationPtr presentation;
    Selection selection;
    std::map<const Table*, std::optional<RowSet>> matches;

    [[nodiscard]] bool has(const Lane& lane) const
    {
        return selection.areas.empty() || std::ranges::any_of(selection.areas, [&](const Selection::Area& area) {
                   return area.laneIds.empty() || std::ranges::count(area.laneIds, lane.id) > 0;
               });
    }

    [[nodiscard]] TimeRange range(const Job& job) const
    {
        if (selection.empty())
            return TimeRange::all();
        std::optional<TimeRange> all;
        const auto add = [&](TimeRange more) { all = all.value_or(more).united(more); };
        for (const Selection::Area& area : selection.areas)
            add(area.range);
        selection.rows.forEach([&](Row row) {
            job.checkStop();
            add(selection.table->span(row));
        });
        return *all;
    }

    [[nodiscard]] std::vector<LaneExport> lanes(const Job& job) const
    {
        std::vector<LaneExport> chosen;
        std::map<const Table*, std::optional<RowSet>> kept = matches;
        for (auto& [table, rows] : kept) {
            if (!selection.empty())
                rows =
                    selectedRows(*presentation, selection, *table, job) & rows.value_or(RowSet::all(table->rowCount));
        }
        for (const IndexedLanePtr& indexed : presentation->lanes) {
            const Lane& lane = indexed->lane();
            if (has(lane))
                chosen.push_back({&lane, indexed->isFilterable() ? kept[lane.table.get()] : std::nullopt});
        }
        return chosen;
    }
};

Selection selectionOf(const Session& session, ExportScope scope)
{
    if (const Mark* mark = scope.inMark ? currentMark(session) : nullptr)
        return {.areas = {{.range = mark->range}}};
    if (scope.inView)
        return {.areas = {{.range = session.view()}}};
    return scope.selected ? session.selection() : Selection();
}

}  // namespace

const Mark* currentMark(const Session& session)
{
    for (const MarkSet& set : session.presentation()->marks) {
        const auto found = std::ranges::find(set.marks, session.current(), &Mark::item);
        if (set.isPrimary && session.current() && found != set.marks.end() && found->range.overlaps(session.view()))
            return &*found;
    }
    return nullptr;
}

void writeRows(const RowList& list, ExportOptions options, Output& output, const Job& job)
{
    if (list.order)
        options.order = list.order->rows;
    exportRows(*list.table, list.rows, options, output, job);
    list.presentation->document->trace().checkUnchanged();
}

ExportPlan planRows(const Session& session, const std::string& tableName, ExportScope scope,
                    const std::optional<TableLayout>& layout)
{
    const RowRequest request(session, tableName, selectionOf(session, scope),
                             scope.filtered ? RowRequest::Filtered::Yes : RowRequest::Filtered::No);
    const TableLayout arrangement = layout.value_or(TableLayout());
    return {.presentation = session.presentation(),
            .count = [request, unsorted = TableLayout{.columns = arrangement.columns, .groupBy = arrangement.groupBy}](
                         const Job& job) { return arrangeRows(request, unsorted, job).list.size(); },
            .write =
                [request, arrangement, asShown = layout.has_value()](ExportOptions options, Output& output,
                                                                     const Job& job) {
                    const Arranged arranged = arrangeRows(request, arrangement, job);
                    if (asShown)
                        options.columns =
                            shownColumns(*arranged.list.table, arranged.groupKey ? TableLayout() : arrangement);
                    writeRows(arranged.list, std::move(options), output, job);
                    return arranged.list.size();
                },
            .noun = arrangement.groupBy.empty() ? request.wholeTable()->rowNoun : "group"};
}

ExportPlan planLanes(const Session& session, ExportScope scope)
{
    LaneChoice choice{session.presentation(), selectionOf(session, scope)};
    for (const IndexedLanePtr& indexed : choice.presentation->lanes) {
        if (const Table* table = indexed->lane().table.get(); table && indexed->isFilterable())
            choice.matches[table] = scope.filtered ? session.matches(*table) : std::nullopt;
    }
    return {.presentation = choice.presentation,
            .count = [choice](const Job& job) { return choice.lanes(job).size(); },
            .write =
                [choice](const ExportOptions& /*options*/, Output& output, const Job& job) {
                    const std::vector<LaneExport> lanes = choice.lanes(job);
                    exportChromeTrace(lanes, choice.range(job), output, job);
                    choice.presentation->document->trace().checkUnchanged();
                    return lanes.size();
                },
            .noun = "lane"};
}

}  // namespace tracelane::ui
