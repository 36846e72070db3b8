#include "core/readers/blktrace/binary_records.h"
#include "core/readers/blktrace/blktrace_readers.h"
#include "core/readers/blktrace/event_sink.h"
#include "core/readers/common/problems.h"

#include <deque>
#include <queue>

namespace tracelane::blktrace {
namespace {

class BinaryReader {
public:
    BinaryReader(const ReaderInput& input, TraceBuilder& builder) : input_(input), builder_(builder)
    {
        const std::uint64_t wanted = input.options.previewBytes == 0 ? UINT64_MAX : input.options.previewBytes;
        files_.push_back(input.storage->bytes().substr(0, wanted));
        for (const StoragePtr& part : input.parts)
            files_.push_back(part->bytes());
    }

    StoragePtr read()
    {
        EventSink sink(input_, builder_, survey());
        mergeInto(sink);
        if (sink.empty() && (isCut_ || damagedBytes_ != 0))
            throw Malformed("it is cut short or damaged, and holds no whole event");
        if (isCut_ && input_.options.previewBytes == 0)
            reportIncomplete(builder_, "a file ends inside a record");
        reportCounted(builder_, "damaged", damagedBytes_, "byte",
                      "Skipped {} of zeros or damage, and read on past them. Copy the files again.");
        builder_.info.format = "blktrace";
        builder_.info.recorder = "blktrace";
        return sink.finish();
    }

private:
    [[nodiscard]] Translator survey()
    {
        Translator translator;
        for (const Bytes file : files_) {
            for (RecordCursor cursor(file); cursor.advance(); ++recordCount_) {
                checkStopAt(input_.job, recordCount_);
                if (cursor.kind() == RecordCursor::Kind::Action)
                    translator.survey(cursor.action());
            }
        }
        return translator;
    }

    // Each file is in time order. Takes from one for as long as it is the earliest.
    void mergeInto(EventSink& sink)
    {
        using Next = std::pair<TimeNs, std::size_t>;
        std::priority_queue<Next, std::vector<Next>, std::greater<>> next;
        std::deque<RecordCursor> cursors(files_.begin(), files_.end());
        for (std::size_t file = 0; file < cursors.size(); ++file) {
            if (step(cursors[file]))
                next.emplace(cursors[file].action().time, file);
        }
        for (std::uint64_t taken = 0; !next.empty();) {
            const std::size_t file = next.top().second;
            RecordCursor& cursor = cursors[file];
            next.pop();
            bool hasMore = true;
            do {
                if (++taken % 65'536 == 0)
                    input_.job.report("Reading", static_cast<double>(taken) / static_cast<double>(recordCount_));
                take(cursor, sink);
                hasMore = step(cursor);
            } while (hasMore && (next.empty() || cursor.action().time < next.top().first));
            if (hasMore)
                next.emplace(cursor.action().time, file);
        }
    }

    // Sequence numbers count what a hole took, unless it is at an end of the file.
    bool step(RecordCursor& cursor)
    {
        const std::uint64_t damagedBefore = cursor.damagedBytes();
        const bool isFirst = cursor.action().time == 0;
        const bool hasMore = cursor.advance();
        damagedBytes_ += cursor.damagedBytes() - damagedBefore;
        isCut_ = isCut_ || cursor.isCut();
        if ((cursor.damagedBytes() != damagedBefore && (isFirst || !hasMore)) ||
            (!hasMore && cursor.isCut() && files_.size() > 1)) {
            const bool isCpuKnown = hasMore || !isFirst;
            builder_.addLoss(isCpuKnown ? toCpuId(cursor.action().cpu) : noCpu,
                             hasMore ? cursor.action().time : latestTime, std::nullopt);
        }
        return hasMore;
    }

    void take(const RecordCursor& cursor, EventSink& sink)
    {
        const Action& action = cursor.action();
        if (cursor.kind() == RecordCursor::Kind::ThreadName) {
            sink.nameThread(action.tid, action.time, action.comm);
        } else if (cursor.kind() == RecordCursor::Kind::Action) {
            // `blkparse -d` counts the times of actions from 0, and leaves that of this note as it was.
            if (sink.empty() && wallClock_ && wallClock_->time >= 0 && wallClock_->time <= action.time)
                builder_.info.wallClockOffset = static_cast<TimeNs>(wallClock_->number) - wallClock_->time;
            sink.add(action);
        } else if (!wallClock_) {
            wallClock_ = action;
        }
    }

    const ReaderInput& input_;
    TraceBuilder& builder_;
    std::vector<Bytes> files_;
    std::optional<Action> wallClock_;
    std::uint64_t recordCount_ = 0;
    std::uint64_t damagedBytes_ = 0;
    bool isCut_ = false;
};

}  // namespace
}  // namespace tracelane::blktrace

namespace tracelane {

const Reader blktraceReader{
    blktrace::RecordCursor::startsWithRecord,
    [](const ReaderInput& input, TraceBuilder& builder) { return blktrace::BinaryReader(input, builder).read(); }};

}  // namespace tracelane
