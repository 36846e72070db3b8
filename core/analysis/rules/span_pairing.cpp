#include "core/analysis/rules/span_pairing.h"

#include "core/analysis/rules/event_keys.h"
#include "core/view/display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

// For each key, the latest begin that is still open. Closed keys give their memory to new ones.
class OpenBegins {
public:
    // Returns the begin that was the latest until now, or noRow.
    Row push(const std::string& key, Row begin)
    {
        if (const auto found = latest_.find(key); found != latest_.end())
            return std::exchange(found->second, begin);
        if (spare_.empty()) {
            latest_.emplace(key, begin);
        } else {
            spare_.back().key() = key;
            spare_.back().mapped() = begin;
            latest_.insert(std::move(spare_.back()));
            spare_.pop_back();
        }
        return noRow;
    }

    // Returns the latest begin, or noRow. `outer` holds what push() returned for each.
    Row pop(const std::string& key, std::span<const Row> outer)
    {
        const auto found = latest_.find(key);
        if (found == latest_.end())
            return noRow;
        const Row begin = found->second;
        found->second = outer[begin];
        if (found->second == noRow)
            spare_.push_back(latest_.extract(found));
        return begin;
    }

private:
    using Map = std::unordered_map<std::string, Row>;
    Map latest_;
    std::vector<Map::node_type> spare_;
};

struct OddEvents {
    std::uint64_t count = 0;
    EventIndex first = noEvent;

    void add(EventIndex event)
    {
        ++count;
        first = std::min(first, event);
    }
};

struct PairingTally {
    OddEvents keyless;
    OddEvents unmatchedBegins;
    OddEvents unmatchedEnds;
    OddEvents nested;
};

void reportTally(const Trace& trace, const ActiveRule& rule, const PairingTally& tally, Problems& problems)
{
    const auto add = [&](const OddEvents& odd, const char* kind, std::string_view noun, std::string_view what) {
        if (odd.count == 0)
            return;
        const TimeNs time = trace.time(odd.first);
        problems.push_back(rule.problem(
            kind, odd.count,
            fmt::format("{} {}. The first is at {} s.", counted(odd.count, noun), what, displaySeconds(time))));
        problems.back().range = TimeRange{time, time};
    };
    add(tally.keyless, "rule_missing_field", "event",
        fmt::format("left out for lack of a value for the key ({})", fmt::join(rule.key, ", ")));
    add(tally.unmatchedBegins, "rule_unmatched_begin", "unmatched begin", "left out, with no end after");
    add(tally.unmatchedEnds, "rule_unmatched_end", "unmatched end", "left out, with no begin before");
    add(tally.nested, "rule_nested", "nested span", "inside another with the same key; an end closes the latest begin");
    if (tally.nested.count > 0)
        problems.back().severity = Severity::Note;
}

}  // namespace

BigVector<RuleSpan> pairSpans(const Table& events, const ActiveRule& rule, Problems& problems, const Job& job)
{
    const RowSet begins = eventsMatching(events, rule.begin, job);
    if (begins.empty() && rule.isBuiltIn)
        return {};
    const RowSet ends = eventsMatching(events, rule.end, job);
    if (ends.empty() && (begins.empty() || rule.isBuiltIn))
        return {};
    return pairSpans(events, rule, begins, ends, problems, job);
}

BigVector<RuleSpan> pairSpans(const Table& events, const ActiveRule& rule, const RowSet& begins, const RowSet& ends,
                              Problems& problems, const Job& job)
{
    const EventKey key(events, rule.key);
    BigVector<RuleSpan> spans;
    BigVector<Row> outer;
    spans.reserve(begins.size());
    outer.reserve(begins.size());
    OpenBegins open;
    PairingTally tally;
    std::string keyBytes;
    visitEvents(*events.eventsOf, begins | ends, job, [&](EventIndex event) {
        if (!key.read(event, keyBytes)) {
            tally.keyless.add(event);
            return;
        }
        // An event that is both, such as a change of state, ends one span and begins the next.
        const bool isBegin = begins.contains(event);
        if (ends.contains(event)) {
            if (const Row begin = open.pop(keyBytes, outer); begin != noRow)
                spans[begin].end = event;
            else if (!isBegin)
                tally.unmatchedEnds.add(event);
        }
        if (isBegin) {
            outer.push_back(open.push(keyBytes, static_cast<Row>(spans.size())));
            spans.push_back({.begin = event});
        }
    });

    for (std::size_t at = 0; at < spans.size(); ++at) {
        RuleSpan& span = spans[at];
        if (span.end == noEvent) {
            tally.unmatchedBegins.add(span.begin);
        } else if (outer[at] != noRow && spans[outer[at]].end != noEvent) {
            span.depth = spans[outer[at]].depth + 1;
            tally.nested.add(span.begin);
        }
    }
    std::erase_if(spans, [](const RuleSpan& span) { return span.end == noEvent; });
    reportTally(*events.eventsOf, rule, tally, problems);
    return spans;
}

}  // namespace tracelane
