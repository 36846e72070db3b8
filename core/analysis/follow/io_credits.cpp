#include "core/analysis/follow/io_credits.h"

#include "core/analysis/common/columns.h"

#include <algorithm>
#include <array>

namespace tracelane {

IoCredits::IoCredits(Context& context)
    : trace(context.trace), writes(context.get<BufferedWrites>()), origins(context.get<IoOrigins>()),
      fsyncs(context.get<Fsyncs>()), io(context.get<TopIo>()), bios_(context.get<Bios>()),
      firstFsync_(writes.events.size() + origins.shares.size())
{
    hasDisks_ = std::ranges::any_of(origins.shares, [this](const IoShare& share) {
        return !isLoopDevice(share.io != noRow ? io.devOfRow(share.io) : bios_.rows[share.bio].dev);
    });
}

EventIndex IoCredits::placeOf(Row row) const
{
    if (const IoShare* share = shareOf(row))
        return share->io != noRow ? io[share->io].first() : share->submitted;
    return fsyncOf(row) != noRow ? fsyncs.rows[fsyncOf(row)].first() : writes.events[row];
}

FileId IoCredits::fileOf(Row row) const
{
    if (const IoShare* share = shareOf(row))
        return origins.fileOf(*share);
    if (fsyncOf(row) != noRow)
        return fsyncs.fileOf(fsyncOf(row));
    trace.prefetchAfter(writes.events, row);
    return writes.files(writes.events[row]);
}

std::uint64_t IoCredits::bytesOf(Row row) const
{
    if (row >= writes.events.size())
        return shareOf(row) ? shareOf(row)->bytes : 0;
    trace.prefetchAfter(writes.events, row);
    return writes.copied(writes.events[row]).value_or(0);
}

Creditor IoCredits::creditorOf(Row row) const
{
    return shareOf(row) ? creditorOf(*shareOf(row)) : Creditor{.event = placeOf(row)};
}

Creditor IoCredits::creditorOf(const IoShare& share) const
{
    using enum Creditor::Kind;
    if (share.purpose == Purpose::Gc || share.purpose == Purpose::Checkpoint)
        return {share.purpose == Purpose::Gc ? GarbageCollection : Checkpoint};
    if (share.origin != noEvent || share.submitted == noEvent)
        return {share.origin != noEvent ? Process : Unknown, share.origin};
    const Bytes worker = threadNameAt(trace, share.submitted).value_or("");
    const bool isWriteback =
        kindOf(share) == IoKind::Write && (worker.starts_with("kworker/u") || worker.starts_with("flush-"));
    return isWriteback ? Creditor{Writeback} : Creditor{Process, share.submitted};
}

std::optional<Bytes> IoCredits::nameOf(const Creditor& creditor) const
{
    constexpr auto labels = std::to_array<Bytes>({"", "[writeback]", "[f2fs GC]", "[f2fs checkpoint]", "[unknown]"});
    if (creditor.kind != Creditor::Kind::Process)
        return labels.at(static_cast<std::size_t>(creditor.kind));
    if (const auto& known = processNameOf(trace.thread(creditor.event)))
        return *known;
    return threadNameAt(trace, creditor.event);
}

IoKind IoCredits::kindOf(const IoShare& share) const
{
    return share.io != noRow ? io[share.io].kind : bios_.rows[share.bio].kind;
}

bool IoCredits::isRepeated(const IoShare& share) const
{
    return hasDisks_ && isLoopDevice(share.io != noRow ? io.devOfRow(share.io) : bios_.rows[share.bio].dev);
}

Table makeIoCreditTable(Context& context)
{
    const auto& credits = context.get<IoCredits>();
    const auto timeOfRow = [&credits](Row row) { return credits.trace.time(credits.placeOf(row)); };
    const EventOfRow thread = [&credits](Row row) {
        const IoShare* share = credits.shareOf(row);
        return !share ? credits.placeOf(row) : share->origin != noEvent ? share->origin : share->submitted;
    };
    Table table{.rowCount = credits.size()};
    table.span = [timeOfRow](Row row) { return TimeRange{timeOfRow(row), timeOfRow(row)}; };
    table.events = [&credits](Row row) {
        const IoShare* share = credits.shareOf(row);
        return presentEvents({share ? share->submitted : noEvent, credits.placeOf(row)});
    };
    addColumn(table, "ts_ns", "Time", Unit::Time, timeOfRow);
    addThreadColumns(table, context.trace, thread);
    addColumn(table, "size_bytes", "Size", Unit::Size,
              [&credits](Row row) { return credits.fsyncOf(row) == noRow ? Value(credits.bytesOf(row)) : Value(); });
    return table;
}

}  // namespace tracelane
