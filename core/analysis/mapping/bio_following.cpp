#include "core/analysis/block/block_events.h"
#include "core/analysis/common/cached.h"
#include "core/analysis/common/coverage.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/files/file_system.h"
#include "core/analysis/mapping/bios.h"
#include "core/analysis/mapping/top_io.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>
#include <unordered_map>

namespace tracelane {
namespace {

enum class BioStep : std::uint8_t { Queue, Remap, Allocate, Complete, RequestComplete };

struct BioRecord {
    Bio bio;  // As the event describes it.
    std::uint64_t oldSector = 0;
    std::uint32_t oldDev = 0;
    BioStep step = BioStep::Queue;
};

class BioDecoder {
public:
    explicit BioDecoder(const Trace& trace)
        : trace_(&trace),
          fields_{BlockEventFields(trace, Bios::queueEvent), BlockEventFields(trace, Bios::remapEvent),
                  BlockEventFields(trace, "block:block_getrq"), BlockEventFields(trace, Bios::completeEvent),
                  BlockEventFields(trace, "block:block_rq_complete")},
          oldDev_(type(BioStep::Remap), "old_dev"), oldSector_(type(BioStep::Remap), "old_sector")
    {
    }

    [[nodiscard]] const EventType* type(BioStep step) const { return fields_[static_cast<std::size_t>(step)].type; }

    void operator()(EventIndex event, BioRecord& record) const
    {
        const auto* fields = std::ranges::find(fields_, &trace_->type(event), &BlockEventFields::type);
        const Bytes payload = trace_->payload(event);
        const BlockEvent read = (*fields)(payload);
        Bio& bio = record.bio;
        record.step = static_cast<BioStep>(fields - fields_.data());
        bio = {.sector = fields->sector(payload).value_or(0),
               .sectors = read.sectors,
               .dev = static_cast<std::uint32_t>(read.dev),
               .start = event,
               .kind = read.kind()};
        const Bytes flags = fields->rwbs(payload);
        bio.isReadAhead = flags.find('A') != Bytes::npos;
        bio.isMetadata = flags.find('M') != Bytes::npos;
        bio.flushes = flags.find('F') != Bytes::npos;
        if (record.step == BioStep::Remap) {
            record.oldDev = static_cast<std::uint32_t>(oldDev_(payload).value_or(0));
            record.oldSector = oldSector_(payload).value_or(0);
        }
    }

private:
    const Trace* trace_;
    std::array<BlockEventFields, 5> fields_;  // By step.
    NumberField oldDev_;
    NumberField oldSector_;
};

class BioFollower {
public:
    BioFollower(const Trace& trace, const TopIo& io, BigVector<Bio>& rows)
        : trace_(trace), io_(io), rows_(rows), gaps_(trace)
    {
    }

    void consume(const BioRecord& record)
    {
        switch (record.step) {
        case BioStep::Queue:
            return queue(record.bio);
        case BioStep::Remap:
            return remap(record);
        case BioStep::Allocate:
            return allocate(record.bio);
        case BioStep::Complete:
            return complete(record.bio);
        case BioStep::RequestComplete:
            return endFlushSequence(record.bio);
        }
    }

private:
    struct Key {
        std::uint32_t dev;
        IoKind kind;
        std::uint64_t sector;
        auto operator<=>(const Key&) const = default;
    };
    using OpenBios = std::pmr::multimap<Key, Row>;

    // The kernel emits a bio's steps down the stack on one thread, one after the other.
    struct Submitter {
        Row latest = noRow;
        Bio remapped;  // Where the latest remap sent it, with its parent. No start once it has arrived.
    };

    Submitter& submitterOf(EventIndex event) { return submitters_[trace_.thread(event).tid]; }

    static Key keyOf(const Bio& bio) { return {bio.dev, bio.kind, bio.sectors == 0 ? 0 : bio.sector}; }

    // md, and the majors that are handed out at boot: to the device mapper, but also to zram and virtual disks.
    [[nodiscard]] bool mayBeMapped(std::uint32_t dev) const
    {
        const std::uint32_t major = dev >> 20;
        return (major == 9 || (major >= 240 && major <= 254)) && !io_.unitOf(dev);
    }

