#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/files/operations.h"
#include "core/analysis/follow/origins.h"

#include <array>
#include <set>

namespace tracelane {

// Where an fsync's time went. Each instant counts once, under the first of these that holds.
struct FsyncCost {
    TimeNs device = 0;  // One of its reads or writes was at the device.
    TimeNs flush = 0;
    TimeNs queue = 0;
    TimeNs pause = 0;  // Apart from those: how much of it a checkpoint or a commit that it needed took.
    std::uint64_t bytes = 0;
    std::uint32_t count = 0;
    bool isKnown = false;
    bool hasStarts = true;  // Whether all its I/O was seen to go to the device, and to end.
    bool hasEnds = true;
};

// The rows of TopIo that each fsync waited for. Nothing in the kernel's events says so: it is inference.
class FsyncIo {
public:
    [[nodiscard]] static FsyncIo compute(Context& context);

    // Each is ascending.
    [[nodiscard]] std::span<const Row> ownIoOf(Row fsync) const { return ofFsyncs_[fsync]; }
    [[nodiscard]] std::vector<Row> probableFlushesOf(Row fsync) const;  // Those that nobody is known to have asked for.
    [[nodiscard]] std::span<const Row> pausesOf(Row fsync) const;       // Places in Pauses::all.
    [[nodiscard]] std::span<const Row> ioOfPause(Row pause) const { return ofPauses_[pause]; }

    [[nodiscard]] const FsyncCost* costOf(Row fsync) const { return costs_[fsync].isKnown ? &costs_[fsync] : nullptr; }
    [[nodiscard]] bool seesQueue() const { return seesQueue_; }

private:
    class RowLists {
    public:
        RowLists() = default;
        RowLists(std::size_t count, std::vector<std::pair<Row, Row>> entries);  // Each is a list and a row for it.
        [[nodiscard]] std::span<const Row> operator[](Row list) const
        {
            return {rows_.data() + starts_[list], rows_.data() + starts_[list + 1]};
        }

        void serialize(auto& archive) { archive(starts_, rows_); }

    private:
        BigVector<std::uint32_t> starts_;
        BigVector<Row> rows_;
    };

    // When some I/O was at the device; that or a flush; those or in a queue.
    using BusyTimes = std::array<std::vector<TimeRange>, 3>;

    // Thousands of fsyncs can wait for one checkpoint, so what pauses did is summed once.
    struct Volume {
        std::set<std::uint32_t> units;
        std::vector<Row> pauses;
        Coverage paused;
        std::array<Coverage, 3> busy;
        std::vector<std::pair<EventIndex, std::uint64_t>> written;  // Each row's submission, and the bytes up to it.

        void serialize(auto& archive) { archive(units, pauses); }  // The rest serves only measure().
    };

    explicit FsyncIo(Context& context);
    void measureAll(Context& context);
    void findOwners(Context& context);
    void sumPauses(Volume& volume) const;
    void addBusyTimes(BusyTimes& busy, Row row) const;
    [[nodiscard]] FsyncCost measure(Row fsync) const;

    const Trace& trace_;
    const TopIo& io_;
    const Bios& bios_;
    const BioRoutes& routes_;
    const Fsyncs& fsyncs_;
    const Pauses& pauses_;
    bool seesQueue_ = false;
    RowLists ofFsyncs_;
    RowLists ofPauses_;
    RowLists biosOfFsyncs_;                                       // Only where requests were not recorded.
    std::vector<bool> hasCommands_;                               // By bio.
    std::vector<bool> isInPause_;                                 // By row.
    BigVector<std::uint8_t> mayFlush_;                            // By fsync.
    std::map<std::uint32_t, std::vector<Row>> unclaimedFlushes_;  // By unit.
    std::map<std::uint32_t, Volume> volumes_;
    BigVector<FsyncCost> costs_;
};

[[nodiscard]] Table makeFsyncTable(Context& context);
[[nodiscard]] Table summariseFsyncs(Context& context, const RowSet& picked);

}  // namespace tracelane
