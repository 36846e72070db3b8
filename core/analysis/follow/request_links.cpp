#include "core/analysis/follow/request_links.h"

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

Row RequestLinks::requestOf(Row command) const
{
    const Io& sent = commands_.rows[command];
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

std::vector<Row> RequestLinks::commandsOf(Row request) const
{
    const Io& issued = requests_.rows[request];
    std::vector<Row> found;
    if (!issued.isSent())
        return found;
    const BigVector<Io>& rows = commands_.rows;
    const auto firstAfter = [&](EventIndex event) {
        return static_cast<Row>(std::ranges::lower_bound(rows, event, {}, &Io::first) - rows.begin());
    };
    const Row later = firstAfter(issued.start);
    const Row first =
        issued.requeues > 0 ? std::max(firstAfter(issued.submitted()), later - std::min(later, linkReach)) : later;
    for (Row row = first; row < std::min<std::size_t>(rows.size(), later + linkReach); ++row) {
        if (rows[row].first() > issued.end)
            break;
        if (!rows[row].isSent() || !fits(issued, rows[row]) || requestOf(row) != request)
            continue;
        found.push_back(row);
        if (row >= later)
            break;
    }
    return found;
}

bool RequestLinks::isInferred(Row request, Row command) const
{
    return !shareThread(requests_.rows[request], commands_.rows[command]);
}

bool RequestLinks::isOnUfs(std::uint16_t disk) const
{
    constexpr std::size_t samples = 16;
    const SortedRows& rows = requests_.devices[disk].rows;
    for (std::size_t at = 0; at < rows.size(); at += std::max<std::size_t>(1, rows.size() / samples)) {
        if (!commandsOf(rows[at]).empty())
            return true;
    }
    return false;
}

}  // namespace tracelane