    [[nodiscard]] bool isStale(Row row, EventIndex now) const
    {
        constexpr TimeNs longestTwins = 1'000'000'000;
        const TimeRange since{trace_.time(rows_[row].start), trace_.time(now)};
        return since.duration() > longestTwins || gaps_.during(since);
    }

    Row add(const Bio& bio)
    {
        if (bio.parent != noRow)
            rows_[bio.parent].hasChildren = true;
        rows_.push_back(bio);
        return static_cast<Row>(rows_.size() - 1);
    }

    void open(OpenBios& bios, const Key& key, Row row)
    {
        for (auto twin = bios.lower_bound(key); twin != bios.end() && twin->first == key;) {
            if (!isStale(twin->second, rows_[row].start))
                break;
            twin = bios.erase(twin);
        }
        bios.emplace(key, row);
    }

    void queue(Bio bio)
    {
        Submitter& submitter = submitterOf(bio.start);
        if (continuesRemap(submitter, bio.sector, bio)) {
            bio.parent = submitter.remapped.parent;
            bio.offsetInParent = submitter.remapped.offsetInParent;
        } else if (isRestOfSplit(submitter.latest, bio)) {
            return;
        } else {
            adopt(bio, submitter.latest);
        }
        const Row row = add(bio);
        submitter = {.latest = row};
        if (!io_.unitOf(bio.dev)) {
            open(open_, keyOf(bio), row);
            if (bio.flushes)
                latestFlush_[bio.dev] = row;
        } else if (bio.flushes) {
            const Key key{bio.dev, IoKind::Other, bio.sector};
            if (bio.sectors > 0)
                flushSequences_.erase(key);  // A disk with FUA of its own needed no sequence for the last one.
            open(flushSequences_, key, row);
        }
    }

    static bool continuesRemap(const Submitter& submitter, std::uint64_t sector, const Bio& bio)
    {
        const Bio& sent = submitter.remapped;
        return sent.start != noEvent && sent.kind == bio.kind && sent.sectors == bio.sectors &&
               (bio.sectors == 0 || sent.sector == sector);
    }

    // Some kernels queue what is left of a split bio again.
    [[nodiscard]] bool isRestOfSplit(Row latest, const Bio& bio) const
    {
        return latest != noRow && rows_[latest].dev == bio.dev && rows_[latest].kind == bio.kind &&
               rows_[latest].complete == noEvent && bio.sectors > 0 && rows_[latest].sector < bio.sector &&
               rows_[latest].end() == bio.end() && isJustAfter(latest, bio.start, 1'000'000);
    }

    [[nodiscard]] bool isJustAfter(Row row, EventIndex event, TimeNs reach) const
    {
        return trace_.time(event) - trace_.time(rows_[row].start) <= reach;
    }

    void remap(const BioRecord& record)
    {
        Submitter& submitter = submitterOf(record.bio.start);
        Bio above = record.bio;
        above.dev = record.oldDev;
        above.sector = record.oldSector;

        // The device mapper's event names the disk for a partition, whose own remap comes next.
        const bool isPartition = continuesRemap(submitter, above.sector, above) && above.sectors > 0;
        Row source = isPartition ? noRow : findOpen(above, submitter.latest);
        if (source == noRow) {
            above.isPartition = !mayBeMapped(above.dev);
            if (isPartition) {
                above.parent = submitter.remapped.parent;
                above.offsetInParent = submitter.remapped.offsetInParent;
            } else if (!above.isPartition) {
                above.start = noEvent;  // Queued before the recording began, or split and sent on by the mapper.
            } else {
                adopt(above, submitter.latest);
            }
            source = above.start == noEvent ? noRow : add(above);
        }
        submitter.remapped = record.bio;
        submitter.remapped.parent = source;
        if (source != noRow && above.sectors > 0)
            submitter.remapped.offsetInParent = static_cast<std::uint32_t>(above.sector - rows_[source].sector);
    }

