#include "core/analysis/block/block_requests.h"
#include "core/analysis/block/open_requests.h"
#include "core/analysis/block/reissues.h"
#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/common/recorded.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct BlockRecord {
    BlockEvent request;
    EventIndex event = noEvent;
    IoOutcome outcome = IoOutcome::Unknown;
};

IoOutcome outcomeOfError(std::optional<std::int64_t> error)
{
    constexpr std::int64_t timedOut = -110;
    return !error               ? IoOutcome::Unknown
           : *error == 0        ? IoOutcome::Ok
           : *error == timedOut ? IoOutcome::TimedOut
                                : IoOutcome::Error;
}

// 3.x kernels can trace no completion of a flush, only the empty one of the request that asked for it.
struct DiskHistory {
    bool completesFlushes = false;
    EventIndex latestCompletion = 0;  // Of a request with data.
};

class BlockPairing {
public:
    explicit BlockPairing(BlockRequests& result)
        : trace_(result.trace), result_(result), rows_(result.log.rows), gaps_(result.trace)
    {
        const auto countOf = [](const BlockEventFields& fields) { return fields.type ? fields.type->count : 0; };
        rows_.reserve(countOf(result.issues) + countOf(result.completions));
    }

    void consume(const BlockRecord& record)
    {
        if (!selectDisk(record.request.dev)) {
            ++skipped_;
            return;
        }
        const RequestKey key = keyOf(record.request.operation, record.request.sector);
        if (isOfType(trace_, record.event, result_.issues.type))
            issue(record, key);
        else if (isOfType(trace_, record.event, result_.completions.type))
            complete(record, key);
        else if (isOfType(trace_, record.event, result_.inserts.type))
            insert(record, key);
        else
            requeue(key);
    }

    void finish(Context& context)
    {
        for (const auto& [dev, unit] : units_) {
            unit_ = unit;
            retireOldFlush();
        }
        for (auto& [key, twins] : overlapping_)
            unresolved_.push_back(std::move(twins));
        std::ranges::sort(unresolved_);
        setLimits(resolveTwins(result_.log, unresolved_, hasRequeueEvents_));

        // A request with no issue was added at its completion, and begins at its insert.
        std::erase_if(rows_, [](const Io& io) { return io.first() == noEvent; });
        if (!std::ranges::is_sorted(rows_, {}, &Io::first))
            std::ranges::stable_sort(rows_, {}, &Io::first);
        result_.log.finish(context.job);
        if (auto problem = result_.log.unpairedProblem("block_unpaired", "block request"))
            context.addProblem(std::move(*problem));
        if (skipped_ > 0) {
            context.addProblem(
                {.kind = "block_not_understood",
                 .count = skipped_,
                 .message = fmt::format("The block tables and lanes leave out {} of disks past the first "
                                        "{}. The event table has them.",
                                        counted(skipped_, "event"), IoLog::unitLimit)});
        }
    }

private:
    void setLimits(bool inferredReissues)
    {
        IoLimits& limits = result_.log.limits;
        limits.recordEnds = notRecorded(trace_, {"block:block_rq_issue", "block:block_rq_complete"});
        limits.recordOutcomes = notRecorded(trace_, {"block:block_rq_complete"});
        if (inferredReissues)
            limits.whyPartial =
                "Requeues are inferred from repeated issues. To be sure, record block:block_rq_requeue.";
        if (!wasRecorded(trace_, "block:block_rq_insert"))
            limits.whyThreadsInferred = "Without block:block_rq_insert this is the thread that issued the request, "
                                        "which may be a kernel worker.";
        else if (!trace_.losses().empty())
            limits.whyThreadsInferred =
                "Where an insert was lost, this is the thread that issued the request, which may be a kernel worker.";
    }

