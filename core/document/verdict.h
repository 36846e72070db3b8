#pragma once

#include "core/view/table.h"

namespace tracelane {

// What became of one measure between two runs.
enum class Verdict : std::uint8_t {
    Same,
    Better,
    Worse,
    Changed,  // Neither direction is better.
    Unsure,   // There are too few samples to tell.
};

[[nodiscard]] std::string_view verdictName(Verdict verdict);  // "better"

// A change of less than this is no change.
inline constexpr double tolerancePercent = 5;

// Whether less of it, or more, is plainly better.
[[nodiscard]] bool hasBetterDirection(const Column& measure);

// Never Unsure: the caller knows the samples.
[[nodiscard]] Verdict judgeChange(const Column& measure, double before, double after);

// How many samples a row of a summary rests on. None for a table that does not count them.
[[nodiscard]] std::optional<double> samplesOfRow(const Table& table, Row row);

// Whether a percentile of so few samples is just their maximum, or close to chance.
[[nodiscard]] bool restsOnFewSamples(const Column& percentile, const Table& table, Row row);

// The same for any measure: a mean, a maximum and a rate need a few samples too, and a count or a sum needs none.
[[nodiscard]] bool isTooFewToJudge(const Column& measure, const Table& table, Row row);

}  // namespace tracelane
