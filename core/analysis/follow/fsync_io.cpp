#include "core/analysis/follow/fsync_io.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/mapping/flush_calls.h"

#include <algorithm>
#include <numeric>

namespace tracelane {
namespace {

// How much of `whole` the ranges cover, together with what `others` covers of `window`.
TimeNs unitedLength(std::vector<TimeRange>& ranges, TimeRange whole, const Coverage& others, TimeRange window)
{
    std::ranges::sort(ranges, {}, &TimeRange::start);
    TimeNs length = others.within(window);
    TimeNs reached = whole.start;
    for (const TimeRange range : ranges) {
        const TimeRange added{std::max(range.start, reached), std::min(range.end, whole.end)};
        if (added.duration() <= 0)
            continue;
        length += added.duration() -
                  others.within(TimeRange{std::max(added.start, window.start), std::min(added.end, window.end)});
        reached = added.end;
    }
    return length;
}

// Where a file system tells of each flush that an fsync asks for, an fsync that tells of none asked for none.
BigVector<std::uint8_t> findWhichMayFlush(const Fsyncs& fsyncs, Context& context)
{
    BigVector<std::uint8_t> mayFlush(fsyncs.rows.size(), 1);
    for (const FileSystem* system : context.get<FileSystems>().all) {
        for (const EventReader<bool>& reader : system->flushes) {
            for (Row row = 0; row < mayFlush.size() && reader.type; ++row)
                mayFlush[row] = &fsyncs.systemOf(row) == system ? 0 : mayFlush[row];
            context.trace.forEach({reader.type}, context.job, [&](EventIndex event) {
                if (const Row row = fsyncs.onThreads.around(event);
                    row != noRow && reader.read(context.trace.payload(event)).value_or(true))
                    mayFlush[row] = 1;
            });
        }
    }
    return mayFlush;
}

}  // namespace

FsyncIo::RowLists::RowLists(std::size_t count, std::vector<std::pair<Row, Row>> entries) : starts_(count + 1, 0)
{
    std::ranges::sort(entries);
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
    rows_.reserve(entries.size());
    for (const auto& [list, row] : entries) {
        ++starts_[list + 1];
        rows_.push_back(row);
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

FsyncIo::FsyncIo(Context& context)
    : trace_(context.trace), io_(context.get<TopIo>()), bios_(context.get<Bios>()), routes_(context.get<BioRoutes>()),
      fsyncs_(context.get<Fsyncs>()), pauses_(context.get<Pauses>()),
      seesQueue_(wasRecorded(trace_, io_.areRequests() ? "block:block_rq_insert" : Bios::queueEvent))
{
}

FsyncIo FsyncIo::compute(Context& context)
{
    FsyncIo io(context);
    cached(
        context, "fsync I/O", [&] { io.measureAll(context); }, io.ofFsyncs_, io.ofPauses_, io.mayFlush_,
        io.unclaimedFlushes_, io.volumes_, io.costs_);
    return io;
}

void FsyncIo::measureAll(Context& context)
{
    hasCommands_.resize(bios_.rows.size());
    isInPause_.resize(io_.size());
    mayFlush_ = findWhichMayFlush(fsyncs_, context);
    findOwners(context);
    for (auto& [dev, volume] : volumes_)
        sumPauses(volume);

    constexpr std::size_t perTask = 1024;
    costs_.resize(fsyncs_.rows.size());
    parallelFor((costs_.size() + perTask - 1) / perTask, context.job, [&](std::size_t task) {
        for (auto row = static_cast<Row>(task * perTask); row < std::min(costs_.size(), (task + 1) * perTask); ++row)
            costs_[row] = measure(row);
    });

    for (auto& [dev, volume] : volumes_)
        volume = {std::move(volume.units), std::move(volume.pauses)};
}

void FsyncIo::findOwners(Context& context)
{
    const auto& work = context.get<FileSystemWork>();
    std::vector<std::pair<Row, Row>> ofFsyncs;
    std::vector<std::pair<Row, Row>> ofPauses;
    const auto addToPause = [&](Row pause, Row row) {
        ofPauses.emplace_back(pause, row);
        isInPause_[row] = true;
        volumes_[pauses_.all[pause].dev].units.insert(io_.unitOfRow(row));
    };
    const auto add = [&](Row row, EventIndex submitted) {
        if (const Row pause = work.commitAround(submitted); pause != noRow)
            addToPause(pause, row);
        if (const Row fsync = fsyncs_.onThreads.around(submitted); fsync != noRow) {
            ofFsyncs.emplace_back(fsync, row);
            volumes_[fsyncs_.rows[fsync].dev].units.insert(io_.unitOfRow(row));
        }
    };

    for (const IoShare& share : context.get<IoOrigins>().shares) {
        checkStopAt(context.job, share.io);
        if (share.io != noRow)
            add(share.io, share.submitted);
        if (share.io != noRow && share.bio != noRow)
            hasCommands_[share.bio] = true;
    }
    const auto& flushes = context.get<FlushCalls>();
    std::set<Row> claimed;
    for (const auto& [flush, caller] : flushes.calls) {
        add(flush, caller);
        if (!work.isForOthers(caller))
            claimed.insert(flush);
    }
    for (const auto& [unit, rows] : flushes.flushesOfUnit) {
        for (const Row row : rows) {
            const EventIndex sender = io_[row].submitted();
            if (claimed.contains(row))
                continue;
            if (trace_.thread(sender).name && !work.isForOthers(sender))
                add(row, sender);
            else
                unclaimedFlushes_[unit].push_back(row);
        }
    }

    for (const EventSpan& fsync : fsyncs_.rows)
        volumes_[fsync.dev];
    for (auto& [dev, volume] : volumes_) {
        if (const BioRoutes::Placement* place = routes_.placementOf(dev))
            volume.units.insert(place->unit);
        else if (const auto unit = io_.unitOf(dev))
            volume.units.insert(*unit);
    }
    for (Row pause = 0; pause < pauses_.all.size(); ++pause) {
        const Pause& is = pauses_.all[pause];
        if (is.kind != PauseKind::Checkpoint && is.kind != PauseKind::JournalCommit)
            continue;
        volumes_[is.dev].pauses.push_back(pause);
        for (const std::uint32_t unit : volumes_[is.dev].units) {
            const std::vector<Row>& rows = unclaimedFlushes_[unit];
            auto next = std::ranges::lower_bound(rows, is.begin, {}, [this](Row row) { return io_[row].start; });
            for (int sides = 2; sides > 0 && next != rows.end() && io_[*next].end < is.end; --sides)
                addToPause(pause, *next++);
        }
    }

    std::vector<std::pair<Row, Row>> bios;
    for (Row row = 0; row < bios_.rows.size() && !bios_.fromFileSystems && !io_.areRequests(); ++row) {
        if (const Row fsync = fsyncs_.onThreads.around(bios_.rows[row].start);
            fsync != noRow && bios_.rows[row].parent == noRow)
            bios.emplace_back(fsync, row);
    }
    ofFsyncs_ = RowLists(fsyncs_.rows.size(), std::move(ofFsyncs));
    ofPauses_ = RowLists(pauses_.all.size(), std::move(ofPauses));
    biosOfFsyncs_ = RowLists(fsyncs_.rows.size(), std::move(bios));
}

void FsyncIo::addBusyTimes(BusyTimes& busy, Row row) const
{
    const Io& io = io_[row];
    if (io.end == noEvent)
        return;
    const TimeNs end = trace_.time(io.end);
    for (std::size_t level = io.kind == IoKind::Flush ? 1 : 0; level < 2 && io.isSent(); ++level)
        busy[level].push_back({trace_.time(io.start), end});
    if (io.submitted() != noEvent)
        busy[2].push_back({trace_.time(io.submitted()), end});
}

void FsyncIo::sumPauses(Volume& volume) const
{
    BusyTimes busy;
    std::vector<TimeRange> paused;
    for (const Row pause : volume.pauses) {
        paused.push_back(pauses_.all[pause].range);
        for (const Row row : ofPauses_[pause]) {
            addBusyTimes(busy, row);
            volume.written.emplace_back(
                std::clamp(io_[row].submitted(), pauses_.all[pause].begin, pauses_.all[pause].end),
                io_[row].transferred());
        }
    }
    volume.paused = Coverage(std::move(paused));
    for (std::size_t level = 0; level < busy.size(); ++level)
        volume.busy[level] = Coverage(std::move(busy[level]));
    std::ranges::sort(volume.written);
    for (std::size_t at = 1; at < volume.written.size(); ++at)
        volume.written[at].second += volume.written[at - 1].second;
}

// Its own is the last to finish, and it may have waited for the one before.
std::span<const Row> FsyncIo::pausesOf(Row fsync) const
{
    const EventSpan& span = fsyncs_.rows[fsync];
    if (!span.isPaired() || !fsyncs_.waitsForPause(fsync))
        return {};
    const std::vector<Row>& pauses = volumes_.at(span.dev).pauses;
    const auto endOf = [this](Row row) { return pauses_.all[row].end; };
    const auto last = std::ranges::lower_bound(pauses, span.end, {}, endOf);
    const auto first = std::ranges::lower_bound(pauses.begin(), last, span.begin, {}, endOf);
    return {last - std::min<std::ptrdiff_t>(last - first, 2), last};
}

// An fsync flushes each disk of its volume once, after its writes are done.
std::vector<Row> FsyncIo::probableFlushesOf(Row fsync) const
{
    const EventSpan& span = fsyncs_.rows[fsync];
    std::vector<Row> found;
    if (!span.isPaired() || mayFlush_[fsync] == 0 || !pausesOf(fsync).empty())
        return found;
    EventIndex written = span.begin;
    for (const Row row : ofFsyncs_[fsync]) {
        if (io_[row].kind == IoKind::Flush)
            return found;
        if (io_[row].end < span.end)
            written = std::max(written, io_[row].end);
    }
    for (const std::uint32_t unit : volumes_.at(span.dev).units) {
        const auto flushes = unclaimedFlushes_.find(unit);
        if (flushes == unclaimedFlushes_.end())
            continue;
        const auto after =
            std::ranges::lower_bound(flushes->second, span.end, {}, [this](Row row) { return io_[row].end; });
        if (after != flushes->second.begin() && io_[*std::prev(after)].start > written)
            found.push_back(*std::prev(after));
    }
    std::ranges::sort(found);
    return found;
}

FsyncCost FsyncIo::measure(Row fsync) const
{
    const EventSpan& span = fsyncs_.rows[fsync];
    const Volume& volume = volumes_.at(span.dev);
    // Commands are of one bus, so they tell nothing of a volume that has never been seen on it.
    const bool isSeen = io_.areRequests() || !volume.units.empty();
    if (!span.isPaired() || (!isSeen && biosOfFsyncs_[fsync].empty()))
        return {};

    FsyncCost cost{.isKnown = true};
    const TimeRange whole = fsyncs_.span(fsync);
    const std::span<const Row> pauses = pausesOf(fsync);
    TimeRange window;
    EventIndex windowStart = noEvent;
    if (!pauses.empty()) {
        windowStart = std::max(span.begin, pauses_.all[pauses.front()].begin);
        window = {trace_.time(windowStart), pauses_.all[pauses.back()].range.end};
        const auto eventOf = [](const auto& entry) { return entry.first; };
        const auto first = std::ranges::lower_bound(volume.written, windowStart, {}, eventOf);
        const auto last = std::ranges::upper_bound(volume.written, pauses_.all[pauses.back()].end, {}, eventOf);
        const auto bytesBefore = [&](auto place) {
            return place == volume.written.begin() ? 0 : std::prev(place)->second;
        };
        cost.count = static_cast<std::uint32_t>(last - first);
        cost.bytes = bytesBefore(last) - bytesBefore(first);
        cost.pause = volume.paused.within(window);
    }

    BusyTimes busy;
    const auto add = [&](Row row) {
        cost.hasStarts &= io_[row].isSent();
        cost.hasEnds &= io_[row].end != noEvent;
        addBusyTimes(busy, row);
        if (!isInPause_[row] || io_[row].submitted() < windowStart) {
            ++cost.count;
            cost.bytes += io_[row].transferred();
        }
    };
    std::ranges::for_each(ofFsyncs_[fsync], add);
    std::ranges::for_each(probableFlushesOf(fsync), add);

    // Without requests, a bio's time that no command covers is its queue time. Without commands too, it is all there
    // is.
    for (const Row row : biosOfFsyncs_[fsync]) {
        const Bio& bio = bios_.rows[row];
        const bool standsIn = !hasCommands_[row] && (bio.transfers() || ofFsyncs_[fsync].empty());
        if (standsIn) {
            ++cost.count;
            cost.bytes += bio.transfers() ? bio.bytes() : 0;
            cost.hasEnds &= bio.complete != noEvent;
        }
        const std::size_t first = !standsIn ? 2 : bio.kind == IoKind::Flush ? 1 : 0;
        for (std::size_t level = first; level < busy.size() && bio.complete != noEvent; ++level)
            busy[level].push_back({trace_.time(bio.start), trace_.time(bio.complete)});
    }

    cost.device = unitedLength(busy[0], whole, volume.busy[0], window);
    cost.flush = unitedLength(busy[1], whole, volume.busy[1], window) - cost.device;
    cost.queue = unitedLength(busy[2], whole, volume.busy[2], window) - cost.device - cost.flush;
    return cost;
}

}  // namespace tracelane
