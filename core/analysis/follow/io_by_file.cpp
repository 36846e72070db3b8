#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/follow/io_credits.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <map>
#include <set>
#include <tuple>

namespace tracelane {
namespace {

// An inode number that gets another path is another file.
using FileKey = std::pair<FileId, std::optional<Bytes>>;

struct FileIo {
    [[nodiscard]] FileKey key() const { return {file, path}; }

    FileId file;
    std::optional<std::string> path;
    std::uint64_t buffered = 0;
    std::uint64_t written = 0;
    std::uint64_t read = 0;
    std::uint64_t fsyncs = 0;
    TimeNs fsyncTime = 0;
    std::optional<std::string> topProcess;
};
TRACELANE_STORED(FileIo, file, path, buffered, written, read, fsyncs, fsyncTime, topProcess)

struct FileTally {
    struct Use {
        EventIndex event = noEvent;
        std::uint64_t weight = 0;
    };

    void add(const FileTally& later)
    {
        sum.buffered += later.sum.buffered;
        sum.written += later.sum.written;
        sum.read += later.sum.read;
        sum.fsyncs += later.sum.fsyncs;
        sum.fsyncTime = std::min(latestTime, sum.fsyncTime + later.sum.fsyncTime);
        for (const auto& [thread, use] : later.users)
            users[thread] = {use.event, users[thread].weight + use.weight};
    }

    FileIo sum;
    std::map<ThreadId, Use> users;
};

std::optional<Bytes> topProcessOf(const IoCredits& credits, const FileTally& tally)
{
    std::map<Bytes, std::uint64_t> weights;
    for (const auto& [thread, use] : tally.users) {
        if (const auto name = credits.nameOf({.event = use.event}))
            weights[*name] += use.weight;
    }
    const auto top = std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; });
    return top == weights.end() ? std::nullopt : std::optional(top->first);
}

using FileTallies = std::map<FileKey, FileTally>;

FileTallies tallyFiles(const IoCredits& credits, const FileNames& names, const RowSet& picked, std::size_t first,
                       std::size_t last)
{
    FileTallies tallies;
    FileTallies::value_type* latest = nullptr;
    FileTally::Use* use = nullptr;
    const auto add = [&](Row row) {
        const FileId file = credits.fileOf(row);
        if (!file)
            return;
        const IoShare* share = credits.shareOf(row);
        const EventIndex place = share ? share->submitted : credits.placeOf(row);
        if (const FileKey key{file, names.empty() ? std::nullopt : names.find(file, place)};
            !latest || latest->first != key) {
            latest = &*tallies.try_emplace(key).first;
            use = nullptr;
        }
        FileIo& sum = latest->second.sum;
        const std::uint64_t bytes = credits.bytesOf(row);
        if (share) {
            (credits.kindOf(*share) == IoKind::Read ? sum.read : sum.written) += bytes;
        } else if (const Row fsync = credits.fsyncOf(row); fsync != noRow) {
            ++sum.fsyncs;
            sum.fsyncTime = std::min(latestTime, sum.fsyncTime + credits.fsyncs.span(fsync).duration());
        } else {
            sum.buffered += bytes;
        }
        if (const EventIndex user = share ? share->origin : place; user != noEvent) {
            if (!use || credits.trace.threadId(use->event) != credits.trace.threadId(user))
                use = &latest->second.users[credits.trace.threadId(user)];
            *use = {user, use->weight + std::max<std::uint64_t>(bytes, 1)};
        }
    };
    picked.forEach(add, first, last);
    return tallies;
}

