#pragma once

#include "core/document/document.h"
#include "core/document/verdict.h"

namespace tracelane {

// A recording, or a stretch of one.
struct Run {
    DocumentPtr document;
    TimeRange time = TimeRange::all();

    [[nodiscard]] Rows rows(std::string_view table, const Job& job = {}) const;
    [[nodiscard]] TimeRange extent() const;   // `time`, cut to the recording.
    [[nodiscard]] std::string label() const;  // The file's name, and any stretch, from its first event. Printable.
};

// Whether a table has measures to compare. The rows of any other are single things, which two runs do not share.
[[nodiscard]] bool isComparable(const Table& table);

// The rows of one summary table of two runs, matched by their keys. Valid while both documents live.
class Comparison {
public:
    // The order is that of `before`, then the rows that only `after` has. Both must be comparable.
    Comparison(const Rows& before, const Rows& after, const Job& job = {});

    // A row for each key: the keys; M_before, M_after and M_change_pct for each measure M; only_in and few_samples;
    // the text columns that are no keys; then M_verdict for each measure.
    [[nodiscard]] Table wide() const;

    // For people: a row for each measure that a row of wide() has, with the values as they are displayed.
    [[nodiscard]] Table byMeasure() const;

    [[nodiscard]] std::size_t rowCount() const;
    [[nodiscard]] bool isOfStretches() const;  // Rows such as bursts, which are matched only by their order.

    struct Cell {
        Value before;
        Value after;
        std::optional<double> changePercent;  // None for a change from 0, or from or to nothing.
        bool hasFewSamples = false;           // Of a percentile.
        std::optional<Verdict> verdict;       // None from or to nothing.

        [[nodiscard]] bool isLargeChange() const;  // Enough to be shown in bold.
    };

    [[nodiscard]] std::vector<Column> labels() const;    // The keys, then the other text columns, by row of wide().
    [[nodiscard]] std::vector<Column> measures() const;  // With the hints of both sides.
    [[nodiscard]] std::string title(Row row) const;      // Its labels in a line. Printable.
    [[nodiscard]] Cell cell(Row row, std::size_t measure) const;
    [[nodiscard]] std::optional<std::string_view> onlyIn(Row row) const;  // "before" or "after".
    [[nodiscard]] double samples(Row row) const;  // Of the side with fewer; 0 if they are not counted.

    // Names those of these measures that rest on too few samples.
    [[nodiscard]] Column fewSamplesColumn(std::vector<std::size_t> measures) const;

private:
    struct Matched;

    [[nodiscard]] Column label(std::size_t column) const;

    std::shared_ptr<const Matched> matched_;
};

// Every listed table that is comparable and has rows in either run. Those of stretches of time come last.
[[nodiscard]] std::vector<std::pair<const TableSpec*, Comparison>> compareRuns(const Run& before, const Run& after,
                                                                               const Job& job = {});

[[nodiscard]] std::string displayChange(double percent);  // +12.5%

}  // namespace tracelane
