#pragma once

#include "core/analysis/common/coverage.h"
#include "core/analysis/common/lazy.h"
#include "core/view/sorted_rows.h"
#include "core/view/table.h"

// What block requests and the commands of every bus have in common, so that depth, bursts, lanes and findings are
// written once.
namespace tracelane {

enum class IoKind : std::uint8_t { Read, Write, Flush, Discard, Other };

// How a command or request ended. Unknown where the recording does not tell.
enum class IoOutcome : std::uint8_t { Unknown, Ok, Error, TimedOut, Aborted, Reset };

[[nodiscard]] std::string_view nameOf(IoKind kind);
[[nodiscard]] std::string_view nameOf(IoOutcome outcome);  // "timed_out". Empty for Unknown.
[[nodiscard]] std::uint16_t colorOf(IoKind kind);

// One command or request.
struct Io {
    static constexpr std::uint64_t noOffset = UINT64_MAX;
    static constexpr std::uint32_t noSize = UINT32_MAX;

    std::uint64_t offset = noOffset;  // Bytes, as is the size.
    EventIndex queued = noEvent;      // Its insert, else its first issue if it was issued again.
    EventIndex start = noEvent;       // Where it went to the device, for the last time.
    EventIndex end = noEvent;
    std::uint32_t size = noSize;
    std::uint16_t unit = 0;      // An address space: a logical unit, a namespace or a disk.
    std::uint16_t category = 0;  // Into IoLog::categories.
    std::uint8_t status = 0;     // SCSI's.
    std::uint8_t requeues = 0;
    IoKind kind = IoKind::Other;
    IoOutcome outcome : 3 = IoOutcome::Unknown;
    bool hasStatus : 1 = false;
    bool suspect : 1 = false;  // Records were lost between its ends.
    bool continuous : 1 = false;
    bool endIsUntraced : 1 = false;  // The kernel has no event for its end, so none is missing.

    [[nodiscard]] bool isSent() const { return start != noEvent; }
    [[nodiscard]] bool isPaired() const { return isSent() && end != noEvent; }
    [[nodiscard]] bool failed() const { return outcome > IoOutcome::Ok; }
    [[nodiscard]] bool transfers() const { return kind == IoKind::Read || kind == IoKind::Write; }
    [[nodiscard]] bool isData() const { return transfers() || kind == IoKind::Discard; }
    [[nodiscard]] bool hasRange() const { return offset != noOffset && size != noSize; }
    [[nodiscard]] EventIndex first() const { return isSent() ? start : std::min(queued, end); }
    [[nodiscard]] EventIndex last() const { return end != noEvent ? end : start; }
    [[nodiscard]] EventIndex submitted() const { return queued != noEvent ? queued : start; }
    [[nodiscard]] std::uint64_t transferred() const { return transfers() && size != noSize ? size : 0; }
    [[nodiscard]] std::optional<std::uint64_t> offsetValue() const
    {
        return offset == noOffset ? std::nullopt : std::optional(offset);
    }
    [[nodiscard]] std::optional<std::uint32_t> sizeValue() const
    {
        return size == noSize ? std::nullopt : std::optional(size);
    }

    // The first failure stands: a command that timed out may still complete well.
    void conclude(IoOutcome result) { outcome = failed() || result == IoOutcome::Unknown ? outcome : result; }
};
static_assert(sizeof(Io) == 32);

// Blocks to bytes. What is unknown, or too large, gives Io::noOffset or Io::noSize.
template <typename Number>
[[nodiscard]] Number blocksToBytes(Number blocks, std::uint32_t blockBytes)
{
    constexpr Number unknown = std::numeric_limits<Number>::max();
    return blocks < unknown / blockBytes ? blocks * blockBytes : unknown;
}

// A device's paired rows going in and coming out, in time order.
struct IoSteps {
    [[nodiscard]] bool isEnd(std::size_t at) const { return (endBits[at / 64] >> at % 64 & 1) != 0; }

    BigVector<Row> rows;
    BigVector<std::uint64_t> endBits;
};
TRACELANE_STORED(IoSteps, rows, endBits)

struct IoQueue {
    struct Depth {  // In flight just after each end of a paired row. Stops at 65,535.
        std::uint16_t atStart;
        std::uint16_t atEnd;
    };

