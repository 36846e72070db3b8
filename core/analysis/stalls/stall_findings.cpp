#include "core/analysis/common/columns.h"
#include "core/analysis/stalls/stall_wording.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

std::string stallTime(TimeNs time)
{
    return displayDuration(static_cast<double>(time));
}

Finding findingOfGroup(Context& context, const StallGroup& group)
{
    const Stall& worst = context.get<Stalls>().rows[group.worst];
    const auto& words = context.get<StallWording>();
    std::string message = words.sentence(worst);
    if (group.count > 1)
        message += fmt::format(" This is the longest of {} such stalls, which took {} in all.",
                               displayCount(group.count), stallTime(group.total));
    const std::string victim = group.processName ? std::string(*group.processName) : describeThread(*worst.thread);
    const bool isExplained = worst.blame.cause != StallCause::Unknown;
    return {.kind = "stall",
            .range = worst.range,
            .message = std::move(message),
            .subject = {context.table(Stalls::tableName).get(), group.worst},
            .latency = worst.range.duration(),
            .rank = isExplained ? FindingRank::Stall : FindingRank::UnexplainedStall,
            .hurt = group.total,
            .count = group.count,
            .title = isExplained ? fmt::format("{} stalled: {}", printable(victim), titleOf(worst.blame))
                                 : fmt::format("{} stalled, cause unknown", printable(victim)),
            .figure = stallTime(worst.range.duration()),
            .advice = std::string(words.advice(worst))};
}

// Phones have many of these, mostly in display and sensor drivers, and they must not bury what is known.
Finding findingOfUnexplainedSleeps(Context& context, std::span<const StallGroup> groups)
{
    const std::vector<Stall>& stalls = context.get<Stalls>().rows;
    StallGroup all = groups.front();
    for (const StallGroup& group : groups.subspan(1)) {
        all.count += group.count;
        all.total += group.total;
        if (stalls[group.worst].range.duration() > stalls[all.worst].range.duration())
            all.worst = group.worst;
    }
    Finding finding = findingOfGroup(context, all);
    finding.kind = "unexplained_sleep";
    finding.rank = FindingRank::Note;
    finding.title = "Waits with no known link to storage";
    return finding;
}

}  // namespace

std::vector<Finding> findingsOfStalls(Context& context, const RowSet& picked)
{
    const auto& stalls = context.get<Stalls>();
    std::vector<Row> unexplained;
    picked.forEach([&](Row row) {
        if (!stalls.rows[row].isAboutFiles && stalls.rows[row].blame.cause == StallCause::Unknown)
            unexplained.push_back(row);
    });
    const RowSet sleeps = RowSet::of(unexplained);

    std::vector<Finding> findings;
    for (const StallGroup& group : groupStalls(stalls, picked - sleeps)) {
        if (group.count > 0)
            findings.push_back(findingOfGroup(context, group));
    }
    std::ranges::stable_sort(findings, {}, &Finding::rank);
    if (!sleeps.empty())
        findings.push_back(findingOfUnexplainedSleeps(context, groupStalls(stalls, sleeps)));
    return findings;
}

// Its columns have names that no filter on stalls would use, so that the whole filter picks the stalls.
Table tabulateStallFindings(Context& context, const RowSet& picked)
{
    const std::vector<Stall>& stalls = context.get<Stalls>().rows;
    RecordTable<Finding> rows(findingsOfStalls(context, picked));
    addColumn(rows, "kind", "Kind", Unit::Text, &Finding::kind);
    addColumn(rows, "title", "Title", Unit::Text, &Finding::title);
    addColumn(rows, "finding", "Finding", Unit::Text, &Finding::message);
    addColumn(rows, "advice", "Advice", Unit::Text, &Finding::advice);
    addColumn(rows, "topic", "Topic", Unit::Text,
              [&stalls](const Finding& of) { return titleOf(stalls[of.subject.row].blame); });
    addColumn(rows, "count", "Stalls", Unit::Count, &Finding::count);
    addColumn(rows, "total_ns", "Total", Unit::Duration, &Finding::hurt);
    addColumn(rows, "worst_start_ns", "Worst", Unit::Time, [](const Finding& of) { return of.range->start; });
    return std::move(rows.table);
}

}  // namespace tracelane
