#include "ui/window/stages.h"

#include "core/document/lane_order.h"
#include "core/view/indexed_lane.h"

#include <algorithm>
#include <iterator>

namespace tracelane::ui {
namespace {

bool isListed(std::string_view tableName)
{
    const TableSpec* spec = Document::findSpec(tableName);
    return spec && spec->listed;
}

void addTables(Presentation& presentation, const std::vector<std::string>& names, const Job& job)
{
    std::vector<TablePtr> tables(names.size());
    parallelFor(names.size(), job, [&](std::size_t at) {
        job.report("Analysing", static_cast<double>(at) / static_cast<double>(names.size()));
        tables[at] = presentation.document->table(names[at], job);
    });
    for (const TablePtr& table : tables)
        presentation.tables.emplace(table->name, table);
    presentation.problems = presentation.document->problems();
    presentation.document->trace().checkUnchanged();
}

}  // namespace

PresentationPtr presentScreen(const DocumentPtr& document, std::vector<std::string> tables, const Job& job)
{
    std::vector<Lane> lanes;
    PresentationPtr ofEvents;
    std::vector<Task> processes;
    std::vector<std::function<void()>> steps{[&] { lanes = document->lanes(job); },
                                             [&] { ofEvents = presentPreview(document, job); },
                                             [&] { processes = listProcesses(document->trace(), job); }};
    // Much of the lanes' work is one step after another, which leaves a core for these.
    for (const std::string& name : tables)
        steps.emplace_back([&] { static_cast<void>(document->table(name, job)); });
    job.report("Analysing", 0);
    parallelFor(steps.size(), job, [&](std::size_t at) { steps.at(at)(); });

    auto presentation = std::make_shared<Presentation>(*ofEvents);
    presentation->processes = std::move(processes);
    std::ranges::transform(std::exchange(presentation->lanes, {}), std::inserter(lanes, lanes.begin()),
                           &IndexedLane::lane);
    arrangeLanes(lanes);
    for (Lane& lane : lanes) {
        if (lane.table && isListed(lane.table->name))
            tables.push_back(lane.table->name);
        presentation->lanes.push_back(indexLane(*document, std::move(lane)));
    }
    addTables(*presentation, tables, job);
    return presentation;
}

std::vector<std::string> tablesInFront(const ViewState& state)
{
    if (state.currentTable.empty() || state.currentTable == "cards")
        return {"phases", "io-by-file", "io-by-process"};
    return isListed(state.currentTable) ? std::vector{state.currentTable} : std::vector<std::string>();
}

PresentationPtr withEverything(const Presentation& shown, const Job& job)
{
    std::vector<std::string> names;
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed)
            names.push_back(spec.name);
    }
    auto presentation = std::make_shared<Presentation>(shown);
    std::vector<Lane> late;
    parallelFor(2, job, [&](std::size_t part) {
        if (part == 0)
            late = shown.document->lateLanes(job);
        else
            addTables(*presentation, names, job);
    });
    auto place =
        std::ranges::find_if(presentation->lanes, [](const IndexedLanePtr& lane) { return !lane->lane().cpu; });
    for (Lane& lane : late)
        place = presentation->lanes.insert(place, indexLane(*shown.document, std::move(lane))) + 1;
    presentation->marks = shown.document->marks(job);
    presentation->problems = shown.document->problems();
    presentation->isComplete = true;
    return presentation;
}

}  // namespace tracelane::ui
