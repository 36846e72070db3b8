#include "core/analysis/mapping/flush_calls.h"

#include "core/analysis/block/block_requests.h"
#include "core/analysis/mapping/bio_routes.h"

#include <algorithm>

namespace tracelane {

FlushCalls FlushCalls::compute(Context& context)
{
    const TopIo& io = context.get<TopIo>();
    FlushCalls found;
    for (Row row = 0; row < io.size(); ++row) {
        checkStopAt(context.job, row);
        if (io[row].kind == IoKind::Flush && io[row].isPaired())
            found.flushesOfUnit[io.unitOfRow(row)].push_back(row);
    }
    if (found.flushesOfUnit.empty())
        return found;

    // The next flush serves it, and for a write that is flushed on both sides, the last before its end too.
    const auto add = [&](std::uint32_t unit, EventIndex caller, EventIndex arrival, EventIndex end, bool hasData) {
        const auto flushes = found.flushesOfUnit.find(unit);
        if (flushes == found.flushesOfUnit.end())
            return;
        const std::vector<Row>& rows = flushes->second;
        const auto next = std::ranges::lower_bound(rows, arrival, {}, [&](Row row) { return io[row].start; });
        if (next == rows.end() || io[*next].start > end || (hasData && end == noEvent))
            return;
        found.calls.push_back({*next, caller});
        const auto after = std::ranges::lower_bound(rows, end, {}, [&](Row row) { return io[row].end; });
        if (end != noEvent && after - next > 1)
            found.calls.push_back({*std::prev(after), caller});
    };

    const Bios& bios = context.get<Bios>();
    const auto& routes = context.get<BioRoutes>();
    for (Row row = 0; row < bios.rows.size(); ++row) {
        const Bio& bio = bios.rows[row];
        const BioRoutes::Placement* place = bio.flushes && !bio.hasChildren ? routes.placementOf(bio.dev) : nullptr;
        if (place)
            add(place->unit, bios.rows[bios.rootOf(row).first].start, bio.start, bio.complete, bio.sectors > 0);
    }
    if (io.areRequests() && (bios.rows.empty() || bios.fromFileSystems)) {
        for (const auto [event, unit] : context.get<BlockRequests>().flushInserts)
            add(unit, event, event, noEvent, false);
    }
    return found;
}

}  // namespace tracelane
