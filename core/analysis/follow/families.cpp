#include "core/analysis/follow/families.h"

#include "core/analysis/follow/fsync_io.h"
#include "core/analysis/follow/io_credits.h"
#include "core/analysis/follow/io_path.h"

#include <algorithm>
#include <set>

namespace tracelane {
namespace {

// Arrows run from an app to its file, and from there or from an fsync down through bios to requests and commands.
class FamilyFinder {
public:
    explicit FamilyFinder(Context& context)
        : context_(context), io_(context.get<TopIo>()), bios_(context.get<Bios>()), routes_(context.get<BioRoutes>()),
          fsyncs_(context.get<Fsyncs>()), pauses_(context.get<Pauses>()), fsyncIo_(context.get<FsyncIo>()),
          credits_(context.get<IoCredits>())
    {
    }

    void linkFromPath(const IoPath& path)
    {
        linkCommands(path);
        if (path.top == noRow)
            return;
        linkUp(path.top);
        for (const Row fsync : fsyncsOf(path.top)) {
            add({itemOf(Fsyncs::tableName, fsync), io_.itemOf(context_, path.top), true});
            if (io_[path.top].kind != IoKind::Flush && std::ranges::binary_search(fsyncIo_.ownIoOf(fsync), path.top))
                linkFromFsync(fsync);
        }
    }

    void linkFromFsync(Row row)
    {
        const Item fsync = itemOf(Fsyncs::tableName, row);
        if (const Item file = findFileOf(context_, fsyncs_.fileOf(row), fsyncs_.rows[row].first())) {
            add({findProcessOf(context_, {.event = fsyncs_.rows[row].first()}), file});
            add({file, fsync});
        }
        linkDown(fsync, fsyncIo_.ownIoOf(row));
        linkDown(fsync, fsyncIo_.probableFlushesOf(row));
        for (const Row pause : fsyncIo_.pausesOf(row)) {
            add({fsync, pauses_.all[pause].item, true});
            linkFromPause(pause);
        }
    }

    void linkFromPause(Row pause) { linkDown(pauses_.all[pause].item, fsyncIo_.ioOfPause(pause)); }

    // A bio's descendants come soon after it.
    void linkFromBio(Row row)
    {
        constexpr Row reach = 1 << 16;
        const Row root = bios_.rootOf(row).first;
        std::set<Row> family{root};
        for (Row next = root; next < bios_.rows.size() && next - root < reach && !isFull(); ++next) {
            const Row parent = bios_.rows[next].parent;
            if (next != root && !family.contains(parent))
                continue;
            family.insert(next);
            if (next != root)
                add({itemOf(Bios::tableName, parent), itemOf(Bios::tableName, next), bios_.rows[next].isInferred});
            const Row first = routes_.firstIoOf(next);
            for (Row io = first; first != noRow && io <= routes_.lastIoOf(next) && io - first < reach; ++io) {
                if (std::ranges::count(routes_.partsOf(io), next, &BioPart::bio) > 0) {
                    linkUp(io);
                    linkCommands(*pathOf(context_, io_.itemOf(context_, io)));
                }
            }
        }
    }

    void linkFromFile(Item file)
    {
        std::set<ThreadId> users;
        for (const Row row : creditsOfFile(context_, file)) {
            const Creditor user = credits_.creditorOf(row);
            if (isFull())
                return;
            if (user.event != noEvent && users.insert(credits_.trace.threadId(user.event)).second)
                add({findProcessOf(context_, user), file});
            if (const IoShare* share = credits_.shareOf(row); share && share->io != noRow)
                linkDown(file, {&share->io, 1}, share->isInferred);
            else if (credits_.fsyncOf(row) != noRow)
                add({file, itemOf(Fsyncs::tableName, credits_.fsyncOf(row))});
        }
    }

    void linkFromProcess(Item process)
    {
        const Value name = process.table->findColumn("process_name")->get(process.row);
        const TablePtr files = context_.table(ioByFileTable);
        const Column top = *files->findColumn("top_process");
        for (Row row = 0; row < files->rowCount && !name.isNull() && !isFull(); ++row) {
            if (top.get(row) == name)
                add({process, {files.get(), row}});
        }
    }

    std::vector<Link> found;

private:
    [[nodiscard]] bool isFull() const { return found.size() >= 512; }  // More arrows than this tell nothing.
    [[nodiscard]] Item itemOf(std::string_view table, Row row) const { return {context_.table(table).get(), row}; }

    void add(const Link& link)
    {
        const auto isSame = [&](const Link& other) { return other.from == link.from && other.to == link.to; };
        if (link.from && link.to && !isFull() && std::ranges::none_of(found, isSame))
            found.push_back(link);
    }