std::vector<FileIo> sumByFile(Context& context, const RowSet& picked)
{
    constexpr std::size_t perTask = 1 << 16;
    const auto& credits = context.get<IoCredits>();
    const auto& names = context.get<FileNames>();
    FileTallies tallies;
    parallelInOrder(
        (credits.size() + perTask - 1) / perTask, context.job, [&](std::size_t task) -> std::function<void()> {
            return [&tallies, part = tallyFiles(credits, names, picked, task * perTask, (task + 1) * perTask)] {
                for (const auto& [key, tally] : part)
                    tallies[key].add(tally);
            };
        });

    std::vector<FileIo> rows;
    rows.reserve(tallies.size());
    for (const auto& [key, tally] : tallies) {
        FileIo& row = rows.emplace_back(tally.sum);
        std::tie(row.file, row.path) = key;
        row.topProcess = topProcessOf(credits, tally);
    }
    std::ranges::stable_sort(rows, std::greater(), [](const FileIo& of) {
        return std::tuple(std::max(of.written, of.buffered), of.read, of.fsyncTime);
    });
    return rows;
}

struct AllFileIo {
    [[nodiscard]] static AllFileIo compute(Context& context)
    {
        AllFileIo all;
        const auto sum = [&] { all.rows = sumByFile(context, RowSet::all(context.get<IoCredits>().size())); };
        cached(context, ioByFileTable, sum, all.rows);
        return all;
    }

    std::vector<FileIo> rows;
};

// The bytes that may be some file's, although the recording does not say which.
struct UnexplainedIo {
    [[nodiscard]] static UnexplainedIo compute(Context& context)
    {
        const auto& credits = context.get<IoCredits>();
        const auto& volumes = context.get<Volumes>();
        const Bios& bios = context.get<Bios>();
        UnexplainedIo found;
        const auto find = [&] {
            std::optional<std::pair<IoKind, std::uint32_t>> latest;
            for (const IoShare& share : credits.origins.shares) {
                if (!share.isUnexplained() || credits.isRepeated(share))
                    continue;
                const std::uint32_t dev = share.bio != noRow ? bios.rows[share.bio].dev : credits.io.devOfRow(share.io);
                if (const std::pair place(credits.kindOf(share), dev); std::exchange(latest, place) != place)
                    found.where.insert({place.first, volumes.on(dev) ? dev : 0});
                found.bytes += share.bytes;
            }
        };
        cached(context, "unexplained I/O", find, found.where, found.bytes);
        found.isEverywhere = credits.origins.shares.empty() || !credits.io.areRequests();
        return found;
    }

    [[nodiscard]] bool has(IoKind kind, std::uint32_t dev) const
    {
        return isEverywhere || where.contains({kind, dev}) || where.contains({kind, 0});
    }

    std::set<std::pair<IoKind, std::uint32_t>> where;  // By volume, or 0 if that is unknown too.
    std::uint64_t bytes = 0;
    bool isEverywhere = false;  // Commands are of one bus only.
};

void addDiskColumn(RecordTable<FileIo>& rows, Context& context, IoKind kind)
{
    const auto& unexplained = context.get<UnexplainedIo>();
    const auto& origins = context.get<IoOrigins>();
    const bool isWrite = kind == IoKind::Write;
    const bool isPartial =
        unexplained.isEverywhere || std::ranges::any_of(unexplained.where, [&](auto of) { return of.first == kind; });
    const bool isInferred = !isWrite && origins.hasInferred;
    addColumn(rows, isWrite ? "block_write_bytes" : "block_read_bytes", isWrite ? "Written to disk" : "Read from disk",
              Unit::Size,
              [&unexplained, kind, isWrite](const FileIo& of) {
                  const std::uint64_t bytes = isWrite ? of.written : of.read;
                  return bytes == 0 && unexplained.has(kind, of.file.dev) ? Value() : Value(bytes);
              })
        .help("Bytes of this file's data that went to or from the disk, including writeback and read-ahead")
        .measure()
        .estimateIf(
            isPartial || isInferred,
            fmt::format("{} Record {} and block:*.",
                        isPartial
                            ? "The true value may be higher, since some I/O could not be tied to a file."
                            : "Some reads are counted for a file only because they start where its last read ended.",
                        context.get<FileSystems>().list(&FileSystem::recordForFiles)))
        .estimateIf(!isPartial && !isInferred && !origins.missingForPurposes.empty(),
                    fmt::format("Inferred. Record {}.", origins.missingForPurposes));
}

