#include "core/analysis/follow/io_by_process.h"

#include "core/analysis/block/block_requests.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/scan.h"
#include "core/analysis/f2fs/writes.h"
#include "core/analysis/follow/fsync_io.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace tracelane {
namespace {

enum class Submitter : std::uint8_t { Process, Writeback, GarbageCollection, Checkpoint };
constexpr std::array<std::string_view, 4> submitterKinds{"process", "writeback", "gc", "checkpoint"};
constexpr std::array<std::string_view, 4> submitterLabels{"", "[writeback]", "[f2fs GC]", "[f2fs checkpoint]"};

Submitter submitterNamed(Bytes thread)
{
    if (thread.starts_with("f2fs_gc"))
        return Submitter::GarbageCollection;
    if (thread.starts_with("f2fs_ckpt"))
        return Submitter::Checkpoint;
    return thread.starts_with("kworker/u") || thread.starts_with("flush-") ? Submitter::Writeback : Submitter::Process;
}

struct Creditor {
    Submitter kind = Submitter::Process;
    std::optional<std::int32_t> pid;
    std::optional<Bytes> name;
};

class IoCredits {
public:
    [[nodiscard]] static IoCredits compute(Context& context) { return IoCredits(context); }

    [[nodiscard]] std::size_t size() const { return writes.events.size() + log.rows.size(); }
    [[nodiscard]] const Io* ioOf(Row row) const
    {
        return row < writes.events.size() ? nullptr : &log.rows[row - writes.events.size()];
    }
    [[nodiscard]] EventIndex eventOf(Row row) const { return ioOf(row) ? ioOf(row)->submitted() : writes.events[row]; }
    [[nodiscard]] EventIndex placeOf(Row row) const { return ioOf(row) ? ioOf(row)->first() : writes.events[row]; }
    [[nodiscard]] bool isFromUfs() const { return &log != &requests_.log; }

    // For a row that has an event. An app's thread can be made to collect garbage or to write a checkpoint, and a
    // collection can end in a checkpoint.
    [[nodiscard]] Submitter kindOf(Row row) const
    {
        const Io* io = ioOf(row);
        if (!io)
            return Submitter::Process;
        const EventIndex event = io->submitted();
        const auto known = kindOfThread_[trace.threadId(event)];
        const Submitter byName = known ? *known : submitterNamed(nameOf(row).value_or(""));
        if (byName == Submitter::Checkpoint || checkpoints_.onThreads.around(event) != noRow)
            return Submitter::Checkpoint;
        if (collections_.onThreads.around(event) != noRow)
            return Submitter::GarbageCollection;
        return byName == Submitter::Writeback && io->kind != IoKind::Write ? Submitter::Process : byName;
    }

    [[nodiscard]] Creditor creditorOf(Row row, Submitter kind) const
    {
        if (kind != Submitter::Process)
            return {kind, std::nullopt, submitterLabels[static_cast<std::size_t>(kind)]};
        return {kind, trace.thread(eventOf(row)).pid, nameOf(row)};
    }

    const Trace& trace;
    const BufferedWrites& writes;
    const IoLog& log;

private:
    explicit IoCredits(Context& context)
        : trace(context.trace), writes(context.get<BufferedWrites>()), log(submittedIo(context)),
          requests_(context.get<BlockRequests>()), checkpoints_(context.get<Checkpoints>()),
          collections_(context.get<GarbageCollections>())
    {
        for (const Thread& thread : trace.threads())
            kindOfThread_.push_back(thread.name ? std::optional(submitterNamed(*thread.name)) : std::nullopt);
    }

    [[nodiscard]] std::optional<Bytes> nameOf(Row row) const
    {
        if (const auto& known = processNameOf(trace.thread(eventOf(row))))
            return *known;
        return ioOf(row) && !isFromUfs() ? requests_.submitterName(*ioOf(row)) : std::nullopt;
    }

