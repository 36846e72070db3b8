#pragma once

#include "core/view/value.h"

#include <vector>

namespace tracelane::ui {

// An axis over some values: how they map to positions, and where its few labels stand.
class PlotAxis {
public:
    enum class Scale { Linear, Log, Log2 };

    PlotAxis(Scale scale, Unit unit) : scale_(scale), unit_(unit) {}

    void include(double value);

    [[nodiscard]] double position(double value) const;
    [[nodiscard]] double value(double position) const;
    [[nodiscard]] std::pair<double, double> range() const;  // Of positions.

    // Position and label, about `most` of them.
    [[nodiscard]] std::vector<std::pair<double, std::string>> ticks(int most) const;

private:
    Scale scale_;
    Unit unit_;
    std::optional<std::pair<double, double>> bounds_;
};

}  // namespace tracelane::ui
