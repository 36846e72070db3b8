#include "core/analysis/common/columns.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/files/volume_lanes.h"

namespace tracelane {
namespace {

constexpr std::string_view erofsReadTable = "erofs-reads";
constexpr int erofsSectorShift = 9;

// erofs counts in bytes. Data that does not start on a block lies inside an inode, and is read as metadata.
EventReader<Extent> erofsExtents(const EventType* type)
{
    constexpr std::uint64_t blockBytes = 4096;
    const NumberField dev(type, "dev");
    const NumberField nid(type, "nid");
    const NumberField from(type, "la");
    const NumberField address(type, "pa");
    const NumberField length(type, "plen");
    return {type, [=](Bytes payload) -> std::optional<Extent> {
                const std::uint64_t at = address(payload).value_or(0);
                const std::uint64_t bytes = (length(payload).value_or(0) + blockBytes - 1) / blockBytes * blockBytes;
                if (at == 0 || at % blockBytes != 0)
                    return std::nullopt;
                return Extent{fileIn(payload, dev, nid), from(payload).value_or(0) >> erofsSectorShift,
                              at >> erofsSectorShift, bytes >> erofsSectorShift};
            }};
}

struct Erofs : FileSystem {
    [[nodiscard]] static Erofs compute(Context& context)
    {
        const Trace& trace = context.trace;
        const auto type = [&](const std::string& name) { return recordedType(trace, "erofs:" + name); };
        Erofs system{{.name = "erofs",
                      .blockShift = 0,
                      .others = {type("erofs_readpage"), type("erofs_read_folio")},
                      .extents = {erofsExtents(type("erofs_map_blocks_exit")),
                                  erofsExtents(type("erofs_map_blocks_flatmode_exit")),
                                  erofsExtents(type("z_erofs_map_blocks_iter_exit"))},
                      .recordForFiles = "erofs:*"},
                     hasLargePages(trace) ? 14 : 12};
        std::vector<const EventType*> reads = system.others;
        for (const EventType* ahead : {type("erofs_readpages"), type("erofs_readahead")}) {
            system.announcements.push_back(
                announcing(ahead, Announcement::Kind::ReadAhead, "start", "nrpage", system.pageShift));
            reads.push_back(ahead);
        }
        system.reads = eventsOfTypes(trace, reads, context.job);
        return system;
    }

    int pageShift = 0;
    BigVector<EventIndex> reads;
};

Table makeErofsReadTable(Context& context)
{
    const Trace& trace = context.trace;
    const auto& erofs = context.get<Erofs>();
    const auto& names = context.get<FileNames>();
    const EventOfRow event = [&erofs](Row row) { return erofs.reads[row]; };
    const auto fileOf = [event, files = FileFields(trace)](Row row) { return files(event(row)); };
    const FieldByType pages(trace, {"nrpage"});

    Table table{.rowNoun = "read"};
    describeEventRows(table, trace, erofs.reads);
    addDeviceColumn(table, [fileOf](Row row) { return fileOf(row).dev; });
    addColumn(table, "ino", "Inode", Unit::Number, [fileOf](Row row) { return fileOf(row).ino; });
    addColumn(table, "path", "File", Unit::Text, [&names, fileOf, event](Row row) {
        return names.find(fileOf(row), event(row));
    }).hidden(names.empty());
    addColumn(table, "offset_bytes", "Offset", Unit::Offset,
              [&erofs, event, first = FieldByType(trace, {"start", "index"})](Row row) {
                  return first(event(row)) ? Value(*first(event(row)) << erofs.pageShift) : Value();
              })
        .help("In the file");
    addColumn(table, "size_bytes", "Size", Unit::Size, [&erofs, event, pages](Row row) {
        return pages(event(row)).value_or(1) << erofs.pageShift;
    }).help("Bytes of the file. For a compressed file, fewer are read from the disk");
    addColumn(table, "readahead", "Read-ahead", Unit::Number,
              [event, pages](Row row) { return pages(event(row)) ? 1 : 0; });
    addThreadColumns(table, trace, event);
    addProcessColumns(table, trace, event);
    return table;
}

std::vector<Lane> makeErofsLanes(Context& context)
{
    const auto& erofs = context.get<Erofs>();
    const FileFields fileOf(context.trace);
    std::map<std::uint32_t, std::vector<LaneItem>> byVolume;
    for (Row row = 0; row < erofs.reads.size(); ++row) {
        const TimeNs time = context.trace.time(erofs.reads[row]);
        byVolume[fileOf(erofs.reads[row]).dev].push_back({.start = time, .end = time, .row = row});
    }
    const auto label = [&erofs, &names = context.get<FileNames>(), fileOf](const LaneItem& item) {
        return "read " + names.describe(fileOf(erofs.reads[item.row]), erofs.reads[item.row]);
    };
    LanesByVolume lanes;
    for (auto& [dev, items] : byVolume) {
        lanes[dev].push_back({.id = "reads",
                              .title = "Reads",
                              .help = "Each read that missed the page cache",
                              .series = {{.items = LaneItems(std::move(items))}},
                              .categories = {{"read", palette::read}},
                              .table = context.table(erofsReadTable),
                              .label = label});
    }
    return groupByVolume(std::move(lanes), erofs);
}

}  // namespace

void erofs(Offers& offered)
{
    offered.tables.push_back({.name = std::string(erofsReadTable),
                              .title = "erofs reads",
                              .help = "A row for each erofs read that missed the page cache",
                              .whyEmpty = "Record erofs:*.",
                              .make = makeErofsReadTable});
    offered.lanes.emplace_back(makeErofsLanes);
    offered.fileSystems.emplace_back([](Context& context) -> const FileSystem& { return context.get<Erofs>(); });
}

}  // namespace tracelane