FileKey keyOfFileRow(Item item)
{
    const auto cell = [&](const char* name) { return item.table->findColumn(name)->get(item.row); };
    const Value path = cell("path");
    return {{static_cast<std::uint32_t>(kernelDevice(static_cast<std::uint64_t>(cell("dev").integer()))),
             static_cast<std::uint64_t>(cell("ino").integer())},
            path.isNull() ? std::nullopt : std::optional(path.text())};
}

}  // namespace

Table summariseIoByFile(Context& context, const RowSet& picked)
{
    const auto& volumes = context.get<Volumes>();
    const auto& systems = context.get<FileSystems>();
    const bool isAll = picked.size() == context.get<IoCredits>().size();
    const std::vector<FileIo> files = isAll ? context.get<AllFileIo>().rows : sumByFile(context, picked);
    const auto systemOf = [&volumes](const FileIo& of) { return volumes.on(of.file.dev); };
    const auto knowsWrites = [=](const FileIo& of) {
        return of.buffered > 0 || (systemOf(of) && systemOf(of)->seesAllWrites);
    };
    const auto knowsFsyncs = [=](const FileIo& of, bool needsBothEnds) {
        const FileSystem* system = systemOf(of);
        return system && (system->recordForFsyncs.empty() || (system->fsync.begin && system->fsync.end) ||
                          (!needsBothEnds && of.fsyncs > 0));
    };
    const bool knowsAllFsyncs = std::ranges::all_of(files, [&](const FileIo& of) { return knowsFsyncs(of, true); });

    RecordTable<FileIo> rows(files);
    rows.table.rowNoun = "file";
    addDeviceColumn(rows.table, rows.perRow([](const FileIo& of) { return of.file.dev; })).role(ColumnRole::DeviceKey);
    addColumn(rows, "ino", "Inode", Unit::Number, [](const FileIo& of) { return of.file.ino; }).key();
    addColumn(rows, "path", "File", Unit::Text, [](const FileIo& of) { return of.key().second; })
        .partlyKnownUnless(std::ranges::all_of(files, [](const FileIo& of) { return of.path.has_value(); }),
                           FileNames::toRecord);
    addColumn(rows, "buffered_bytes", "Buffered", Unit::Size,
              [=](const FileIo& of) { return knowsWrites(of) ? Value(of.buffered) : Value(); })
        .help("What write() put in the page cache")
        .measure()
        .partlyKnownUnless(std::ranges::all_of(files, knowsWrites), systems.list(&FileSystem::recordForWrites));
    addDiskColumn(rows, context, IoKind::Write);
    addDiskColumn(rows, context, IoKind::Read);
    const bool isUnsure = std::ranges::any_of(
        rows.table.columns, [](const Column& of) { return !of.hint.empty() && of.role == ColumnRole::Measure; });
    addColumn(rows, "fsyncs", "fsyncs", Unit::Count,
              [=](const FileIo& of) { return knowsFsyncs(of, false) ? Value(of.fsyncs) : Value(); })
        .measure()
        .partlyKnownUnless(knowsAllFsyncs, systems.list(&FileSystem::recordForFsyncs));
    addColumn(rows, "fsync_ns", "In fsync", Unit::Duration,
              [=](const FileIo& of) { return knowsFsyncs(of, true) ? Value(of.fsyncTime) : Value(); })
        .help("The total time spent in these fsyncs")
        .measure()
        .partlyKnownUnless(knowsAllFsyncs, systems.list(&FileSystem::recordForFsyncs));
    addColumn(rows, "top_process", "Top process", Unit::Text,
              [](const FileIo& of) { return std::optional<Bytes>(of.topProcess); })
        .help("The process that wrote and read most of these bytes")
        .estimateIf(isUnsure, "Only the I/O that could be tied to this file is counted.");
    addColumn(rows, "fs", "File system", Unit::Text,
              [&volumes](const FileIo& of) { return volumes.nameOn(of.file.dev); });

    if (const std::uint64_t bytes = context.get<UnexplainedIo>().bytes; bytes > 0 && !files.empty()) {
        context.addProblem({.kind = "io_without_file",
                            .severity = Severity::Note,
                            .count = bytes,
                            .message = fmt::format("{} of disk reads and writes could not be tied to a file, so "
                                                   "io-by-file leaves them out. Record {} and block:*.",
                                                   displaySize(static_cast<double>(bytes)),
                                                   systems.list(&FileSystem::recordForFiles))});
    }
    return std::move(rows.table);
}

