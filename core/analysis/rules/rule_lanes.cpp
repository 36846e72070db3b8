#include "core/analysis/rules/rule_lanes.h"

#include "core/query/statistics.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// What a lane keeps of an item. Its times come from its row.
struct RuleLaneEntry {
    Row row = noRow;
    std::uint16_t slot = 0;
    std::uint16_t category = 0;
};

// Sorts what a rule found by the values of its `split`: a part for each of the most frequent, and one for the rest.
template <typename Entry>
class SplitParts {
public:
    struct Part {
        std::string name;  // Empty without a split.
        std::shared_ptr<std::vector<Entry>> entries;
    };

    SplitParts(const Table& events, const Rule& rule) : groups_(EventKey(events, rule.split), splitValuesSeen) {}

    void add(EventIndex event, Entry entry) { entries_.emplace_back(groups_.add(event), entry); }

    // The part for the rest comes last, after splitValuesShown others.
    [[nodiscard]] std::vector<Part> finish() const
    {
        std::vector<Part> parts;
        std::vector<std::size_t> partOf(splitValuesSeen + 1, splitValuesShown);
        for (const std::uint16_t number : groups_.largest(splitValuesShown)) {
            const KeyGroups::Group& group = groups_.groups()[number];
            partOf[number] = parts.size();
            parts.push_back({groups_.key().namedText(group.firstEvent), std::make_shared<std::vector<Entry>>()});
            parts.back().entries->reserve(group.count);
        }
        if (groups_.groups().size() > splitValuesShown)
            parts.push_back({"others", std::make_shared<std::vector<Entry>>()});
        for (const auto& [number, entry] : entries_)
            parts[partOf[number]].entries->push_back(entry);
        return parts;
    }

private:
    KeyGroups groups_;
    BigVector<std::pair<std::uint16_t, Entry>> entries_;
};

// Builds the lanes of one span or instant rule.
class LabelledLanes {
public:
    LabelledLanes(const Table& events, const ActiveRule& rule)
        : rule_(rule), parts_(events, rule), labels_(EventKey(events, rule.label), labelsPerLane)
    {
    }

    void add(EventIndex event, Row row) { parts_.add(event, {.row = row, .category = labels_.add(event)}); }

    template <typename RangeOf, typename NameOf>
    void appendTo(std::vector<Lane>& lanes, const TablePtr& table, const RangeOf& rangeOf, const NameOf& nameOf) const
    {
        const bool areSpans = rule_.kind == RuleKind::Span;
        const std::vector<Category> categories = labels_.categories(rule_.name);
        for (const auto& part : parts_.finish()) {
            if (areSpans) {
                SlotPacker packer;
                for (RuleLaneEntry& entry : *part.entries)
                    entry.slot = packer.place(rangeOf(entry.row));
            }
            Lane& lane = lanes.emplace_back(rule_.lane(areSpans ? LaneKind::Spans : LaneKind::Instants));
            if (!part.name.empty()) {
                lane.id += "/" + part.name;
                lane.title += ", " + part.name;
            }
            const auto itemAt = [entries = part.entries, rangeOf](std::size_t index) {
                const RuleLaneEntry entry = (*entries)[index];
                const TimeRange range = rangeOf(entry.row);
                return LaneItem{range.start, range.end, 0, entry.row, entry.slot, entry.category};
            };
            lane.series.push_back({.items = LaneItems(part.entries->size(), itemAt)});
            lane.categories = categories;
            lane.table = table;
            lane.label = [nameOf](const LaneItem& item) { return nameOf(item.row); };
        }
    }

private:
    const ActiveRule& rule_;
    SplitParts<RuleLaneEntry> parts_;
    KeyGroups labels_;
};

std::vector<Lane> instantLanes(const TablePtr& events, const ActiveRule& rule, const RowSet& matches, const Job& job)
{
    const Trace* trace = events->eventsOf;
    LabelledLanes builder(*events, rule);
    visitEvents(*trace, matches, job, [&](EventIndex event) { builder.add(event, event); });
    std::vector<Lane> lanes;
    builder.appendTo(
        lanes, events, [trace](Row row) { return TimeRange{trace->time(row), trace->time(row)}; },
        [label = EventKey(*events, rule.label), name = rule.name](Row row) {
            return label.empty() ? name : label.text(row);
        });
    return lanes;
}

struct CounterSample {
    EventIndex event = noEvent;
    double value = 0;
};

Series counterSeries(const Trace* trace, const ActiveRule& rule, const SplitParts<CounterSample>::Part& part)
{
    double sum = 0;
    for (CounterSample& sample : *part.entries) {
        sum += sample.value;
        sample.value = (rule.accumulate || !rule.subtract.empty() ? sum : sample.value) * rule.scale;
    }
    const auto itemAt = [trace, samples = part.entries](std::size_t index) {
        const CounterSample sample = (*samples)[index];
        return LaneItem{trace->time(sample.event), trace->time(sample.event), sample.value, sample.event};
    };
    return {.name = part.name, .items = LaneItems(part.entries->size(), itemAt)};
}

