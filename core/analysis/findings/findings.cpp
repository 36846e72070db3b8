#include "core/analysis/common/columns.h"
#include "core/analysis/findings/finding.h"
#include "core/analysis/follow/families.h"
#include "core/analysis/follow/request_links.h"
#include "core/analysis/ufs/scsi.h"
#include "core/analysis/ufs/standard_names.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::string_view findingsTable = "findings";

// Failures that are alike make one finding, placed at the first.
class Failures {
public:
    void add(Item item, const std::string& what, const std::string& how)
    {
        ++alike_.try_emplace({what, how}, Alike{item}).first->second.count;
    }

    void report(std::vector<Finding>& findings, std::string_view kind) const
    {
        constexpr std::size_t mostListed = 10;
        std::vector<std::pair<Key, Alike>> ranked(alike_.begin(), alike_.end());
        std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.count; });
        for (std::size_t at = 0; at < std::min(ranked.size(), mostListed); ++at) {
            const auto& [key, alike] = ranked[at];
            const std::string times = alike.count == 1 ? "" : fmt::format(" {} times", displayCount(alike.count));
            findings.push_back({kind, alike.first.table->span(alike.first.row),
                                fmt::format("{} failed{}{}.{}", key.first, times, key.second,
                                            alike.count == 1 ? "" : " This is the first."),
                                alike.first});
        }
        if (ranked.size() > mostListed)
            findings.push_back({.kind = "more_findings",
                                .message = fmt::format("Left out: {} of failure.",
                                                       counted(ranked.size() - mostListed, "rarer kind"))});
    }

private:
    using Key = std::pair<std::string, std::string>;
    struct Alike {
        Item first;
        std::uint64_t count = 0;
    };

    std::map<Key, Alike> alike_;
};

void addFailedCommands(std::vector<Finding>& findings, Context& context)
{
    Failures failures;
    const IoLog& commands = context.get<UfsCommands>().log;
    const Table* commandTable = context.table(UfsCommands::tableName).get();
    for (Row row = 0; row < commands.rows.size(); ++row) {
        if (const Io& io = commands.rows[row]; io.failed) {
            failures.add({commandTable, row}, commands.categories[io.category].label,
                         io.status == 0 ? " with a target failure"
                                        : " with status " + ufs_names::nameOrHex(scsi::statuses(), io.status));
        }
    }

    // Passed-through commands fail as a matter of course, when a program probes for what a device supports.
    const auto& requests = context.get<BlockRequests>();
    const Table* requestTable = context.table(BlockRequests::tableName).get();
    const RequestLinks links(context);
    for (Row row = 0; row < requests.log.rows.size(); ++row) {
        const Io& io = requests.log.rows[row];
        if (!io.failed || io.kind == IoKind::Other ||
            std::ranges::any_of(links.commandsOf(row), [&](Row command) { return commands.rows[command].failed; }))
            continue;
        const auto error =
            io.end == noEvent ? 0 : requests.completions.errorOf(context.trace.payload(io.end)).value_or(0);
        failures.add({requestTable, row},
                     fmt::format("A {} request on {}", nameOf(io.kind), deviceText(requests.devs[io.unit])),
                     error == 0 ? "" : fmt::format(" with error {}", error));
    }
    failures.report(findings, "failed_command");
}

template <typename Activities>
void addFailedActivities(Failures& failures, Context& context)
{
    const auto& activities = context.get<Activities>();
    const Table* table = context.table(Activities::tableName).get();
    for (Row row = 0; row < activities.rows.size(); ++row) {
        if (activities.rows[row].failed)
            failures.add({table, row},
                         fmt::format("The UFS driver's \"{}\"", activities.names[activities.rows[row].name].label), "");
    }
}

void addLostData(std::vector<Finding>& findings, const Trace& trace)
{
    Finding finding{.kind = "lost_data"};
    for (const Problem& problem : trace.problems()) {
        if (problem.kind != problem_kind::lostEvents && problem.kind != problem_kind::truncated)
            continue;
        finding.message += (finding.message.empty() ? "" : " ") + problem.message;
        if (problem.range)
            finding.range = problem.range->united(finding.range.value_or(*problem.range));
    }
    if (!finding.message.empty())
        findings.push_back(std::move(finding));
}

