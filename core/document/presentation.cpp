#include "core/document/presentation.h"

#include "core/document/lane_order.h"
#include "core/view/indexed_lane.h"
#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// Leaves out up to one event in a hundred at each end, if a gap a hundred times as long as the rest sets them apart.
TimeRange mainRangeOf(const Trace& trace)
{
    constexpr TimeNs farFactor = 100;
    constexpr TimeNs leastFarGap = 10'000'000'000;
    const std::span<const TimeNs> times = trace.times();
    if (times.size() < 4)
        return trace.range();
    const std::size_t strays = std::clamp<std::size_t>(times.size() / 100, 1, 1000);
    std::size_t first = strays;
    std::size_t last = times.size() - 1 - strays;
    const TimeNs core = times[last] - times[first];
    const auto isNear = [core](TimeNs gap) { return gap < leastFarGap || gap / farFactor <= core; };
    while (first > 0 && isNear(times[first] - times[first - 1]))
        --first;
    while (last + 1 < times.size() && isNear(times[last + 1] - times[last]))
        ++last;
    return {times[first], times[last]};
}

std::shared_ptr<Presentation> beginPresentation(DocumentPtr document)
{
    auto presentation = std::make_shared<Presentation>();
    presentation->mainRange = mainRangeOf(document->trace());
    presentation->tables.emplace("events", document->events());
    presentation->document = std::move(document);
    return presentation;
}

void finishPresentation(Presentation& presentation, std::vector<Lane> lanes)
{
    for (Lane& lane : lanes)
        presentation.lanes.push_back(indexLane(*presentation.document, std::move(lane)));
    presentation.problems = presentation.document->problems();
    presentation.document->trace().checkUnchanged();
}

}  // namespace

bool isMadeByUser(const Table& table)
{
    return !table.eventsOf && !Document::findSpec(table.name);
}

IndexedLanePtr indexLane(const Document& document, Lane lane)
{
    const auto& [burstGap, rules, stallMin] = document.options();
    std::string name = fmt::format("lane {}\n{}\n{}\n{} {} ", lane.id, lane.group, lane.title, burstGap, stallMin);
    for (const RuleSource& rule : rules)
        name += fmt::format("{:x} ", std::hash<std::string>()(rule.name + '\n' + rule.text));
    return std::make_shared<const IndexedLane>(std::move(lane), document.trace().cache(), std::move(name));
}

PresentationPtr present(DocumentPtr document, const Job& job)
{
    const std::shared_ptr<Presentation> presentation = beginPresentation(std::move(document));
    const Document& source = *presentation->document;
    const std::vector<TableSpec>& specs = Document::tableSpecs();
    std::vector<Lane> lanes;
    std::vector<Lane> analysed;
    std::vector<Lane> late;
    std::vector<TablePtr> tables(specs.size());

    std::vector<std::function<void()>> steps{
        [&] { analysed = source.lanes(job); },
        [&] { late = source.lateLanes(job); },
        [&] { lanes = makeCpuLanes(source.events(), job); },
        [&] { presentation->processes = listProcesses(source.trace(), job); },
    };
    for (std::size_t at = 0; at < specs.size(); ++at) {
        if (specs[at].listed)
            steps.emplace_back([&, at] { tables[at] = source.table(specs[at].name, job); });
    }
    steps.emplace_back([&] { presentation->marks = source.marks(job); });
    parallelFor(steps.size(), job, [&](std::size_t at) {
        job.report("Analysing", static_cast<double>(at) / static_cast<double>(steps.size()));
        steps[at]();
    });

    for (std::size_t at = 0; at < specs.size(); ++at) {
        if (tables[at])
            presentation->tables.emplace(specs[at].name, tables[at]);
    }
    std::ranges::move(late, std::back_inserter(lanes));
    std::ranges::move(analysed, std::back_inserter(lanes));
    arrangeLanes(lanes);
    finishPresentation(*presentation, std::move(lanes));
    presentation->isComplete = true;
    return presentation;
}

PresentationPtr presentPreview(DocumentPtr document, const Job& job)
{
    const std::shared_ptr<Presentation> presentation = beginPresentation(std::move(document));
    const Job quiet{.stop = job.stop};
    finishPresentation(*presentation, makeCpuLanes(presentation->document->events(), quiet));
    return presentation;
}

}  // namespace tracelane
