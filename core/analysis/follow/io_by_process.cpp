#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/follow/io_credits.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <map>
#include <tuple>
#include <unordered_map>

namespace tracelane {
namespace {

struct ProcessIo {
    Creditor creditor;  // Its last, so that a process goes by the name of what it executed.
    std::optional<std::string> name;
    std::uint64_t buffered = 0;
    std::uint64_t written = 0;
    std::uint64_t read = 0;
};
TRACELANE_STORED(ProcessIo, creditor, name, buffered, written, read)

// Threads whose process is unknown share a row by name.
using CreditorKey = std::tuple<Creditor::Kind, std::optional<ProcessId>, std::optional<Bytes>>;

CreditorKey keyOf(const IoCredits& credits, const Creditor& creditor)
{
    if (creditor.event != noEvent && credits.trace.thread(creditor.event).pid)
        return {creditor.kind, credits.trace.thread(creditor.event).process, std::nullopt};
    return {creditor.kind, std::nullopt, credits.nameOf(creditor)};
}

void addCredit(const IoCredits& credits, std::map<CreditorKey, ProcessIo>& sums, const ProcessIo& more)
{
    ProcessIo& sum = sums.try_emplace(keyOf(credits, more.creditor), ProcessIo{more.creditor}).first->second;
    if (const auto name = credits.nameOf(more.creditor);
        name && (!sum.name || more.creditor.event >= sum.creditor.event)) {
        sum.name = name;
        sum.creditor = more.creditor;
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
            const IoShare* share = credits.shareOf(row);
            if (credits.fsyncOf(row) != noRow || (share && credits.isRepeated(*share)))
                return;
            const Creditor creditor = credits.creditorOf(row);
            const std::uint64_t thread = creditor.event == noEvent ? 0 : credits.trace.threadId(creditor.event);
            const std::uint64_t key = thread << 8 | static_cast<unsigned>(creditor.kind);
            if (!latest || latest->first != key)
                latest = &*some.try_emplace(key, ProcessIo{creditor}).first;
            ProcessIo& sum = latest->second;
            sum.creditor.event = std::max(sum.creditor.event, creditor.event);
            (!share                                   ? sum.buffered
             : credits.kindOf(*share) == IoKind::Read ? sum.read
                                                      : sum.written) += credits.bytesOf(row);
        };
        picked.forEach(add, task * perTask, (task + 1) * perTask);
        return [&, part = std::move(some)] {
            for (const auto& [key, sum] : part)
                addCredit(credits, sums, sum);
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

struct AllProcessIo {
    [[nodiscard]] static AllProcessIo compute(Context& context)
    {
        const auto& credits = context.get<IoCredits>();
        AllProcessIo all;
        const auto sum = [&] { all.rows = sumByProcess(credits, RowSet::all(credits.size()), context.job); };
        cached(context, ioByProcessTable, sum, all.rows);
        return all;
    }

    std::vector<ProcessIo> rows;
};

}  // namespace

Item findProcessOf(Context& context, const Creditor& creditor)
{
    const auto& credits = context.get<IoCredits>();
    const std::vector<ProcessIo>& rows = context.get<AllProcessIo>().rows;
    const auto found = std::ranges::find(rows, keyOf(credits, creditor),
                                         [&](const ProcessIo& of) { return keyOf(credits, of.creditor); });
    return found == rows.end() ? Item{}
                               : Item{context.table(ioByProcessTable).get(), static_cast<Row>(found - rows.begin())};
}

Table summariseIoByProcess(Context& context, const RowSet& picked)
{
    static constexpr auto kinds =
        std::to_array<std::string_view>({"process", "writeback", "gc", "checkpoint", "unknown"});
    const auto& credits = context.get<IoCredits>();
    const std::string forWrites = context.get<FileSystems>().list(&FileSystem::recordForWrites);
    const bool seesAllWrites = std::ranges::all_of(context.get<Volumes>().byDev,
                                                   [](const auto& volume) { return volume.second->seesAllWrites; });
    const bool seesDisks = credits.io.size() > 0 || !credits.origins.shares.empty();
    const bool isUnsure =
        !credits.origins.missingForOrigins.empty() || !credits.io.areRequests() || credits.origins.lacksOrigins;
    const std::string why = fmt::format(
        "Some I/O of kernel workers may not be counted for the app that caused it. Record {}.",
        !credits.io.areRequests()                   ? "block:*"
        : credits.origins.missingForOrigins.empty() ? context.get<FileSystems>().list(&FileSystem::recordForFiles)
                                                    : credits.origins.missingForOrigins);

    RecordTable<ProcessIo> rows(picked.size() == credits.size() ? context.get<AllProcessIo>().rows
                                                                : sumByProcess(credits, picked, context.job));
    rows.table.rowNoun = "process";
    addColumn(rows, "pid", "PID", Unit::Number, [&trace = context.trace](const ProcessIo& of) {
        return of.creditor.event == noEvent ? std::nullopt : trace.thread(of.creditor.event).pid;
    });
    addColumn(rows, "process_name", "Process", Unit::Text, [](const ProcessIo& of) {
        return std::optional<Bytes>(of.name);
    }).key();
    addColumn(rows, "buffered_bytes", "Buffered", Unit::Size, &ProcessIo::buffered)
        .help("What write() put in the page cache. It reaches the disk later")
        .measure()
        .estimateIf(!seesAllWrites, fmt::format("The true value may be higher. Record {}.", forWrites))
        .nullUnless(!credits.writes.types.empty(), forWrites);
    addColumn(rows, "block_write_bytes", "Written to disk", Unit::Size, &ProcessIo::written)
        .help("What it wrote to the disk itself, plus the later writeback of its buffered writes")
        .measure()
        .estimateIf(isUnsure, why)
        .nullUnless(seesDisks, "block:block_rq_*");
    addColumn(rows, "block_read_bytes", "Read from disk", Unit::Size, &ProcessIo::read)
        .measure()
        .estimateIf(isUnsure, why)
        .nullUnless(seesDisks, "block:block_rq_*");
    addColumn(rows, "kind", "Kind", Unit::Text, [](const ProcessIo& of) {
        return kinds.at(static_cast<std::size_t>(of.creditor.kind));
    }).hidden();
    if (credits.io.size() > 0 && !credits.io.areRequests()) {
        context.addProblem({.kind = "io_credited_to_senders",
                            .severity = Severity::Note,
                            .message =
                                "The recording has no block requests, so I/O that no bio explains is credited to "
                                "the thread that sent each command, which may be a kernel worker. Record "
                                "block:block_rq_* too."});
    }
    return std::move(rows.table);
}

}  // namespace tracelane
