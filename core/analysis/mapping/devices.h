#pragma once

#include "core/analysis/analysis.h"

#include <map>

namespace tracelane {

// The tree of disks, partitions and mapped devices: what the recorder stored, and what the events show.
struct Devices {
    [[nodiscard]] static Devices compute(Context& context);

    [[nodiscard]] std::string describe(std::uint32_t dev) const;  // "userdata (254:2)". Printable.

    std::map<std::uint32_t, StoredDevice> byDev;
};

}  // namespace tracelane