std::vector<Lane> counterLanes(const TablePtr& events, const ActiveRule& rule, const RowSet& matches,
                               Problems& problems, const Job& job)
{
    const RowSet subtracted = eventsMatching(*events, rule.subtract, job);
    const std::optional<Column> column = events->findColumn(rule.value);
    SplitParts<CounterSample> samples(*events, rule);
    std::uint64_t valueless = 0;
    visitEvents(*events->eventsOf, matches | subtracted, job, [&](EventIndex event) {
        const Value value = column ? column->get(event) : Value();
        if (value.isNumber())
            samples.add(event, {event, subtracted.contains(event) ? -value.real() : value.real()});
        else
            ++valueless;
    });
    if (valueless > 0) {
        problems.push_back(rule.problem(
            "rule_missing_field", valueless,
            fmt::format("{} left out for lack of a number named \"{}\".", counted(valueless, "event"), rule.value)));
    }

    auto parts = samples.finish();
    if (parts.empty())
        return {};
    if (parts.size() > splitValuesShown) {
        const std::size_t count = parts.back().entries->size();
        problems.push_back(rule.problem("rule_series_limit", count,
                                        fmt::format("only {} frequent values of the split have a series, which leaves "
                                                    "out {}. Narrow \"when\" to see the others.",
                                                    splitValuesShown, counted(count, "event"))));
        parts.pop_back();
    }

    Lane lane = rule.lane(rule.split.empty() ? LaneKind::Counter : LaneKind::Chart);
    const auto unit = std::ranges::find(ruleUnits(), rule.unit, &RuleUnit::name);
    lane.unit = unit == ruleUnits().end() ? Unit::Number : unit->unit;
    lane.table = events;
    for (const auto& part : parts) {
        lane.series.push_back(counterSeries(events->eventsOf, rule, part));
        lane.series.back().color = static_cast<std::uint16_t>(lane.series.size() - 1);
    }
    return {std::move(lane)};
}

std::string describeSpans(const RuleSpans& found)
{
    std::vector<std::int64_t> durations(found.spans.size());
    for (Row row = 0; row < durations.size(); ++row)
        durations[row] = found.range(row).duration();
    const Distribution duration = distributionOf(durations);
    return fmt::format("{}; median {}, longest {}", counted(duration.count, "span"),
                       displayDuration(static_cast<double>(duration.p50)),
                       displayDuration(static_cast<double>(duration.max)));
}

}  // namespace

std::vector<Lane> ruleSpanLanes(const RuleSpansPtr& found, const TablePtr& table, const Job& job)
{
    std::vector<LabelledLanes> builders;
    builders.reserve(found->rules.size());
    for (const ActiveRule& rule : found->rules)
        builders.emplace_back(*found->events, rule);
    for (Row row = 0; row < found->spans.size(); ++row) {
        if (row % 4096 == 0)
            job.checkStop();
        builders[found->spans[row].rule].add(found->spans[row].begin, row);
    }
    std::vector<Lane> lanes;
    for (const LabelledLanes& builder : builders) {
        builder.appendTo(
            lanes, table, [found](Row row) { return found->range(row); },
            [found](Row row) { return found->name(row); });
    }
    return lanes;
}

std::vector<Lane> ruleEventLanes(const TablePtr& events, const ActiveRule& rule, Problems& problems, const Job& job)
{
    const RowSet matches = eventsMatching(*events, rule.when, job);
    if (matches.empty())
        return {};
    return rule.kind == RuleKind::Counter ? counterLanes(events, rule, matches, problems, job)
                                          : instantLanes(events, rule, matches, job);
}

RulePreview previewRule(const TablePtr& events, const Rule& rule, const Job& job)
{
    const ActiveRule active{rule};
    RulePreview preview;
    if (rule.kind == RuleKind::Span) {
        const RuleSpansPtr found = findRuleSpans(events, {&active, 1}, preview.problems, job);
        preview.lanes = ruleSpanLanes(found, std::make_shared<const Table>(makeSpanTable(found)), job);
        preview.summary = found->spans.empty() ? "No spans" : describeSpans(*found);
        return preview;
    }
    preview.lanes = ruleEventLanes(events, active, preview.problems, job);
    std::uint64_t items = 0;
    std::size_t seriesCount = 0;
    for (const Lane& lane : preview.lanes) {
        seriesCount += lane.series.size();
        for (const Series& series : lane.series)
            items += series.items.size();
    }
    preview.summary = counted(items, rule.kind == RuleKind::Counter ? "value" : "event");
    if (seriesCount > 1)
        preview.summary += fmt::format(" in {} series", seriesCount);
    return preview;
}

}  // namespace tracelane
