#include "core/analysis/follow/families.h"

#include "core/analysis/block/block_requests.h"
#include "core/analysis/device/request_links.h"
#include "core/analysis/follow/fsync_io.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/analysis/ufs/ufs_commands.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {
namespace {

// One I/O in both layers. Either may be missing.
struct IoPath {
    Row request = noRow;
    std::vector<Row> commands;
};

class IoFollower {
public:
    explicit IoFollower(Context& context)
        : context_(context), trace_(context.trace), requests_(context.get<BlockRequests>().log),
          commands_(context.get<UfsCommands>().log), fsyncs_(context.get<Fsyncs>()), io_(context.get<FsyncIo>()),
          bus_(context.get<DeviceLogOf<UfsCommands>>()), links_(context.get<RequestLinks>())
    {
    }

    [[nodiscard]] static bool follows(Item item)
    {
        const std::string& name = item.table->name;
        return name == Fsyncs::tableName || name == Checkpoints::tableName || name == BlockRequests::tableName ||
               name == UfsCommands::tableName;
    }

    [[nodiscard]] std::vector<Link> family(Item item)
    {
        if (item.table->name == Fsyncs::tableName) {
            linkFsync(item.row);
        } else if (item.table->name == Checkpoints::tableName) {
            linkSubmitted(item, io_.ioOfCheckpoint(item.row));
        } else {
            const IoPath path = pathOf(item);
            linkPath(path);
            for (const Row fsync : fsyncsOf(path)) {
                const Row top = topOf(path);
                add({itemOf(Fsyncs::tableName, fsync), submittedItem(top), true});
                if (fsync == ownerOf(top))
                    linkFsync(fsync);
            }
        }
        return std::move(found_);
    }

    [[nodiscard]] std::vector<Detail> explain(Item item) const
    {
        if (item.table->name == Checkpoints::tableName)
            return {};
        return item.table->name == Fsyncs::tableName ? explainFsync(item.row) : explainPath(pathOf(item));
    }

private:
    static constexpr std::size_t linkLimit = 512;  // More arrows than this tell nothing.

    [[nodiscard]] bool isOverBlock() const { return &io_.log() == &requests_; }
    [[nodiscard]] Item itemOf(std::string_view table, Row row) const { return {context_.table(table).get(), row}; }
    [[nodiscard]] Item submittedItem(Row row) const
    {
        return itemOf(isOverBlock() ? BlockRequests::tableName : UfsCommands::tableName, row);
    }

    [[nodiscard]] IoPath pathOf(Item item) const
    {
        const Row request = item.table->name == BlockRequests::tableName ? item.row : links_.requestOf(bus_, item.row);
        IoPath path{request, request == noRow ? std::vector<Row>() : links_.commandsOf(request).rows};
        if (item.table->name == UfsCommands::tableName && !std::ranges::binary_search(path.commands, item.row))
            path.commands = {item.row};
        return path;
    }

    // Its row in the layer that fsyncs are tied to, or noRow.
    [[nodiscard]] Row topOf(const IoPath& path) const
    {
        return isOverBlock() ? path.request : path.commands.empty() ? noRow : path.commands.front();
    }

    [[nodiscard]] Row ownerOf(Row top) const { return fsyncs_.onThreads.around(io_.log().rows[top].submitted()); }

    // The fsync that submitted it, then those that probably waited for it.
    [[nodiscard]] std::vector<Row> fsyncsOf(const IoPath& path) const
    {
        constexpr Row mostAtOnce = 4096;
        const Row top = topOf(path);
        if (top == noRow)
            return {};
        std::vector<Row> found;
        if (ownerOf(top) != noRow)
            found.push_back(ownerOf(top));
        const EventIndex event = io_.log().rows[top].first();
        const auto later = static_cast<Row>(std::ranges::lower_bound(fsyncs_.rows, event, {}, &F2fsSpan::first) -
                                            fsyncs_.rows.begin());
        for (Row row = later - std::min(later, mostAtOnce); row < later && found.size() < linkLimit; ++row) {
            if (fsyncs_.rows[row].last() > event && std::ranges::binary_search(io_.membersOf(row).shared, top))
                found.push_back(row);
        }
        return found;
    }

    void add(const Link& link)
    {
        const auto isSame = [&](const Link& other) { return other.from == link.from && other.to == link.to; };
        if (found_.size() < linkLimit && std::ranges::none_of(found_, isSame))
            found_.push_back(link);
    }

    void linkPath(const IoPath& path)
    {
        if (path.request == noRow)
            return;
        for (const Row command : path.commands) {
            add({itemOf(BlockRequests::tableName, path.request), itemOf(UfsCommands::tableName, command),
                 links_.isInferred(path.request, bus_, command)});
        }
    }

