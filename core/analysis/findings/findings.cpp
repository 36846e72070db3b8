#include "core/analysis/analysis.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/finding.h"
#include "core/base/text.h"

#include <algorithm>
#include <iterator>

namespace tracelane {
namespace {

constexpr std::string_view findingsTable = "findings";

void addLostData(std::vector<Finding>& findings, const Trace& trace)
{
    Finding finding{.kind = "lost_data", .rank = FindingRank::LostData, .title = "The recording is incomplete"};
    for (const Problem& problem : trace.problems()) {
        if (problem.kind != problem_kind::lostEvents && problem.kind != problem_kind::truncated)
            continue;
        finding.message += (finding.message.empty() ? "" : " ") + problem.message;
        if (problem.range)
            finding.range = problem.range->united(finding.range.value_or(*problem.range));
    }
    const bool isCounted = std::ranges::all_of(trace.losses(), [](const Loss& loss) { return loss.count.has_value(); });
    const bool isOnlyCut = isCounted && trace.lostCount() == 0;
    finding.figure = isOnlyCut ? "cut short" : isCounted ? displayCount(trace.lostCount()) + " lost" : "records lost";
    finding.advice =
        isOnlyCut ? "Let the recorder finish, and copy the whole file." : "Record with larger buffers or fewer events.";
    if (!finding.message.empty())
        findings.push_back(std::move(finding));
}

std::string_view severityOf(const Finding& finding)
{
    return finding.rank == FindingRank::Failure ? "error" : finding.rank == FindingRank::Note ? "note" : "warning";
}

Value textOrNull(const std::string& text)
{
    return text.empty() ? Value() : Value(Bytes(text));
}

struct Findings {
    [[nodiscard]] static Findings compute(Context& context)
    {
        Findings found;
        addLostData(found.ranked, context.trace);
        for (const auto& add : offers().findings)
            add(context, found.ranked);
        std::ranges::stable_sort(found.ranked, {}, [](const Finding& of) { return std::pair(of.rank, -of.hurt); });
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
    addColumn(rows, "latency_ns", "Latency", Unit::Duration, &Finding::latency)
        .help("How long the worst case took")
        .hidden();
    addColumn(rows, "severity", "Severity", Unit::Text, severityOf).help("error, warning or note");
    addColumn(rows, "title", "Title", Unit::Text, [](const Finding& of) { return textOrNull(of.title); }).hidden();
    addColumn(rows, "figure", "Figure", Unit::Text, [](const Finding& of) { return textOrNull(of.figure); })
        .help("The number that matters most")
        .hidden();
    addColumn(rows, "advice", "Advice", Unit::Text, [](const Finding& of) { return textOrNull(of.advice); }).hidden();
    addColumn(rows, "count", "Count", Unit::Count, &Finding::count).help("How many times this happened");
    rows.table.rowNoun = "finding";
    rows.table.span =
        rows.perRow([whole = context.trace.range()](const Finding& of) { return of.range.value_or(whole); });
    rows.table.events = rows.perRow([](const Finding& of) {
        return of.subject && of.subject.table->events ? of.subject.table->events(of.subject.row)
                                                      : std::vector<EventIndex>();
    });
    return std::move(rows.table);
}

// Losses are drawn where they happened, and their finding may span the whole trace.
MarkSet makeFindingMarks(Context& context)
{
    MarkSet set{.noun = "finding", .color = palette::alarm};
    const std::vector<Finding>& found = context.get<Findings>().ranked;
    for (Row row = 0; row < found.size(); ++row) {
        if (found[row].subject && found[row].range)
            set.marks.push_back({*found[row].range, found[row].message, {context.table(findingsTable).get(), row}});
    }
    std::ranges::stable_sort(set.marks, {}, [](const Mark& mark) { return mark.range.start; });
    return set;
}

// Null for an item that is no finding.
Item subjectOfFinding(Context& context, Item item)
{
    return item.table->name == findingsTable ? context.get<Findings>().ranked[item.row].subject : Item();
}

template <typename Answer>
std::vector<Answer> askAboutSubject(const std::vector<std::function<std::vector<Answer>(Context&, Item)>>& offered,
                                    Context& context, Item item)
{
    std::vector<Answer> answers;
    if (const Item subject = subjectOfFinding(context, item)) {
        for (const auto& ask : offered)
            std::ranges::move(ask(context, subject), std::back_inserter(answers));
    }
    return answers;
}

std::optional<Explanation> explainFinding(Context& context, Item item)
{
    if (const Item subject = subjectOfFinding(context, item)) {
        for (const auto& explain : offers().explanations) {
            if (auto explanation = explain(context, subject))
                return explanation;
        }
    }
    return std::nullopt;
}

}  // namespace

void findings(Offers& offered)
{
    offered.tables.push_back(
        {.name = std::string(findingsTable),
         .title = "Findings",
         .help = "What deserves a look: failures, stalls, lost data and latency outliers, worst first",
         .whyEmpty = "No failure, stall, lost record or latency outlier was found.",
         .make = makeFindingTable});
    offered.marks.emplace_back(makeFindingMarks);
    offered.details.emplace_back(
        [](Context& context, Item item) { return askAboutSubject(offers().details, context, item); });
    offered.links.emplace_back(
        [](Context& context, Item item) { return askAboutSubject(offers().links, context, item); });
    offered.explanations.emplace_back(explainFinding);
}

}  // namespace tracelane