    void linkCommands(const IoPath& path)
    {
        const DeviceLog& block = *context_.get<DeviceLogs>().block;
        for (const Row command : path.request == noRow ? std::vector<Row>() : path.commands.rows) {
            add({block.item(context_, path.request), path.commands.bus->item(context_, command),
                 context_.get<RequestLinks>().isInferred(path.request, *path.commands.bus, command)});
        }
    }

    void linkDown(Item from, std::span<const Row> rows, bool isInferred = true)
    {
        for (const Row row : rows) {
            if (isFull())
                return;
            add({from, io_.itemOf(context_, row), isInferred});
            linkCommands(*pathOf(context_, io_.itemOf(context_, row)));
        }
    }

    void linkUp(Row io)
    {
        constexpr std::size_t mostMerged = 16;
        const Item request = io_.itemOf(context_, io);
        const std::span<const IoShare> shares = credits_.origins.sharesOf(io);
        for (const IoShare& share : shares.first(std::min(shares.size(), mostMerged))) {
            const Item file = findFileOf(context_, credits_.origins.fileOf(share), share.submitted);
            add({findProcessOf(context_, credits_.creditorOf(share)), file ? file : request});
            add({file, request, share.isInferred});
        }
        const std::span<const BioPart> parts = routes_.partsOf(io);
        for (const BioPart& part : parts.first(std::min(parts.size(), mostMerged))) {
            add({itemOf(Bios::tableName, part.bio), request,
                 routes_.placementOf(bios_.rows[part.bio].dev)->isInferred});
            for (Row row = part.bio; bios_.rows[row].parent != noRow && !isFull(); row = bios_.rows[row].parent)
                add({itemOf(Bios::tableName, bios_.rows[row].parent), itemOf(Bios::tableName, row),
                     bios_.rows[row].isInferred});
        }
    }

    [[nodiscard]] std::vector<Row> fsyncsOf(Row io) const
    {
        constexpr Row mostAtOnce = 4096;
        const EventIndex event = io_[io].first();
        const auto later = static_cast<Row>(std::ranges::lower_bound(fsyncs_.rows, event, {}, &EventSpan::first) -
                                            fsyncs_.rows.begin());
        const auto has = [io](std::span<const Row> rows) { return std::ranges::binary_search(rows, io); };
        std::vector<Row> waiting;
        for (Row row = later - std::min(later, mostAtOnce); row < later; ++row) {
            if (has(fsyncIo_.ownIoOf(row)) ||
                (fsyncs_.rows[row].last() > event &&
                 (has(fsyncIo_.probableFlushesOf(row)) || std::ranges::any_of(fsyncIo_.pausesOf(row), [&](Row pause) {
                      return has(fsyncIo_.ioOfPause(pause));
                  }))))
                waiting.push_back(row);
        }
        return waiting;
    }

    Context& context_;
    const TopIo& io_;
    const Bios& bios_;
    const BioRoutes& routes_;
    const Fsyncs& fsyncs_;
    const Pauses& pauses_;
    const FsyncIo& fsyncIo_;
    const IoCredits& credits_;
};

}  // namespace

std::optional<IoPath> pathOf(Context& context, Item item)
{
    const auto& logs = context.get<DeviceLogs>();
    const DeviceLog* log = logs.find(item.table->name);
    if (!log)
        return std::nullopt;
    const auto& links = context.get<RequestLinks>();
    IoPath path{log == logs.block ? item.row : links.requestOf(*log, item.row)};
    if (path.request != noRow)
        path.commands = links.commandsOf(path.request);
    if (log != logs.block && (path.commands.bus != log || !std::ranges::binary_search(path.commands.rows, item.row)))
        path.commands = {log, {item.row}};
    const auto& top = context.get<TopIo>();
    path.top = top.areRequests() ? path.request : top.rowOf(item);
    return path;
}

std::vector<Link> findIoFamily(Context& context, Item item)
{
    const auto linked = [&](auto link, const auto& from) {
        FamilyFinder finder(context);
        (finder.*link)(from);
        return std::move(finder.found);
    };
    const std::string& table = item.table->name;
    if (item.table == context.events().get())
        return {};
    if (table == Fsyncs::tableName || table == Bios::tableName)
        return linked(table == Bios::tableName ? &FamilyFinder::linkFromBio : &FamilyFinder::linkFromFsync, item.row);
    if (table == ioByFileTable || table == ioByProcessTable)
        return linked(table == ioByFileTable ? &FamilyFinder::linkFromFile : &FamilyFinder::linkFromProcess, item);
    if (const auto path = pathOf(context, item))
        return linked(&FamilyFinder::linkFromPath, *path);
    const std::vector<Pause>& pauses = context.get<Pauses>().all;
    const auto pause = std::ranges::find(pauses, item, &Pause::item);
    return pause == pauses.end() ? std::vector<Link>()
                                 : linked(&FamilyFinder::linkFromPause, static_cast<Row>(pause - pauses.begin()));
}

}  // namespace tracelane
