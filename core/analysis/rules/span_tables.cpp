#include "core/analysis/rules/span_tables.h"

#include "core/base/text.h"
#include "core/query/statistics.h"

#include <algorithm>

namespace tracelane {
namespace {

// Tells whether records were lost at some time in a range.
class LossLookup {
public:
    explicit LossLookup(const Trace& trace)
    {
        for (const Loss& loss : trace.losses()) {
            if (gaps_.empty() || gaps_.back().end < loss.range.start)
                gaps_.push_back(loss.range);
            gaps_.back() = gaps_.back().united(loss.range);
        }
    }

    [[nodiscard]] bool overlaps(TimeRange range) const
    {
        const auto gap = std::ranges::upper_bound(gaps_, range.start, {}, &TimeRange::end);
        return gap != gaps_.end() && gap->start < range.end;
    }

private:
    std::vector<TimeRange> gaps_;
};

struct SpanSummaryRow {
    std::string rule;
    std::string name;
    std::uint64_t nested = 0;
    std::optional<TimeNs> total = 0;  // None if it overflows.
    Distribution duration;
};

std::vector<SpanSummaryRow> summaryRowsOf(const RuleSpans& found, const RowSet& rows, const Job& job)
{
    std::vector<SpanSummaryRow> summary;
    std::vector<std::vector<std::int64_t>> durations;
    std::vector<std::unordered_map<std::string, std::size_t>> places(found.rules.size());
    std::string label;
    rows.forEach([&](Row row) {
        if (row % 4096 == 0)
            job.checkStop();
        const RuleSpan& span = found.spans[row];
        found.labels[span.rule].read(span.begin, label);
        const auto [place, isNew] = places[span.rule].try_emplace(label, summary.size());
        if (isNew) {
            summary.push_back({.rule = found.rules[span.rule].name, .name = found.name(row)});
            durations.emplace_back();
        }
        SpanSummaryRow& sums = summary[place->second];
        const TimeNs duration = found.range(row).duration();
        durations[place->second].push_back(duration);
        sums.nested += span.depth > 0 ? 1 : 0;
        if (sums.total && __builtin_add_overflow(*sums.total, duration, &*sums.total))
            sums.total.reset();
    });
    for (std::size_t at = 0; at < summary.size(); ++at)
        summary[at].duration = distributionOf(durations[at]);
    std::ranges::sort(summary, {}, [](const SpanSummaryRow& row) { return std::tie(row.rule, row.name); });
    return summary;
}

}  // namespace

std::string RuleSpans::name(Row row) const
{
    const RuleSpan& span = spans[row];
    std::string label = labels[span.rule].text(span.begin);
    return label.empty() ? rules[span.rule].name : label;
}

RuleSpansPtr findRuleSpans(const TablePtr& events, std::span<const ActiveRule> rules, Problems& problems,
                           const Job& job)
{
    auto found = std::make_shared<RuleSpans>();
    found->events = events;
    for (const ActiveRule& rule : rules) {
        if (rule.kind != RuleKind::Span)
            continue;
        BigVector<RuleSpan> spans = pairSpans(*events, rule, problems, job);
        if (spans.empty())
            continue;
        for (RuleSpan& span : spans)
            span.rule = static_cast<std::uint32_t>(found->rules.size());
        found->rules.push_back(rule);
        found->labels.emplace_back(*events, rule.label);

        BigVector<RuleSpan> merged;
        merged.reserve(found->spans.size() + spans.size());
        std::ranges::merge(found->spans, spans, std::back_inserter(merged), {}, &RuleSpan::begin, &RuleSpan::begin);
        found->spans = std::move(merged);
    }
    return found;
}

Table makeSpanTable(const RuleSpansPtr& found)
{
    Table table{.name = "spans", .title = "Spans", .rowNoun = "span", .rowCount = found->spans.size()};
    const auto add = [&](std::string name, std::string title, Unit unit, auto get, std::string help = {}) {
        table.columns.push_back({std::move(name), std::move(title), unit, std::move(get), std::move(help)});
    };
    add("rule", "Rule", Unit::Text,
        [found](Row row) { return std::string_view(found->rules[found->spans[row].rule].name); });
    add("name", "Name", Unit::Text, [found](Row row) { return found->name(row); });
    add("start_ns", "Start", Unit::Time, [found](Row row) { return found->range(row).start; });
    add("end_ns", "End", Unit::Time, [found](Row row) { return found->range(row).end; });
    add("duration_ns", "Duration", Unit::Duration, [found](Row row) { return found->range(row).duration(); });
    for (const char* name : {"cpu", "pid", "tid", "comm"}) {
        Column column = *found->events->findColumn(name);
        column.get = [found, get = std::move(column.get)](Row row) { return get(found->spans[row].begin); };
        column.help = "The begin event's";
        table.columns.push_back(std::move(column));
    }
    add(
        "depth", "Depth", Unit::Number, [found](Row row) { return found->spans[row].depth; },
        "Nesting level: how many spans of the same rule and key enclose it");
    add(
        "suspect", "Suspect", Unit::Number,
        [found, losses = LossLookup(*found->events->eventsOf)](Row row) {
            return losses.overlaps(found->range(row)) ? 1 : 0;
        },
        "1 if records were lost between its start and its end, so its duration may be wrong");

    table.span = [found](Row row) { return found->range(row); };
    table.sortedByStart = true;
    table.events = [found](Row row) { return std::vector{found->spans[row].begin, found->spans[row].end}; };

    constexpr std::uint32_t categoryLimit = 1000;
    for (const ActiveRule& rule : found->rules) {
        const auto index = static_cast<std::uint16_t>(table.categories.size());
        if (index <= categoryLimit)
            table.categories.push_back({index < categoryLimit ? printable(rule.name) : "others", index});
    }
    table.operation = [found](Row row) {
        const std::uint32_t rule = found->spans[row].rule;
        return Operation{.latency = found->range(row).duration(),
                         .category = static_cast<std::uint16_t>(rule < categoryLimit ? rule : categoryLimit)};
    };
    return table;
}

Table summariseRuleSpans(const RuleSpans& found, const RowSet& rows, const Job& job)
{
    using Sums = SpanSummaryRow;
    RecordTable<Sums> summary(summaryRowsOf(found, rows, job));
    const auto addDuration = [&](const char* name, const char* title, auto member, double percentile = 0) {
        const auto get = [member](const Sums& sums) { return sums.duration.*member; };
        Column& column = summary.add(name, title, Unit::Duration, get, ColumnRole::Measure);
        column.percentile = percentile;
        column.samplesColumn = percentile > 0 ? "count" : "";
    };
    summary.add("rule", "Rule", Unit::Text, &Sums::rule, ColumnRole::Key);
    summary.add("name", "Name", Unit::Text, &Sums::name, ColumnRole::Key);
    summary.add(
        "count", "Count", Unit::Count, [](const Sums& sums) { return sums.duration.count; }, ColumnRole::Measure);
    summary.add("total_ns", "Total", Unit::Duration, &Sums::total, ColumnRole::Measure);
    addDuration("duration_p50_ns", "p50", &Distribution::p50, 0.5);
    addDuration("duration_p90_ns", "p90", &Distribution::p90, 0.9);
    addDuration("duration_p99_ns", "p99", &Distribution::p99, 0.99);
    addDuration("duration_max_ns", "Max", &Distribution::max);
    summary.add("nested", "Nested", Unit::Count, &Sums::nested, ColumnRole::Measure).help =
        "How many spans lie inside another of the same rule and key. The total counts their time twice";
    summary.table.name = "span-summary";
    summary.table.title = "Span summary";
    return std::move(summary.table);
}

}  // namespace tracelane