    const BlockRequests& requests_;
    const Checkpoints& checkpoints_;
    const GarbageCollections& collections_;
    std::vector<std::optional<Submitter>> kindOfThread_;  // By its name.
};

struct ProcessIo : Creditor {
    EventIndex namedAt = 0;  // A process goes by its name at its last I/O, so by what it executed.
    std::uint64_t buffered = 0;
    std::uint64_t written = 0;
    std::uint64_t read = 0;
};

// Threads whose process is unknown share a row by name.
using CreditorKey = std::tuple<Submitter, std::optional<std::int32_t>, std::optional<Bytes>>;

void addCredit(std::map<CreditorKey, ProcessIo>& sums, const ProcessIo& more)
{
    ProcessIo& sum =
        sums.try_emplace({more.kind, more.pid, more.pid ? std::nullopt : more.name}, ProcessIo{{more.kind, more.pid}})
            .first->second;
    if (more.name && (!sum.name || more.namedAt >= sum.namedAt)) {
        sum.name = more.name;
        sum.namedAt = more.namedAt;
    }
    sum.buffered += more.buffered;
    sum.written += more.written;
    sum.read += more.read;
}

std::vector<ProcessIo> sumByProcess(const IoCredits& credits, const RowSet& picked, const Job& job)
{
    constexpr std::size_t perTask = 1 << 16;
    std::map<CreditorKey, ProcessIo> sums;
    parallelInOrder((credits.size() + perTask - 1) / perTask, job, [&](std::size_t task) -> std::function<void()> {
        std::unordered_map<std::uint64_t, ProcessIo> some;  // By thread and kind.
        std::pair<const std::uint64_t, ProcessIo>* latest = nullptr;
        const auto add = [&](Row row) {
            const Io* io = credits.ioOf(row);
            const EventIndex event = credits.eventOf(row);
            if (event == noEvent || (io && io->transferred() == 0))
                return;
            const Submitter kind = credits.kindOf(row);
            const std::uint64_t key = std::uint64_t{credits.trace.threadId(event)} << 8 | static_cast<unsigned>(kind);
            if (!latest || latest->first != key)
                latest = &*some.try_emplace(key, ProcessIo{credits.creditorOf(row, kind)}).first;
            ProcessIo& sum = latest->second;
            sum.namedAt = event;
            if (io) {
                (io->kind == IoKind::Read ? sum.read : sum.written) += io->transferred();
            } else {
                credits.trace.prefetchAfter(credits.writes.events, row);
                sum.buffered += credits.writes.copied(credits.trace.payload(event)).value_or(0);
            }
        };
        picked.forEach(add, task * perTask, (task + 1) * perTask);
        return [&sums, part = std::move(some)] {
            for (const auto& [key, sum] : part)
                addCredit(sums, sum);
        };
    });

    std::vector<ProcessIo> rows;
    rows.reserve(sums.size());
    for (const auto& [key, sum] : sums)
        rows.push_back(sum);
    std::ranges::stable_sort(rows, std::greater(),
                             [](const ProcessIo& of) { return std::tie(of.written, of.buffered, of.read); });
    return rows;
}

}  // namespace

Table makeIoCreditTable(Context& context)
{
    const auto& credits = context.get<IoCredits>();
    const auto timeOfRow = [&credits](Row row) { return credits.trace.time(credits.placeOf(row)); };
    Table table{.rowCount = credits.size()};
    table.span = [timeOfRow](Row row) { return TimeRange{timeOfRow(row), timeOfRow(row)}; };
    table.events = [&credits](Row row) { return presentEvents({credits.eventOf(row), credits.placeOf(row)}); };
    addColumn(table, "ts_ns", "Time", Unit::Time, timeOfRow);
    addThreadColumns(table, context.trace, [&credits](Row row) { return credits.eventOf(row); });
    addColumn(table, "size_bytes", "Size", Unit::Size, [&credits](Row row) {
        const Io* io = credits.ioOf(row);
        return io ? io->sizeValue() : Value(credits.writes.copied(credits.trace.payload(credits.eventOf(row))));
    });
    return table;
}

Table summariseIoByProcess(Context& context, const RowSet& picked)
{
    const auto& credits = context.get<IoCredits>();
    RecordTable<ProcessIo> rows(sumByProcess(credits, picked, context.job));
    const auto ifRecorded = [](bool isRecorded, std::uint64_t ProcessIo::* bytes) {
        return [=](const ProcessIo& of) { return isRecorded ? Value(of.*bytes) : Value(); };
    };
    const std::string credit = credits.isFromUfs()
                                   ? "From UFS commands, by their sender: the recording has no block requests"
                                   : "By the thread that inserted each request, else the one that issued it";
    addColumn(rows, "pid", "PID", Unit::Number, &ProcessIo::pid);
    addColumn(rows, "process_name", "Process", Unit::Text, &ProcessIo::name).key();
    addColumn(rows, "buffered_bytes", "Buffered", Unit::Size, ifRecorded(credits.writes.type, &ProcessIo::buffered))
        .help("What write() put in f2fs's page cache. It reaches the disk later, often as writeback")
        .measure();
    addColumn(rows, "block_write_bytes", "Written to disk", Unit::Size,
              ifRecorded(!credits.log.rows.empty(), &ProcessIo::written))
        .help(credit)
        .measure();
    addColumn(rows, "block_read_bytes", "Read from disk", Unit::Size,
              ifRecorded(!credits.log.rows.empty(), &ProcessIo::read))
        .help(credit)
        .measure();
    addColumn(rows, "kind", "Kind", Unit::Text, [](const ProcessIo& of) {
        return submitterKinds[static_cast<std::size_t>(of.kind)];
    }).hidden();
    if (credits.isFromUfs()) {
        context.addProblem({.kind = "io_credited_to_senders",
                            .severity = Severity::Note,
                            .message =
                                "The recording has no block requests, so I/O is credited to the thread that sent "
                                "each UFS command, which may be a kernel worker. Record block:block_rq_* too."});
    }
    return std::move(rows.table);
}

}  // namespace tracelane