    // False past the limit.
    bool selectDisk(std::uint64_t dev)
    {
        std::vector<std::uint64_t>& devs = result_.devs;
        if (!devs.empty() && devs[unit_] == dev)
            return true;
        if (devs.size() == IoLog::unitLimit && !units_.contains(dev))
            return false;
        unit_ = units_.try_emplace(dev, static_cast<std::uint16_t>(devs.size())).first->second;
        if (unit_ == devs.size()) {
            devs.push_back(dev);
            disks_.emplace_back();
            result_.log.devices.push_back({.name = deviceText(dev), .dev = dev});
            result_.log.deviceOfUnit.push_back(unit_);
        }
        return true;
    }

    [[nodiscard]] RequestKey keyOf(char operation, std::uint64_t sector) const
    {
        return {std::uint32_t{unit_} << 8 | static_cast<std::uint8_t>(operation), sector};
    }

    // Whether what began at `older` has more likely lost its next event than still waits beside a twin.
    [[nodiscard]] bool isStale(EventIndex older, EventIndex now, TimeNs longestOverlap = 1'000'000'000) const
    {
        const TimeRange since{trace_.time(older), trace_.time(now)};
        return since.duration() > longestOverlap || gaps_.during(since);
    }

    // Whether an issue may be a twin or a reissue of one that is in flight. A timeout can keep a request for minutes,
    // but flushes are too much alike to wait that long. A busy driver hands one back within a loss, too.
    [[nodiscard]] bool canOverlap(EventIndex earlier, const BlockRecord& record) const
    {
        constexpr TimeNs longestTimeout = 200'000'000'000;
        constexpr TimeNs atOnce = 50'000'000;
        if (record.request.sectors == 0)
            return !isStale(earlier, record.event);
        const bool mayBeReissue = !hasRequeueEvents_ && trace_.time(record.event) - trace_.time(earlier) <= atOnce &&
                                  (record.request.operation == 'R' || isKernelWorker(trace_.thread(record.event)));
        return mayBeReissue || !isStale(earlier, record.event, longestTimeout);
    }

    void insert(const BlockRecord& record, const RequestKey& key)
    {
        if (record.request.kind() == IoKind::Flush)
            result_.flushInserts.push_back({record.event, unit_});
        // A requeued request is inserted again, and many empty ones share one flush.
        if (requeued_.isAt(requeued_.firstFrom(key), key))
            return;
        auto twin = waiting_.firstFrom(key);
        while (waiting_.isAt(twin, key) && (record.request.sectors == 0 || isStale(twin->second.id, record.event)))
            twin = waiting_.remove(twin);
        waiting_.add(key, {record.event, record.request.sectors});
    }

    // The earliest of the inserts that were merged into this request, or noEvent.
    EventIndex takeInserts(const BlockRecord& record, RequestKey key)
    {
        const std::uint64_t end = key.sector + record.request.sectors;
        EventIndex earliest = noEvent;
        do {
            const auto next = waiting_.firstFrom(key);
            if (next == waiting_.end() || next->first.diskAndOperation != key.diskAndOperation)
                break;
            key.sector = next->first.sector + next->second.sectors;
            if (key.sector > end)
                break;
            // One that starts elsewhere may only be left over from a request whose issue was lost.
            if (next->first.sector == record.request.sector || !isStale(next->second.id, record.event))
                earliest = std::min(earliest, next->second.id);
            waiting_.remove(next);
        } while (key.sector < end);
        return earliest;
    }

    Row addRow(const BlockRecord& record, const RequestKey& key)
    {
        const BlockEvent& request = record.request;
        rows_.push_back(Io{.offset = request.offset(),
                           .queued = takeInserts(record, key),
                           .size = request.size(),
                           .unit = unit_,
                           .category = static_cast<std::uint16_t>(request.kind()),
                           .kind = request.kind()});
        return static_cast<Row>(rows_.size() - 1);
    }

    // Rows are in order of their last issue, so one that is issued again moves to the end.
    Row moveRow(Row row)
    {
        Io moved = rows_[row];
        moved.queued = moved.submitted();
        rows_[row].queued = rows_[row].start = noEvent;
        rows_.push_back(moved);
        return static_cast<Row>(rows_.size() - 1);
    }

    void issue(const BlockRecord& record, const RequestKey& key)
    {
        if (record.request.operation == 'F')
            retireOldFlush();
        auto again = requeued_.firstFrom(key);
        while (requeued_.isAt(again, key) &&
               gaps_.during({trace_.time(rows_[again->second.id].start), trace_.time(record.event)}))
            again = requeued_.remove(again);
        const bool isAgain = requeued_.isAt(again, key);
        const Row row = isAgain ? moveRow(again->second.id) : addRow(record, key);
        if (isAgain)
            requeued_.remove(again);
        rows_[row].start = record.event;

        if (const auto twin = inFlight_.firstFrom(key); inFlight_.isAt(twin, key)) {
            if (!canOverlap(rows_[inFlight_.lastOf(key)->second.id].start, record))
                giveUpOn(key);
            else
                overlapping_.try_emplace(key, 1, twin->second.id).first->second.push_back(row);
        }
        inFlight_.add(key, {row, record.request.sectors});
    }

    void giveUpOn(const RequestKey& key)
    {
        for (auto twin = inFlight_.firstFrom(key); inFlight_.isAt(twin, key);)
            twin = inFlight_.remove(twin);
        if (auto twins = overlapping_.extract(key))
            unresolved_.push_back(std::move(twins.mapped()));
    }

    // The newest flush in flight, if it is one that gets no completion of its own.
    [[nodiscard]] Io* oldStyleFlush()
    {
        const RequestKey key = keyOf('F', BlockEvent::noSector);
        if (disks_[unit_].completesFlushes || !inFlight_.isAt(inFlight_.firstFrom(key), key))
            return nullptr;
        Io& flush = rows_[inFlight_.lastOf(key)->second.id];
        return result_.issues.rwbs(trace_.payload(flush.start)).starts_with("FW") ? &flush : nullptr;
    }

    // Once the write behind such a flush is done, so is the flush, at a time that nothing tells.
    void retireOldFlush()
    {
        if (Io* flush = oldStyleFlush(); flush && flush->start < disks_[unit_].latestCompletion) {
            flush->endIsUntraced = true;
            giveUpOn(keyOf('F', BlockEvent::noSector));
        }
    }

    std::optional<OpenRequests::Open> takeInFlight(const RequestKey& key)
    {
        const auto oldest = inFlight_.firstFrom(key);
        if (!inFlight_.isAt(oldest, key))
            return std::nullopt;
        const OpenRequests::Open request = oldest->second;
        if (!inFlight_.isAt(inFlight_.remove(oldest), key) && !overlapping_.empty())
            overlapping_.erase(key);
        return request;
    }

    void requeue(const RequestKey& key)
    {
        // The driver turns a request down as it is issued, so of twins it is the newest.
        if (!inFlight_.isAt(inFlight_.firstFrom(key), key))
            return;
        const auto newest = inFlight_.lastOf(key);
        const OpenRequests::Open request = newest->second;
        inFlight_.remove(newest);
        overlapping_.erase(key);
        std::uint8_t& count = rows_[request.id].requeues;
        count += count < UINT8_MAX ? 1 : 0;
        requeued_.add(key, request);
    }

    // The end of a flush sequence is no request. But on old kernels a flush has no other end.
    void endFlushSequence(const BlockRecord& record)
    {
        const RequestKey key = keyOf('F', BlockEvent::noSector);
        if (record.request.hadRange)
            retireOldFlush();
        if (oldStyleFlush()) {
            complete(record, key);
        } else if (!result_.log.limits.hasStarts && !record.request.hadRange &&
                   waiting_.isAt(waiting_.firstFrom(key), key) && !disks_[unit_].completesFlushes) {
            BlockRecord flush = record;
            flush.request.operation = 'F';
            completeUnissued(flush, key);
        }
    }

    // Without its issue, only its insert tells whether a completion is of the whole request or of its first part.
    void completeUnissued(BlockRecord record, const RequestKey& key)
    {
        const std::uint32_t done = record.request.sectors;
        if (const auto insert = waiting_.firstFrom(key); !result_.log.limits.hasStarts && waiting_.isAt(insert, key))
            record.request.sectors = std::max(done, insert->second.sectors);
        const Row row = addRow(record, key);

        // A requeue inserts it again, from its own thread or a worker.
        for (auto again = waiting_.firstFrom(key); !result_.log.limits.hasStarts && waiting_.isAt(again, key);) {
            const Thread& thread = trace_.thread(again->second.id);
            const bool isSame = isKernelWorker(thread) ||
                                (rows_[row].queued != noEvent && thread.tid == trace_.thread(rows_[row].queued).tid);
            again = isSame ? waiting_.remove(again) : std::next(again);
        }
        rows_[row].end = record.event;
        advance({row, record.request.sectors}, done, record, key);
    }

    void advance(OpenRequests::Open request, std::uint32_t done, const BlockRecord& record, const RequestKey& key)
    {
        rows_[request.id].conclude(record.outcome);
        if (done < request.sectors)
            inFlight_.add({key.diskAndOperation, key.sector + done}, {request.id, request.sectors - done});
        else
            rows_[request.id].end = record.event;
    }

    void complete(const BlockRecord& record, const RequestKey& key)
    {
        const BlockEvent& completed = record.request;
        disks_[unit_].completesFlushes |= completed.operation == 'F';
        if (completed.sectors > 0)
            disks_[unit_].latestCompletion = record.event;
        if (const auto request = takeInFlight(key))
            advance(*request, completed.sectors, record, key);
        else if (completed.sectors == 0 && completed.operation == 'W')
            endFlushSequence(record);
        else
            completeUnissued(record, key);
    }

    const Trace& trace_;
    BlockRequests& result_;
    BigVector<Io>& rows_;
    Gaps gaps_;
    bool hasRequeueEvents_ = wasRecorded(trace_, "block:block_rq_requeue");
    std::map<std::uint64_t, std::uint16_t> units_;
    std::uint16_t unit_ = 0;  // Of the record in hand.
    OpenRequests waiting_;
    OpenRequests inFlight_;
    OpenRequests requeued_;
    std::map<RequestKey, Twins> overlapping_;  // Those that are still in flight.
    std::vector<Twins> unresolved_;
    std::vector<DiskHistory> disks_;  // By unit.
    std::uint64_t skipped_ = 0;
};

}  // namespace