Item findFileOf(Context& context, FileId file, EventIndex event)
{
    const std::vector<FileIo>& rows = context.get<AllFileIo>().rows;
    const auto found = std::ranges::find(rows, FileKey(file, context.get<FileNames>().find(file, event)), &FileIo::key);
    return found == rows.end() ? Item{}
                               : Item{context.table(ioByFileTable).get(), static_cast<Row>(found - rows.begin())};
}

std::vector<Row> creditsOfFile(Context& context, Item file)
{
    const auto& credits = context.get<IoCredits>();
    const auto& names = context.get<FileNames>();
    const FileKey key = keyOfFileRow(file);
    std::vector<Row> rows;
    for (Row row = 0; row < credits.size(); ++row) {
        checkStopAt(context.job, row);
        const IoShare* share = credits.shareOf(row);
        if (credits.fileOf(row) == key.first &&
            names.find(key.first, share ? share->submitted : credits.placeOf(row)) == key.second)
            rows.push_back(row);
    }
    return rows;
}

std::optional<Explanation> explainFile(Context& context, Item item)
{
    if (item.table->name != ioByFileTable)
        return std::nullopt;
    enum Use : std::uint8_t { Read, Written, Buffered };
    const auto& credits = context.get<IoCredits>();
    std::vector<LaneItem> items;
    for (const Row row : creditsOfFile(context, item)) {
        const IoShare* share = credits.shareOf(row);
        const TimeNs time = credits.trace.time(credits.placeOf(row));
        if (share && share->fileSector != IoShare::noSector) {
            items.push_back({time, time, static_cast<double>(std::uint64_t{share->fileSector} << bioSectorShift),
                             credits.placeOf(row), 0, credits.kindOf(*share) == IoKind::Read ? Read : Written});
        } else if (const auto position = credits.writes.position(credits.placeOf(row));
                   position && row < credits.writes.events.size()) {
            items.push_back({time, time, static_cast<double>(*position), credits.placeOf(row), 0, Buffered});
        }
    }
    std::ranges::stable_sort(items, {}, &LaneItem::row);

    const auto [file, path] = keyOfFileRow(item);
    const std::string name = path ? printable(*path) : fmt::format("Inode {} on {}", file.ino, deviceText(file.dev));
    std::vector<std::string> facts;
    for (const auto& [column, what] : {std::pair("buffered_bytes", "written to the cache"),
                                       {"block_write_bytes", "written to the disk"},
                                       {"block_read_bytes", "read from the disk"}}) {
        if (const double bytes = item.table->findColumn(column)->get(item.row).real(); bytes > 0)
            facts.push_back(fmt::format("{} {}", displaySize(bytes), what));
    }
    if (const std::int64_t fsyncs = item.table->findColumn("fsyncs")->get(item.row).integer(); fsyncs > 0)
        facts.push_back(counted(static_cast<std::uint64_t>(fsyncs), "fsync"));
    if (const Value top = item.table->findColumn("top_process")->get(item.row); !top.isNull())
        facts.push_back("mostly by " + printable(top.text()));

    Explanation explanation{.sentence = fmt::format("{}: {}.", name, fmt::join(facts, ", "))};
    if (!items.empty()) {
        explanation.lanes.push_back({.id = fmt::format("file/{}/{}", deviceText(file.dev), file.ino),
                                     .title = name,
                                     .help = "Which offsets of the file were read or written when",
                                     .kind = LaneKind::Scatter,
                                     .unit = Unit::Size,
                                     .series = {{.items = LaneItems(std::move(items))}},
                                     .categories = {{"read from the disk", palette::read},
                                                    {"written to the disk", palette::write},
                                                    {"written to the cache", palette::other}},
                                     .table = context.events()});
    }
    return explanation;
}

}  // namespace tracelane