    BigVector<Depth> depths;
    std::vector<IoSteps> steps;  // By device.
};
TRACELANE_STORED(IoQueue, depths, steps)

// How each row stands among the others on its device.
struct IoOrder {
    BigVector<EventIndex> ctocFrom;  // noEvent where a row has none.
    BigVector<std::uint32_t> overtakenBy;
};
TRACELANE_STORED(IoOrder, ctocFrom, overtakenBy)

// Something with one queue: a host controller or a disk.
struct IoDevice {
    std::string name;
    std::uint64_t dev = 0;  // A disk's, in the kernel's encoding.
    SortedRows rows;
};
TRACELANE_STORED(IoDevice, name, dev, rows)

// A driver's work to get a device going again, from the first sign of trouble.
struct IoRecovery {
    TimeRange range;  // To its last step, or to where its first victim was sent again.
    EventIndex begin = noEvent;
    EventIndex end = noEvent;
    std::vector<EventIndex> victims;  // The starts of the rows that timed out or were cut short.
    std::vector<std::string> steps;   // Each kind once, in order: "the host was reset".
    Row resend = noRow;
};
TRACELANE_STORED(IoRecovery, range, begin, end, victims, steps, resend)

// What the recording lacks. Each text is empty where it lacks nothing.
struct IoLimits {
    bool hasStarts = true;  // Whether their event type was recorded.
    bool hasEnds = true;
    std::string recordEnds;  // The events that would tell: "block:block_rq_complete".
    std::string recordRanges;
    std::string recordOutcomes;
    std::string whyPartial;  // Sentences: why rows, or ends of rows, may be missing.
    std::string whyRangesInferred;
    std::string whyThreadsInferred;
    std::string whyOutcomesInferred;
    std::string whyNamesInvented;
};
TRACELANE_STORED(IoLimits, hasStarts, hasEnds, recordEnds, recordRanges, recordOutcomes, whyPartial, whyRangesInferred,
                 whyThreadsInferred, whyOutcomesInferred, whyNamesInvented)

struct IoLog {
    static constexpr std::size_t unitLimit = 4096;

    const Trace* trace = nullptr;
    std::string_view name;  // Of its table.
    std::string noun;       // "command"
    BigVector<Io> rows;     // By first().
    std::vector<Category> categories;
    std::vector<IoDevice> devices;
    std::vector<std::uint16_t> deviceOfUnit;
    std::vector<IoRecovery> recoveries;
    std::function<std::string(const Io&)> errorText;  // For one that failed: " with status BUSY", or nothing.
    IoLimits limits;

    bool precedesIssue = false;      // A command is traced just before its request's issue, not after.
    bool packsRequests = false;      // One command can carry several requests.
    bool repeatsAnotherLog = false;  // A lower layer's log has the same commands, and speaks for them.

    // Call once the members above are filled, apart from the devices' rows. Removes rows that have no event left, sets
    // `suspect` and `continuous`, and completes the recoveries and limits.
    void finish(const Job& job);

    // One step of a recovery, which goes on from the latest if that was just now. `step` and `victim` may be nothing.
    void addRecoveryStep(EventIndex event, TimeRange range, std::string_view step, EventIndex victim = noEvent);
    [[nodiscard]] bool isRecovering(TimeNs time) const;

    // Whether counts and rates take it in: those that were sent, or all if no start was recorded.
    [[nodiscard]] bool counts(const Io& io) const { return io.isSent() || !limits.hasStarts; }

    // Whether its latency can be trusted.
    [[nodiscard]] bool isTimed(const Io& io) const
    {
        return io.isPaired() && !io.suspect && !trace->info().countsTicks;
    }

    [[nodiscard]] std::uint16_t deviceOf(const Io& io) const { return deviceOfUnit[io.unit]; }
    [[nodiscard]] TimeRange span(const Io& io) const { return {trace->time(io.first()), trace->time(io.last())}; }
    [[nodiscard]] TimeNs latency(const Io& io) const { return trace->time(io.end) - trace->time(io.start); }
    [[nodiscard]] std::string describe(const Io& io) const;  // "4 KiB READ_10"
    [[nodiscard]] const IoQueue& queue(const Job& job = {}) const;
    [[nodiscard]] const IoOrder& order(const Job& job = {}) const;
    [[nodiscard]] EventIndex eventOf(const IoSteps& steps, std::size_t at) const
    {
        return steps.isEnd(at) ? rows[steps.rows[at]].end : rows[steps.rows[at]].start;
    }

    [[nodiscard]] std::size_t firstStepFrom(const IoSteps& steps, EventIndex event) const;
    [[nodiscard]] Row firstRowFrom(EventIndex event) const;  // rows.size() if there is none.

    // The row that starts or ends at this event, or noRow.
    [[nodiscard]] Row rowOf(EventIndex event) const;

    // A problem that counts the unpaired rows, if there are any.
    [[nodiscard]] std::optional<Problem> unpairedProblem(std::string kind, std::string_view what) const;

    Lazy<IoQueue> lazyQueue;
    Lazy<IoOrder> lazyOrder;

private:
    void findResends();
};

// All that pairing finds.
void serialize(auto& archive, IoLog& log)
{
    auto& [trace, name, noun, rows, categories, devices, deviceOfUnit, recoveries, errorText, limits, precedesIssue,
           packsRequests, repeatsAnotherLog, lazyQueue, lazyOrder] = log;
    archive(rows, categories, devices, deviceOfUnit, recoveries, limits, precedesIssue, packsRequests,
            repeatsAnotherLog);
}

}  // namespace tracelane