BlockRequests BlockRequests::compute(Context& context)
{
    const Trace& trace = context.trace;
    BlockRequests result{trace};
    if (!result.issues.sector.field() && !result.completions.sector.field())
        return result;
    for (const IoKind kind : {IoKind::Read, IoKind::Write, IoKind::Flush, IoKind::Discard, IoKind::Other})
        result.log.categories.push_back({std::string(nameOf(kind)), colorOf(kind)});

    result.log.errorText = [&trace, fields = result.completions](const Io& io) {
        const auto error = io.end == noEvent ? 0 : fields.errorOf(trace.payload(io.end)).value_or(0);
        return error == 0 ? "" : fmt::format(" with error {}", error);
    };

    result.log.limits.hasStarts = wasRecorded(trace, "block:block_rq_issue");
    result.log.limits.hasEnds = wasRecorded(trace, "block:block_rq_complete");
    const auto pair = [&] {
        BlockPairing pairing(result);
        decodeInOrder<BlockRecord>(
            trace, {result.inserts.type, result.issues.type, result.requeues.type, result.completions.type},
            context.job,
            [&](EventIndex event, BlockRecord& record) {
                const BlockEventFields& fields = result.fieldsOf(event);
                const Bytes payload = trace.payload(event);
                record = {fields(payload), event,
                          &fields == &result.completions ? outcomeOfError(fields.errorOf(payload))
                                                         : IoOutcome::Unknown};
            },
            [&](const BlockRecord& record) { pairing.consume(record); });
        pairing.finish(context);
    };
    cached(context, tableName, pair, result.log, result.devs, result.flushInserts);
    return result;
}

}  // namespace tracelane