    void linkSubmitted(Item from, std::span<const Row> rows)
    {
        for (const Row row : rows.first(std::min(rows.size(), linkLimit))) {
            add({from, submittedItem(row), true});
            if (isOverBlock())
                linkPath({row, links_.commandsOf(row).rows});
        }
    }

    void linkFsync(Row row)
    {
        const Item fsync = itemOf(Fsyncs::tableName, row);
        const FsyncIo::Members members = io_.membersOf(row);
        for (const Row checkpoint : io_.checkpointsOf(row))
            add({fsync, itemOf(Checkpoints::tableName, checkpoint), true});
        linkSubmitted(fsync, members.own);
        linkSubmitted(fsync, members.shared);
    }

    [[nodiscard]] static Detail part(std::string name, TimeNs time, TimeNs whole)
    {
        const double percent = whole > 0 ? 100.0 * static_cast<double>(time) / static_cast<double>(whole) : 0;
        return {std::move(name), fmt::format("{} ({:.0f}%)", displayDuration(static_cast<double>(time)), percent)};
    }

    // It overlaps the other parts: a request waits in the queue or the driver meanwhile.
    void addWaking(Detail& time, TimeRange whole) const
    {
        if (const TimeNs waking = context_.get<UfsWaking>().within(whole); waking > 0)
            time.children.push_back(part("Of it, waking the link", waking, whole.duration()));
    }

    [[nodiscard]] std::vector<Detail> explainFsync(Row row) const
    {
        const FsyncCost* cost = io_.costOf(row);
        if (!cost)
            return {};
        const TimeNs whole = fsyncs_.span(row).duration();
        Detail time{"Where the time went", displayDuration(static_cast<double>(whole))};
        time.children = {part("File system and other", whole - cost->device - cost->flush - cost->queue, whole),
                         part("Queue", cost->queue, whole), part("Device", cost->device, whole),
                         part("Flush", cost->flush, whole)};
        addWaking(time, fsyncs_.span(row));

        const FsyncIo::Members members = io_.membersOf(row);
        Detail io{"Its I/O (inferred)", fmt::format("{}, {}", counted(cost->count, io_.log().noun),
                                                    displaySize(static_cast<double>(cost->bytes)))};
        io.children = {
            {"Submitted by its thread", displayCount(members.own.size())},
            {"Flushes and checkpoint writes that it probably waited for", displayCount(members.shared.size())}};
        return {time, io};
    }

    [[nodiscard]] std::vector<Detail> explainPath(const IoPath& path) const
    {
        const Io* request = path.request == noRow ? nullptr : &requests_.rows[path.request];
        const Io* command = path.commands.empty() ? nullptr : &commands_.rows[path.commands.back()];
        request = request && request->isPaired() ? request : nullptr;
        command = command && command->isPaired() ? command : nullptr;
        if (request && command && (command->start < request->start || command->end > request->end))
            command = nullptr;
        if (!request && !command)
            return {};

        const Io& outer = request ? *request : *command;
        const TimeRange whole{trace_.time(outer.submitted()), trace_.time(outer.end)};
        Detail time{"Where the time went", displayDuration(static_cast<double>(whole.duration()))};
        const auto addPart = [&](const char* name, EventIndex from, EventIndex to) {
            if (from != noEvent)
                time.children.push_back(part(name, trace_.time(to) - trace_.time(from), whole.duration()));
        };
        addPart("Queue", outer.queued, outer.start);
        if (request && command) {
            addPart("Driver", request->start, command->start);
            addPart("Device", command->start, command->end);
            addPart("Completion", command->end, request->end);
        } else {
            addPart("Device", outer.start, outer.end);
        }
        if (command)
            addWaking(time, whole);

        // Without its request, a command that had to wait for the link is only seen to come right after.
        constexpr TimeNs rightAfter = 1'000'000;
        const auto before = context_.get<UfsWaking>().firstInside({whole.start - rightAfter, whole.start});
        if (command && before && before->end <= whole.start)
            time.children.push_back(
                {"Just before, waking the link", displayDuration(static_cast<double>(before->duration()))});
        return {time};
    }

    Context& context_;
    const Trace& trace_;
    const IoLog& requests_;
    const IoLog& commands_;
    const Fsyncs& fsyncs_;
    const FsyncIo& io_;
    const DeviceLog& bus_;
    const RequestLinks& links_;
    std::vector<Link> found_;
};

}  // namespace

std::vector<Link> findIoFamily(Context& context, Item item)
{
    return IoFollower::follows(item) ? IoFollower(context).family(item) : std::vector<Link>();
}

std::vector<Detail> explainIoTime(Context& context, Item item)
{
    return IoFollower::follows(item) ? IoFollower(context).explain(item) : std::vector<Detail>();
}

}  // namespace tracelane
