#include "core/document/conclusion.h"

#include "core/view/display.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <map>

namespace tracelane {
namespace {

struct WeighedChange {
    double weight = 0;
    NotableChange change;
};

// A change counts for more the larger it is and the more samples stand behind it. A maximum is one sample.
double weightOfChange(const Comparison::Cell& cell, const Column& measure, double samples)
{
    if (cell.before.real() <= 0 || cell.after.real() <= 0)
        return HUGE_VAL;
    const double size = std::abs(std::log(cell.after.real() / cell.before.real()));
    return size * (measure.name.ends_with("max_ns") ? 0.1 : std::log(2 + samples));
}

std::string changeSentence(const TableSpec& table, const std::string& rowTitle, const Column& measure,
                           const Comparison::Cell& cell)
{
    const std::string amount =
        cell.changePercent ? " " + display(std::abs(*cell.changePercent), Unit::Percent) + "," : "";
    return fmt::format("{}{}{}: {} {}{} from {} to {}.", table.title, rowTitle.empty() ? "" : ", ", rowTitle,
                       measure.title, cell.after > cell.before ? "rose" : "fell", amount,
                       display(cell.before, measure.unit), display(cell.after, measure.unit));
}

class Evidence {
public:
    void add(const TableSpec& table, const Comparison& comparison)
    {
        const std::vector<Column> measures = comparison.measures();
        for (Row row = 0; row < comparison.rowCount(); ++row) {
            std::map<Verdict, std::pair<double, std::size_t>> weightiest;
            for (std::size_t at = 0; at < measures.size(); ++at) {
                const Comparison::Cell cell = comparison.cell(row, at);
                if (!cell.verdict || !hasBetterDirection(measures[at]))
                    continue;
                ++counts_[*cell.verdict];
                if (cell.verdict == Verdict::Better || cell.verdict == Verdict::Worse) {
                    auto& best = weightiest[*cell.verdict];
                    best = std::max(best, {weightOfChange(cell, measures[at], comparison.samples(row)), at});
                }
            }
            for (const auto& [verdict, best] : weightiest) {
                const auto [weight, at] = best;
                changes_.push_back(
                    {weight,
                     {&table, row, at, verdict,
                      changeSentence(table, comparison.title(row), measures[at], comparison.cell(row, at))}});
            }
        }
    }

    [[nodiscard]] bool empty() const { return counts_.empty(); }

    [[nodiscard]] Conclusion finish()
    {
        Conclusion result = overall();
        std::ranges::stable_sort(changes_, std::greater(), &WeighedChange::weight);
        for (WeighedChange& weighed : changes_)
            result.changes.push_back(std::move(weighed.change));
        return result;
    }

private:
    [[nodiscard]] double weightOf(Verdict verdict) const
    {
        constexpr double heaviest = 20;  // A change from or to nothing has no size.
        double sum = 0;
        for (const WeighedChange& weighed : changes_)
            sum += weighed.change.verdict == verdict ? std::min(weighed.weight, heaviest) : 0;
        return sum;
    }

    [[nodiscard]] Conclusion overall() const
    {
        using enum Verdict;
        if (counts_.contains(Better) && counts_.contains(Worse)) {
            // Counting measures would mislead: a row's percentiles move together, and small rows are many.
            if (weightOf(Worse) > 2 * weightOf(Better))
                return {Changed, "The second run is mostly worse, though better in places."};
            if (weightOf(Better) > 2 * weightOf(Worse))
                return {Changed, "The second run is mostly better, though worse in places."};
            return {Changed, "The second run is better in some ways and worse in others."};
        }
        if (counts_.contains(Better))
            return {Better, "The second run is better."};
        if (counts_.contains(Worse))
            return {Worse, "The second run is worse."};
        if (counts_.contains(Same))
            return {Same, fmt::format(
                              "The two runs are alike: no latency or rate with enough samples differs by {}% or more.",
                              tolerancePercent)};
        return {Unsure, counts_.empty() ? "The two runs have no latency or rate in common to compare."
                                        : "There are too few samples to tell which run is better. Record for longer."};
    }

    std::map<Verdict, std::uint64_t> counts_;
    std::vector<WeighedChange> changes_;
};

}  // namespace

Conclusion conclude(std::span<const std::pair<const TableSpec*, Comparison>> comparisons)
{
    Evidence summaries;
    Evidence stretches;
    for (const auto& [table, comparison] : comparisons)
        (comparison.isOfStretches() ? stretches : summaries).add(*table, comparison);
    return (summaries.empty() ? stretches : summaries).finish();
}

}  // namespace tracelane
