#include "core/analysis/device/request_links.h"

#include "core/trace/cached.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr Row linkReach = 256;        // How many rows of other threads may come between the two.
constexpr Row longestLife = 1 << 20;  // How many commands may go by while one request is sent again.

}  // namespace

bool RequestLinks::shareThread(const Io& request, const Io& command) const
{
    return trace_.thread(request.isSent() ? request.start : request.queued).tid == trace_.thread(command.start).tid;
}

bool RequestLinks::fits(const Io& request, const DeviceLog& bus, const Io& command) const
{
    // A passed-through request can carry any command.
    if ((request.kind != command.kind && request.kind != IoKind::Other) || request.submitted() == noEvent ||
        !command.isSent() || command.start > request.end)
        return false;
    const bool isAhead = command.start < request.submitted();
    if (isAhead && (!bus.log.precedesIssue || command.end < request.submitted() || !shareThread(request, command)))
        return false;
    if (const DeviceLog* own = busOfDisk_[requests_.deviceOf(request)]; own && own != &bus)
        return false;
    if (command.offset == Io::noOffset || request.offset == Io::noOffset)
        return shareThread(request, command) && (request.kind == command.kind || request.offset == Io::noOffset);
    // The rest of a request that was partly done is sent again.
    if (request.requeues > 0 && request.size != Io::noSize)
        return command.offset >= request.offset && command.offset < request.offset + request.size;
    return command.offset == request.offset && (command.size == request.size || command.size == Io::noSize ||
                                                (bus.log.packsRequests && command.size > request.size));
}

// A request's row is at its last issue, which can be long after the command of an earlier one.
Row RequestLinks::requeuedRequestOf(const DeviceLog& bus, const Io& command) const
{
    const auto place = [this](Row row) { return std::pair(requests_.rows[row].offset, requests_.rows[row].start); };
    const auto found = std::ranges::lower_bound(requeued_, std::pair(command.offset, command.start), {}, place);
    return found != requeued_.end() && fits(requests_.rows[*found], bus, command) ? *found : noRow;
}

Row RequestLinks::requestOf(const DeviceLog& bus, Row command) const
{
    const Io& sent = bus.log.rows[command];
    if (!sent.isSent())
        return noRow;
    const BigVector<Io>& rows = requests_.rows;
    const Row later = requests_.firstRowFrom(sent.start);
    if (bus.log.precedesIssue && requests_.limits.hasStarts) {
        for (Row row = later; row < std::min<std::size_t>(rows.size(), later + linkReach); ++row) {
            if (rows[row].isSent() && shareThread(rows[row], sent))
                return fits(rows[row], bus, sent) ? row : requeuedRequestOf(bus, sent);
        }
        return requeuedRequestOf(bus, sent);
    }

    Row byRange = noRow;
    for (Row row = later; row > later - std::min(later, linkReach); --row) {
        const Io& request = rows[row - 1];
        if (!fits(request, bus, sent))
            continue;
        if (shareThread(request, sent))
            return row - 1;
        if (byRange == noRow && (request.end != noEvent || !requests_.limits.hasEnds))
            byRange = row - 1;
    }
    const Row requeued = requeuedRequestOf(bus, sent);
    return requeued != noRow ? requeued : byRange;
}

// The command that carried this request behind another one's address.
Row RequestLinks::packedCommandOf(const DeviceLog& bus, const Io& request) const
{
    const BigVector<Io>& rows = bus.log.rows;
    const Row after = bus.log.firstRowFrom(request.end);
    if (!request.isPaired() || after == 0)
        return noRow;
    const Io& command = rows[after - 1];
    const bool carriesIt = command.isPaired() && command.start > request.start && command.end < request.end &&
                           command.kind == request.kind && command.size > request.size && shareThread(request, command);
    return carriesIt ? after - 1 : noRow;
}

std::vector<Row> RequestLinks::commandsOn(const DeviceLog& bus, Row request) const
{
    const Io& issued = requests_.rows[request];
    std::vector<Row> found;
    if (issued.submitted() == noEvent)
        return found;
    const BigVector<Io>& rows = bus.log.rows;
    const auto isItsOwn = [&](Row row) { return fits(issued, bus, rows[row]) && requestOf(bus, row) == request; };
    const Row later = bus.log.firstRowFrom(issued.first());
    const bool lastIsAhead = bus.log.precedesIssue && issued.isSent();

    if (issued.requeues > 0) {
        const Row first = bus.log.firstRowFrom(issued.submitted());
        for (Row row =
                 std::max(first - std::min(first, lastIsAhead ? linkReach : 0), later - std::min(later, longestLife));
             row < later; ++row) {
            if (isItsOwn(row))
                found.push_back(row);
        }
    } else if (lastIsAhead) {
        for (Row row = later; row > later - std::min(later, linkReach) && found.empty(); --row) {
            if (isItsOwn(row - 1))
                found.push_back(row - 1);
        }
    }
    for (Row row = later;
         !lastIsAhead && row < std::min<std::size_t>(rows.size(), later + linkReach) && rows[row].first() < issued.end;
         ++row) {
        if (!isItsOwn(row))
            continue;
        found.push_back(row);
        if (!rows[row].failed())  // Else the driver may try it again by itself.
            break;
    }
    if (const Row packed = found.empty() && bus.log.packsRequests ? packedCommandOf(bus, issued) : noRow;
        packed != noRow)
        found.push_back(packed);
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
    const Io& issued = requests_.rows[request];
    const Io& sent = bus.log.rows[command];
    return !shareThread(issued, sent) || (issued.transfers() && sent.hasRange() && issued.offset != sent.offset);
}

// The bus that has the commands of most of some of the disk's requests, if any has. Ranges tell more than flushes.
const DeviceLog* RequestLinks::findBus(const IoDevice& disk, std::span<const DeviceLog* const> buses) const
{
    constexpr std::size_t samples = 64;
    const DeviceLog* best = nullptr;
    std::size_t mostVotes = 0;
    for (const DeviceLog* bus : buses) {
        std::size_t votes = 0;
        for (std::size_t at = 0; at < disk.rows.size(); at += std::max<std::size_t>(1, disk.rows.size() / samples)) {
            if (!commandsOn(*bus, disk.rows[at]).empty())
                votes += requests_.rows[disk.rows[at]].hasRange() ? samples : 1;
        }
        if (votes > mostVotes) {
            best = bus;
            mostVotes = votes;
        }
    }
    return best;
}

RequestLinks RequestLinks::compute(Context& context)
{
    const auto& logs = context.get<DeviceLogs>();
    const IoLog& requests = logs.block->log;
    RequestLinks links(requests);
    const auto findRequeued = [&] {
        for (Row row = 0; row < requests.rows.size(); ++row) {
            if (requests.rows[row].requeues > 0)
                links.requeued_.push_back(row);
        }
        std::ranges::stable_sort(links.requeued_, {}, [&](Row row) { return requests.rows[row].offset; });
    };
    cached(context.trace.cache(), "requeued requests", context.job, findRequeued, links.requeued_);

    links.busOfDisk_.resize(requests.devices.size());
    for (std::size_t disk = 0; disk < requests.devices.size(); ++disk) {
        context.job.checkStop();
        links.busOfDisk_[disk] = links.findBus(requests.devices[disk], logs.buses);
    }
    return links;
}

}  // namespace tracelane
