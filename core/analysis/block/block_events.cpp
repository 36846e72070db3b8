#include "core/analysis/block/block_events.h"

#include "core/analysis/common/event_scan.h"

namespace tracelane {
namespace {

constexpr int sectorShift = 9;

// An F is the operation only where no operation follows it: FF is a flush, FWS a write after one, and WF is FUA.
char operationIn(Bytes rwbs, bool isEmpty)
{
    const bool flushesFirst = rwbs.size() > 1 && rwbs[0] == 'F' && Bytes("RWDFNZ").find(rwbs[1]) != Bytes::npos;
    if (flushesFirst)
        rwbs.remove_prefix(1);
    if (rwbs.starts_with("WZ"))
        return 'Z';
    if (rwbs.empty())
        return 'N';
    // Before 4.8 a flush was an empty write.
    return flushesFirst && isEmpty && (rwbs[0] == 'W' || rwbs[0] == 'N') ? 'F' : rwbs[0];
}

bool isNeighbourOf(const Trace& trace, EventIndex command, EventIndex event, const EventType* type)
{
    return trace.threadId(event) == trace.threadId(command) &&
           (isOfType(trace, event, type) || trace.typeId(event) == trace.typeId(command));
}

}  // namespace

IoKind BlockEvent::kind() const
{
    switch (operation) {
    case 'R':
        return sectors > 0 ? IoKind::Read : IoKind::Other;
    case 'W':
        return sectors > 0 ? IoKind::Write : IoKind::Other;
    case 'F':
        return IoKind::Flush;
    case 'D':
    case 'E':
        return IoKind::Discard;
    default:
        return IoKind::Other;
    }
}

std::uint64_t BlockEvent::offset() const
{
    return sectors > 0 && sector < Io::noOffset >> sectorShift ? sector << sectorShift : Io::noOffset;
}

std::uint32_t BlockEvent::size() const
{
    return sectors > 0 && sectors <= Io::noSize >> sectorShift ? sectors << sectorShift : Io::noSize;
}

[[gnu::flatten]] BlockEvent BlockEventFields::operator()(Bytes payload) const
{
    // A request with no range is issued at sector 0 and completed at sector -1.
    const std::uint64_t first = sector(payload).value_or(BlockEvent::noSector);
    const auto count = first == BlockEvent::noSector ? 0 : static_cast<std::uint32_t>(sectors(payload).value_or(0));
    return {dev(payload).value_or(0), count > 0 ? first : BlockEvent::noSector, count,
            operationIn(rwbs(payload), count == 0),
            count == 0 && first != 0 && first != BlockEvent::noSector && first != UINT32_MAX};
}

std::optional<BlockEvent> BlockEventFields::justBefore(const Trace& trace, EventIndex command) const
{
    const auto isNeighbour = [&](EventIndex event) { return isNeighbourOf(trace, command, event, type); };
    const EventIndex event = type ? findJustBefore(command, isNeighbour) : noEvent;
    return event != noEvent && isOfType(trace, event, type) ? std::optional((*this)(trace.payload(event)))
                                                            : std::nullopt;
}

std::optional<BlockEvent> BlockEventFields::justAfter(const Trace& trace, EventIndex command) const
{
    for (EventIndex event = command + 1; type && event < trace.size() && event - command <= neighbourhood; ++event) {
        if (isNeighbourOf(trace, command, event, type))
            return isOfType(trace, event, type) ? std::optional((*this)(trace.payload(event))) : std::nullopt;
    }
    return std::nullopt;
}

std::optional<std::int64_t> BlockEventFields::errorOf(Bytes payload) const
{
    const auto value = error.withSign(payload);
    return value ? value : oldError.withSign(payload);
}

}  // namespace tracelane
