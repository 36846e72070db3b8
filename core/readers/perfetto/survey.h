#pragma once

#include "core/readers/perfetto/bundle.h"
#include "core/readers/perfetto/catalog.h"
#include "core/readers/perfetto/packets.h"

namespace tracelane::perfetto {

// What a first pass in file order finds, after which the bundles can be read in any order.
struct Survey {
    std::vector<Bundle> bundles;
    std::map<std::int32_t, Bytes> listedNames;  // By tid, from process trees.
    std::vector<Bytes> switchedOnEvents;
    std::uint64_t clockOffset = 0;  // From ftrace's clock to the boot clock.
    std::uint64_t damagedPackets = 0;
};

// Gives the catalog its descriptors, and the builder all but the events: processes, facts, losses, what is not shown.
[[nodiscard]] Survey surveyPackets(const PlainPackets& packets, Catalog& catalog, TraceBuilder& builder,
                                   const Job& job);

}  // namespace tracelane::perfetto
