#pragma once

#include "core/analysis/mapping/bios.h"
#include "core/analysis/mapping/top_io.h"

namespace tracelane {

// Some of a bio, as it went to the device.
struct BioPart {
    Row bio = noRow;
    std::uint32_t offset = 0;  // Sectors into the bio.
    std::uint32_t sectors = 0;
};

// Which bios became which rows of TopIo, through splits and merges.
class BioRoutes {
public:
    // Where a device's sectors lie on a unit.
    struct Placement {
        std::uint32_t unit = 0;
        std::uint64_t offset = 0;
        bool isInferred = false;  // Learnt from the sizes and places of its bios, for want of remap events.
    };
    friend TRACELANE_STORED(Placement, unit, offset, isInferred)

        [[nodiscard]] static BioRoutes compute(Context& context);

    [[nodiscard]] std::span<const BioPart> partsOf(Row io) const;
    [[nodiscard]] Row firstIoOf(Row bio) const { return routes_[bio].firstIo; }  // Of a bio without children, or noRow.
    [[nodiscard]] Row lastIoOf(Row bio) const { return routes_[bio].lastIo; }

    // Its own completion, else on a disk or a partition that of its last request. noEvent if it is not known.
    [[nodiscard]] EventIndex completionOf(Row bio) const { return routes_[bio].completion; }
    [[nodiscard]] const Placement* placementOf(std::uint32_t dev) const;

private:
    class Linker;

    struct Route {
        Row firstIo = noRow;
        Row lastIo = noRow;
        EventIndex completion = noEvent;
    };

    std::map<std::uint32_t, Placement> placements_;
    BigVector<Route> routes_;
    BigVector<BioPart> parts_;
    BigVector<std::uint32_t> partStarts_;  // By row, and one more. Empty without bios.
};

}  // namespace tracelane
