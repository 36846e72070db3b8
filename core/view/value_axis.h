#pragma once

#include "core/view/value.h"

#include <cmath>
#include <vector>

namespace tracelane {

// A vertical axis with round ends.
class ValueAxis {
public:
    ValueAxis() = default;

    // Holds [min, max], and zero too unless it is logarithmic. Byte units are round in powers of two.
    ValueAxis(double min, double max, Unit unit, bool logarithmic);

    [[nodiscard]] double low() const { return low_; }
    [[nodiscard]] double high() const { return high_; }

    // 0 at the bottom and 1 at the top. A value outside gets the nearer end.
    [[nodiscard]] double fraction(double value) const
    {
        if (!(value > low_))
            return 0;
        return std::min(1.0, (logarithmic_ ? std::log(value / low_) : value - low_) / extent_);
    }

    // The values to label, from the bottom; powers of ten on a logarithmic axis. At most `most`, but two at least.
    [[nodiscard]] std::vector<double> ticks(int most) const;

    bool operator==(const ValueAxis&) const = default;

private:
    double low_ = 0;
    double high_ = 1;
    double extent_ = 1;
    bool logarithmic_ = false;
};

}  // namespace tracelane