    // The open bio that holds all of this part.
    Row findOpen(const Bio& part, Row latest)
    {
        const auto holds = [&](Row row) {
            const Bio& bio = rows_[row];
            return bio.dev == part.dev && bio.complete == noEvent && !bio.isPartition &&
                   (part.sectors == 0 ? bio.flushes
                                      : bio.kind == part.kind && bio.sector <= part.sector && part.end() <= bio.end());
        };
        if (latest != noRow && holds(latest))
            return latest;
        if (part.sectors == 0) {
            const auto flush = latestFlush_.find(part.dev);
            return flush != latestFlush_.end() && holds(flush->second) ? flush->second : noRow;
        }
        const auto after = open_.upper_bound(keyOf(part));
        return after != open_.begin() && holds(std::prev(after)->second) ? std::prev(after)->second : noRow;
    }

    // Targets such as verity, crypt and delay send a bio on with no remap event: at once, or later from a worker.
    void adopt(Bio& bio, Row latest)
    {
        constexpr TimeNs atOnce = 20'000'000;
        const auto isWaiting = [&](Row row) {
            const Bio& above = rows_[row];
            return above.dev != bio.dev && above.kind == bio.kind && above.sectors == bio.sectors &&
                   !above.hasChildren && above.complete == noEvent && mayBeMapped(above.dev);
        };
        std::map<std::uint32_t, std::uint64_t>& offsets = offsetsTo_[bio.dev];
        if (latest != noRow && isWaiting(latest) && isJustAfter(latest, bio.start, atOnce) &&
            rows_[latest].isReadAhead == bio.isReadAhead) {
            bio.parent = latest;
            if (bio.sectors > 0)
                offsets[rows_[latest].dev] = bio.sector - rows_[latest].sector;
        } else if (const auto& name = trace_.thread(bio.start).name;
                   bio.sectors > 0 && (!name || isKernelWorker(*name))) {
            bio.parent = findHeld(bio, offsets, isWaiting);
        }
        bio.isInferred = bio.parent != noRow;
    }

    // On each mapped device in turn, at the offset that it is known to have, else at the same sector.
    template <typename IsWaiting>
    Row findHeld(const Bio& bio, const std::map<std::uint32_t, std::uint64_t>& offsets, IsWaiting isWaiting)
    {
        constexpr int mostDevices = 256;
        constexpr int mostTwins = 16;
        auto device = open_.begin();
        for (int tried = 0; device != open_.end() && tried < mostDevices; ++tried) {
            const std::uint32_t dev = device->first.dev;
            const auto known = offsets.find(dev);
            const Key key{dev, bio.kind, bio.sector - (known == offsets.end() ? 0 : known->second)};
            auto twin = open_.lower_bound(key);
            for (int at = 0; at < mostTwins && twin != open_.end() && twin->first == key; ++at, ++twin) {
                if (isWaiting(twin->second))
                    return twin->second;
            }
            device = open_.upper_bound({dev, IoKind::Other, UINT64_MAX});
        }
        return noRow;
    }

    void allocate(const Bio& part)
    {
        const Row latest = submitterOf(part.start).latest;
        if (latest != noRow && rows_[latest].dev == part.dev && keyOf(rows_[latest]) == keyOf(part) &&
            rows_[latest].allocated == noEvent)
            rows_[latest].allocated = part.start;
    }

    void complete(const Bio& done)
    {
        auto found = open_.lower_bound(keyOf(done));
        if (found == open_.end() || found->first != keyOf(done)) {
            // A bio that was split ends as its last part, or empty at its end.
            const IoKind kind = done.sectors > 0 ? done.kind : IoKind::Write;
            found = open_.lower_bound({done.dev, kind, done.sector});
            if (found == open_.begin())
                return;
            --found;
            if (found->first.dev != done.dev || found->first.kind != kind || rows_[found->second].end() != done.end())
                return;
        }
        rows_[found->second].complete = done.start;
        open_.erase(found);
    }

