#include "core/analysis/block/block_requests.h"
#include "core/analysis/block/open_requests.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/scan.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct BlockRecord {
    BlockEvent request;
    EventIndex event = noEvent;
    bool failed = false;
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
        for (const auto& [key, rows] : overlapping_)
            pairAgain(rows);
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
    [[nodiscard]] bool isStale(EventIndex older, EventIndex now) const
    {
        constexpr TimeNs longestOverlap = 1'000'000'000;
        const TimeRange since{trace_.time(older), trace_.time(now)};
        return since.duration() > longestOverlap || gaps_.during(since);
    }

    void insert(const BlockRecord& record, const RequestKey& key)
    {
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
        rows_.push_back({.offset = request.offset(),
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
        rows_[row].start = noEvent;
        rows_.push_back(moved);
        return static_cast<Row>(rows_.size() - 1);
    }

    void issue(const BlockRecord& record, const RequestKey& key)
    {
        auto again = requeued_.firstFrom(key);
        while (requeued_.isAt(again, key) &&
               gaps_.during({trace_.time(rows_[again->second.id].start), trace_.time(record.event)}))
            again = requeued_.remove(again);
        const bool isAgain = requeued_.isAt(again, key);
        const Row row = isAgain ? moveRow(again->second.id) : addRow(record, key);
        if (isAgain)
            requeued_.remove(again);
        rows_[row].start = record.event;

        auto twin = inFlight_.firstFrom(key);
        while (inFlight_.isAt(twin, key) && isStale(rows_[twin->second.id].start, record.event)) {
            twin = inFlight_.remove(twin);
            overlapping_.erase(key);
        }
        if (inFlight_.isAt(twin, key))
            overlapping_.try_emplace(key, 1, twin->second.id).first->second.push_back(row);
        inFlight_.add(key, {row, record.request.sectors});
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

    void complete(const BlockRecord& record, const RequestKey& key)
    {
        const std::uint32_t sectors = record.request.sectors;
        auto request = takeInFlight(key);
        if (!request && sectors == 0 && record.request.operation == 'W') {
            // The end of a flush sequence, which is no request. But on old kernels a flush has no other end.
            const RequestKey flush = keyOf('F', BlockEvent::noSector);
            const auto open = inFlight_.firstFrom(flush);
            if (!inFlight_.isAt(open, flush) ||
                !result_.issues.rwbs(trace_.payload(rows_[open->second.id].start)).starts_with("FW"))
                return;
            request = takeInFlight(flush);
        }

        Io& io = rows_[request ? request->id : addRow(record, key)];
        io.outcome = io.failed() || record.failed ? IoOutcome::Error : IoOutcome::Ok;
        if (request && sectors < request->sectors)
            inFlight_.add({key.diskAndOperation, key.sector + sectors}, {request->id, request->sectors - sectors});
        else
            io.end = record.event;
    }

    // These rows share a key and were never all done at once. Unless the recording's end cut them off, a completion
    // is missing, and pairing oldest first gave every later row its successor's. The rows that lack one are those
    // after whose issue the number in flight never came back down.
    void pairAgain(const std::vector<Row>& twins)
    {
        constexpr TimeNs nearTheEnd = 100'000'000;
        std::vector<std::pair<EventIndex, IoOutcome>> ends;
        for (const Row row : twins) {
            if (rows_[row].end != noEvent)
                ends.emplace_back(rows_[row].end, IoOutcome{rows_[row].outcome});
        }
        if (ends.size() < 3 && trace_.range().end - trace_.time(rows_[twins.front()].start) <= nearTheEnd)
            return;
        std::ranges::sort(ends);

        std::vector<Row> open;
        std::vector<Row> answered;
        auto next = twins.begin();
        for (const auto& [end, outcome] : ends) {
            for (; next != twins.end() && rows_[*next].start < end; ++next)
                open.push_back(*next);
            answered.push_back(open.back());
            open.pop_back();
        }
        std::ranges::sort(answered);
        for (const Row row : twins) {
            rows_[row].end = noEvent;
            rows_[row].outcome = IoOutcome::Unknown;
        }
        for (std::size_t at = 0; at < ends.size(); ++at) {
            rows_[answered[at]].end = ends[at].first;
            rows_[answered[at]].outcome = ends[at].second;
        }
    }

    const Trace& trace_;
    BlockRequests& result_;
    BigVector<Io>& rows_;
    Gaps gaps_;
    std::map<std::uint64_t, std::uint16_t> units_;
    std::uint16_t unit_ = 0;  // Of the record in hand.
    OpenRequests waiting_;
    OpenRequests inFlight_;
    OpenRequests requeued_;
    std::map<RequestKey, std::vector<Row>> overlapping_;  // Twins in flight, since there last was none with the key.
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

    BlockPairing pairing(result);
    decodeInOrder<BlockRecord>(
        trace, {result.inserts.type, result.issues.type, result.requeues.type, result.completions.type}, context.job,
        [&](EventIndex event, BlockRecord& record) {
            const BlockEventFields& fields = result.fieldsOf(event);
            const Bytes payload = trace.payload(event);
            record = {fields(payload), event,
                      &fields == &result.completions && fields.errorOf(payload).value_or(0) != 0};
        },
        [&](const BlockRecord& record) { pairing.consume(record); });
    pairing.finish(context);
    return result;
}

}  // namespace tracelane
