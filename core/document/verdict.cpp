#include "core/document/verdict.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tracelane {
namespace {

constexpr double fewestSamples = 10;

enum class Direction : std::uint8_t { None, LowerIsBetter, HigherIsBetter };

bool isRate(const Column& measure)
{
    return measure.unit == Unit::PerSecond || measure.unit == Unit::BytesPerSecond;
}

// Waits and failures should be few, and rates high. Other measures tell how much work a run did, or for how long.
Direction directionOf(const Column& measure)
{
    using namespace std::string_view_literals;
    constexpr std::array lengthsOfWork{"active_ns"sv, "duration_ns"sv, "dur"sv, "fsync_ns"sv};
    if (isRate(measure))
        return Direction::HigherIsBetter;
    const bool isWait = measure.unit == Unit::Duration && std::ranges::count(lengthsOfWork, measure.name) == 0;
    return isWait || measure.name == "failed" ? Direction::LowerIsBetter : Direction::None;
}

}  // namespace

std::string_view verdictName(Verdict verdict)
{
    constexpr std::array<std::string_view, 5> names{"same", "better", "worse", "changed", "unsure"};
    return names.at(static_cast<std::size_t>(verdict));
}

bool hasBetterDirection(const Column& measure)
{
    return directionOf(measure) != Direction::None;
}

Verdict judgeChange(const Column& measure, double before, double after)
{
    if (before == after || std::abs(after - before) * 100 < tolerancePercent * std::abs(before))
        return Verdict::Same;
    const Direction direction = directionOf(measure);
    if (direction == Direction::None)
        return Verdict::Changed;
    return (after > before) == (direction == Direction::HigherIsBetter) ? Verdict::Better : Verdict::Worse;
}

std::optional<double> samplesOfRow(const Table& table, Row row)
{
    const auto percentile = std::ranges::find_if(table.columns, [](const Column& one) { return one.percentile > 0; });
    if (percentile == table.columns.end())
        return std::nullopt;
    const auto samples = std::ranges::find(table.columns, percentile->samplesColumn, &Column::name);
    return samples == table.columns.end() ? std::nullopt : std::optional(samples->get(row).real());
}

bool restsOnFewSamples(const Column& percentile, const Table& table, Row row)
{
    const auto samples = std::ranges::find(table.columns, percentile.samplesColumn, &Column::name);
    if (percentile.percentile <= 0 || samples == table.columns.end() || percentile.get(row).isNull())
        return false;
    return samples->get(row).real() < std::max(fewestSamples, std::round(1 / (1 - percentile.percentile)));
}

bool isTooFewToJudge(const Column& measure, const Table& table, Row row)
{
    if (measure.percentile > 0)
        return restsOnFewSamples(measure, table, row);
    const bool isSampled = isRate(measure) || measure.name == "total_ns" || measure.name.ends_with("_mean_ns") ||
                           measure.name.ends_with("_max_ns");
    return isSampled && samplesOfRow(table, row).value_or(fewestSamples) < fewestSamples;
}

}  // namespace tracelane
