#pragma once

#include "core/document/compare.h"
#include "core/query/plots.h"

// Charts as plain data, for the report's SVG. All text is printable.
namespace tracelane {

struct Curve {
    std::string label;
    std::uint16_t color = 0;  // See Category.
    bool isBefore = false;    // Drawn dashed.
    std::vector<std::pair<double, double>> points;
};

struct FigureAxis {
    Unit unit = Unit::Number;
    bool isLog = false;
    double min = 0;
    double max = 0;

    // Round values from min to max.
    [[nodiscard]] std::vector<double> ticks() const;
    [[nodiscard]] double fraction(double value) const;  // 0 at min, 1 at max.
};

struct Figure {
    std::string id;  // The same for the same chart of another run.
    std::string title;
    std::string note;
    FigureAxis x;
    FigureAxis y;
    bool isDots = false;
    std::vector<Curve> curves;
};

// The event rate, then each lane of values that the window shows by default, against the time since the run's start.
[[nodiscard]] std::vector<Figure> timeFigures(const Run& run, const Job& job = {});

// The latency tail and histogram of a table of operations, for one run, or two overlaid. None without latencies.
// Counts are shown as shares, so that runs of different lengths can be compared.
[[nodiscard]] std::vector<Figure> latencyFigures(std::span<const Run> runs, std::string_view table,
                                                 const Job& job = {});

}  // namespace tracelane