// A disk on a UFS host is judged by its commands alone.
std::vector<WatchedIo> watchedIo(Context& context)
{
    const IoRuns& commands = context.get<UfsRuns>();
    const IoRuns& requests = context.get<BlockRuns>();
    std::vector<WatchedIo> logs{
        {&commands, context.table(UfsCommands::tableName).get(), std::vector<bool>(commands.byDevice().size(), true)},
        {&requests, context.table(BlockRequests::tableName).get()}};
    for (std::size_t disk = 0; disk < requests.byDevice().size(); ++disk)
        logs.back().isWatched.push_back(!RequestLinks(context).isOnUfs(static_cast<std::uint16_t>(disk)));
    return logs;
}

struct Findings {
    [[nodiscard]] static Findings compute(Context& context)
    {
        Findings found;
        addFailedCommands(found.ranked, context);
        addLostData(found.ranked, context.trace);
        addLatencyOutliers(found.ranked, context, watchedIo(context));

        Failures failures;
        addFailedActivities<UfsPower>(failures, context);
        addFailedActivities<UfsManagement>(failures, context);
        failures.report(found.ranked, "driver_error");
        return found;
    }

    std::vector<Finding> ranked;
};

Table makeFindingTable(Context& context)
{
    RecordTable<Finding> rows(context.get<Findings>().ranked);
    addColumn(rows, "kind", "Kind", Unit::Text, &Finding::kind);
    addColumn(rows, "start_ns", "Start", Unit::Time,
              [](const Finding& of) { return of.range ? Value(of.range->start) : Value(); });
    addColumn(rows, "end_ns", "End", Unit::Time, [](const Finding& of) {
        return of.range ? Value(of.range->end) : Value();
    }).hidden();
    addColumn(rows, "message", "Finding", Unit::Text, [](const Finding& of) { return Bytes(of.message); });
    addColumn(rows, "latency_ns", "Latency", Unit::Duration, &Finding::latency).help("An outlier's").hidden();
    rows.table.rowNoun = "finding";
    rows.table.span =
        rows.perRow([whole = context.trace.range()](const Finding& of) { return of.range.value_or(whole); });
    rows.table.events = rows.perRow([](const Finding& of) {
        return of.subject ? of.subject.table->events(of.subject.row) : std::vector<EventIndex>();
    });
    return std::move(rows.table);
}

// Losses are drawn where they happened, and their finding may span the whole trace.
MarkSet makeFindingMarks(Context& context)
{
    MarkSet set{.noun = "finding", .color = palette::alarm};
    const std::vector<Finding>& found = context.get<Findings>().ranked;
    for (Row row = 0; row < found.size(); ++row) {
        if (found[row].subject)
            set.marks.push_back({*found[row].range, found[row].message, {context.table(findingsTable).get(), row}});
    }
    std::ranges::stable_sort(set.marks, {}, [](const Mark& mark) { return mark.range.start; });
    return set;
}

// Answers about a finding as about the command that it is about.
template <typename Answer>
auto aboutSubject(Answer answer)
{
    return [answer](Context& context, Item item) -> decltype(answer(context, item)) {
        const Item subject =
            item.table->name == findingsTable ? context.get<Findings>().ranked[item.row].subject : Item();
        if (!subject)
            return {};
        return answer(context, subject);
    };
}

}  // namespace

void findings(Offers& offered)
{
    offered.tables.push_back(
        {.name = std::string(findingsTable),
         .title = "Findings",
         .help = "What deserves a look: failed commands, lost data and latency outliers, worst first",
         .whyEmpty = "No failed command, lost record or latency outlier was found.",
         .make = makeFindingTable});
    offered.marks.emplace_back(makeFindingMarks);
    offered.details.emplace_back(aboutSubject(explainIoTime));
    offered.links.emplace_back(aboutSubject(findIoFamily));
}

}  // namespace tracelane
