#include "core/analysis/device/request_links.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr Row linkReach = 256;  // How many rows of other threads may come between the two.

}  // namespace

bool RequestLinks::shareThread(const Io& request, const Io& command) const
{
    return trace_.thread(request.start).tid == trace_.thread(command.start).tid;
}

bool RequestLinks::fits(const Io& request, const Io& command) const
{
    const bool isDuring = request.isSent() && request.submitted() < command.start && command.start < request.end;
    // A passed-through request can carry any command.
    if (!isDuring || (request.kind != command.kind && request.kind != IoKind::Other))
        return false;
    if (command.offset == Io::noOffset || request.offset == Io::noOffset)
        return shareThread(request, command);
    // The rest of a request that was partly done is sent again.
    if (request.requeues > 0 && request.size != Io::noSize)
        return command.offset >= request.offset && command.offset < request.offset + request.size;
    return command.offset == request.offset && (command.size == request.size || command.size == Io::noSize);
}

Row RequestLinks::requestOf(const DeviceLog& bus, Row command) const
{
    const Io& sent = bus.log.rows[command];
    if (!sent.isSent())
        return noRow;
    const BigVector<Io>& rows = requests_.rows;
    const auto later = static_cast<Row>(std::ranges::lower_bound(rows, sent.start, {}, &Io::first) - rows.begin());

    Row byRange = noRow;
    for (Row row = later; row > later - std::min(later, linkReach); --row) {
        const Io& request = rows[row - 1];
        if (!fits(request, sent))
            continue;
        if (shareThread(request, sent))
            return row - 1;
        if (byRange == noRow && request.isPaired())
            byRange = row - 1;
    }
    for (Row row = later; row < std::min<std::size_t>(rows.size(), later + linkReach); ++row) {
        if (rows[row].requeues > 0 && fits(rows[row], sent))
            return row;
    }
    return byRange;
}

std::vector<Row> RequestLinks::commandsOn(const DeviceLog& bus, Row request) const
{
    const Io& issued = requests_.rows[request];
    std::vector<Row> found;
    if (!issued.isSent())
        return found;
    const BigVector<Io>& rows = bus.log.rows;
    const auto firstAfter = [&](EventIndex event) {
        return static_cast<Row>(std::ranges::lower_bound(rows, event, {}, &Io::first) - rows.begin());
    };
    const Row later = firstAfter(issued.start);
    const Row first =
        issued.requeues > 0 ? std::max(firstAfter(issued.submitted()), later - std::min(later, linkReach)) : later;
    for (Row row = first; row < std::min<std::size_t>(rows.size(), later + linkReach); ++row) {
        if (rows[row].first() > issued.end)
            break;
        if (!rows[row].isSent() || !fits(issued, rows[row]) || requestOf(bus, row) != request)
            continue;
        found.push_back(row);
        if (row >= later)
            break;
    }
    return found;
}

BusCommands RequestLinks::commandsOf(Row request) const
{
    const DeviceLog* bus = busOf(requests_.deviceOf(requests_.rows[request]));
    std::vector<Row> rows = bus ? commandsOn(*bus, request) : std::vector<Row>();
    return {rows.empty() ? nullptr : bus, std::move(rows)};
}

bool RequestLinks::isInferred(Row request, const DeviceLog& bus, Row command) const
{
    return !shareThread(requests_.rows[request], bus.log.rows[command]);
}

RequestLinks RequestLinks::compute(Context& context)
{
    constexpr std::size_t samples = 64;
    const auto& logs = context.get<DeviceLogs>();
    RequestLinks links(logs.block->log);
    for (const IoDevice& disk : links.requests_.devices) {
        const DeviceLog*& best = links.busOfDisk_.emplace_back();
        std::size_t mostLinked = 0;
        for (const DeviceLog* bus : logs.buses) {
            std::size_t linked = 0;
            for (std::size_t at = 0; at < disk.rows.size(); at += std::max<std::size_t>(1, disk.rows.size() / samples))
                linked += links.commandsOn(*bus, disk.rows[at]).empty() ? 0 : 1;
            if (linked > mostLinked) {
                best = bus;
                mostLinked = linked;
            }
        }
    }
    return links;
}

}  // namespace tracelane