    // When the flushes around a request are done, it is completed again, empty.
    void endFlushSequence(const Bio& done)
    {
        if (done.sectors > 0 || done.kind == IoKind::Flush)
            return;
        const Key key{done.dev, IoKind::Other, done.sector};
        if (const auto found = flushSequences_.lower_bound(key);
            found != flushSequences_.end() && found->first == key) {
            rows_[found->second].complete = done.start;
            flushSequences_.erase(found);
        }
    }

    const Trace& trace_;
    const TopIo& io_;
    BigVector<Bio>& rows_;
    Gaps gaps_;
    std::pmr::unsynchronized_pool_resource pool_;
    OpenBios open_{&pool_};  // On devices that have no requests.
    OpenBios flushSequences_{&pool_};
    std::unordered_map<std::int32_t, Submitter> submitters_;
    std::map<std::uint32_t, Row> latestFlush_;
    std::map<std::uint32_t, std::map<std::uint32_t, std::uint64_t>> offsetsTo_;  // By the lower device, then the upper.
};

void addFileSystemBios(Bios& bios, Context& context)
{
    const Trace& trace = context.trace;
    std::vector<const EventType*> types;
    std::vector<const EventReader<SubmittedBio>*> readers(trace.types().size());
    for (const FileSystem* system : context.get<FileSystems>().all) {
        for (const EventReader<SubmittedBio>& reader : system->bios) {
            if (reader.type) {
                types.push_back(reader.type);
                readers[reader.type->id] = &reader;
            }
        }
    }
    trace.forEach(types, context.job, [&](EventIndex event) {
        const auto bio = readers[trace.typeId(event)]->read(trace.payload(event));
        if (bio && bio->bytes >> bioSectorShift > 0 && bio->bytes <= UINT32_MAX) {
            bios.rows.push_back({.sector = bio->sector,
                                 .sectors = static_cast<std::uint32_t>(bio->bytes >> bioSectorShift),
                                 .dev = bio->dev,
                                 .start = event,
                                 .kind = bio->isWrite ? IoKind::Write : IoKind::Read});
        }
    });
    bios.fromFileSystems = !bios.rows.empty();
}

}  // namespace

Bios Bios::compute(Context& context)
{
    using enum BioStep;
    Bios bios;
    const BioDecoder decoder(context.trace);
    const auto follow = [&] {
        if (!decoder.type(Queue)) {
            addFileSystemBios(bios, context);
            return;
        }
        bios.rows.reserve(decoder.type(Queue)->count + (decoder.type(Remap) ? decoder.type(Remap)->count : 0));
        BioFollower follower(context.trace, context.get<TopIo>(), bios.rows);
        decodeInOrder<BioRecord>(context.trace,
                                 {decoder.type(Queue), decoder.type(Remap), decoder.type(Allocate),
                                  decoder.type(Complete), decoder.type(RequestComplete)},
                                 context.job, decoder, [&](const BioRecord& record) { follower.consume(record); });
    };
    cached(context, tableName, follow, bios);
    return bios;
}

std::pair<Row, std::uint64_t> Bios::rootOf(Row row) const
{
    constexpr int deepestStack = 64;
    std::uint64_t offset = 0;
    for (int depth = 0; rows[row].parent != noRow && depth < deepestStack; ++depth) {
        offset += rows[row].offsetInParent;
        row = rows[row].parent;
    }
    return {row, offset};
}

bool isKernelWorker(Bytes name)
{
    constexpr auto prefixes =
        std::to_array<Bytes>({"kworker/", "flush-", "ksoftirqd/", "swapper", "<idle>", "dmcrypt_", "kcryptd",
                              "kverityd", "dm-delay", "mmcqd", "mmc-cmdqd", "scsi_eh_", "irq/"});
    const bool isLoopWorker = name.starts_with("loop") && name.find_first_not_of("0123456789", 4) == Bytes::npos;
    return isLoopWorker || std::ranges::any_of(prefixes, [&](Bytes prefix) { return name.starts_with(prefix); });
}

}  // namespace tracelane
