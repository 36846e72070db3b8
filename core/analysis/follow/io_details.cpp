#include "core/analysis/common/columns.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/follow/families.h"
#include "core/analysis/follow/fsync_io.h"
#include "core/analysis/follow/io_path.h"
#include "core/analysis/mapping/devices.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace tracelane {
namespace {

Detail timePart(std::string name, TimeNs time, TimeNs whole)
{
    const double percent = whole > 0 ? 100.0 * static_cast<double>(time) / static_cast<double>(whole) : 0;
    return {std::move(name), fmt::format("{} ({:.0f}%)", displayDuration(static_cast<double>(time)), percent)};
}

// When a link or a device was being woken.
struct Wakings : Coverage {
    [[nodiscard]] static Wakings compute(Context& context)
    {
        std::vector<TimeRange> ranges;
        for (const Pause& pause : context.get<Pauses>().all) {
            if (pause.kind == PauseKind::Resume)
                ranges.push_back(pause.range);
        }
        return {Coverage(std::move(ranges))};
    }
};

// It overlaps the other parts: a request waits in the queue or the driver meanwhile.
void addWaking(Context& context, Detail& time, TimeRange whole)
{
    if (const TimeNs waking = context.get<Wakings>().within(whole); waking > 0)
        time.children.push_back(timePart("Of it, waking the link", waking, whole.duration()));
}

std::vector<Detail> explainFsync(Context& context, Row row)
{
    const auto& io = context.get<FsyncIo>();
    const FsyncCost* cost = io.costOf(row);
    if (!cost || !cost->hasEnds || !cost->hasStarts)
        return {};
    const TimeRange span = context.get<Fsyncs>().span(row);
    const TimeNs whole = span.duration();
    Detail time{"Where the time went", displayDuration(static_cast<double>(whole))};
    time.children = {timePart("File system and other", whole - cost->device - cost->flush - cost->queue, whole),
                     timePart("Device", cost->device, whole), timePart("Flush", cost->flush, whole)};
    if (io.seesQueue())
        time.children.insert(time.children.begin() + 1, timePart("Queue", cost->queue, whole));
    if (cost->pause > 0) {
        const std::string_view pause = context.get<Pauses>().all[io.pausesOf(row).back()].label;
        time.children.push_back(timePart(fmt::format("Of it, {}", pause), cost->pause, whole));
    }
    addWaking(context, time, span);
    const Detail waitedFor{"Its I/O (inferred)",
                           fmt::format("{}, {}", counted(cost->count, context.get<TopIo>().noun()),
                                       displaySize(static_cast<double>(cost->bytes)))};
    return {time, waitedFor};
}

std::optional<Detail> explainOrigin(Context& context, Row io)
{
    const auto& origins = context.get<IoOrigins>();
    const IoShare* share = io == noRow ? nullptr : origins.mainShareOf(io);
    if (!share)
        return std::nullopt;
    Detail origin{"What it is for", std::string(nameOf(share->purpose).value_or("not recorded"))};
    if (share->origin != noEvent) {
        origin.children.push_back(
            {"Caused by", fmt::format("{} {}", printable(threadNameAt(context.trace, share->origin).value_or("thread")),
                                      context.trace.thread(share->origin).tid)});
    }
    if (const FileId file = origins.fileOf(*share)) {
        origin.children.push_back({share->isInferred ? "File (inferred)" : "File",
                                   printable(context.get<FileNames>().describe(file, share->submitted))});
    }
    if (share->fileSector != IoShare::noSector)
        origin.children.push_back(
            {"Offset in the file", displayCount(std::uint64_t{share->fileSector} << bioSectorShift)});

    const BigVector<Bio>& bios = context.get<Bios>().rows;
    if (const auto parts = context.get<BioRoutes>().partsOf(io); !parts.empty()) {
        constexpr std::size_t deepest = 16;
        std::vector<std::string> devices;
        for (Row row = parts.front().bio; row != noRow && devices.size() < deepest; row = bios[row].parent)
            devices.insert(devices.begin(), context.get<Devices>().describe(bios[row].dev));
        origin.children.push_back({"Way down", fmt::format("{}", fmt::join(devices, " → "))});
    }
    return origin;
}

std::optional<Detail> explainPathTime(Context& context, const IoPath& path)
{
    const Trace& trace = context.trace;
    const Io* request = path.request == noRow ? nullptr : &context.get<DeviceLogs>().block->log.rows[path.request];
    const Io* command = path.commands.bus ? &path.commands.bus->log.rows[path.commands.rows.back()] : nullptr;
    request = request && request->isPaired() ? request : nullptr;
    command = command && command->isPaired() ? command : nullptr;
    if (request && command && (command->start < request->start || command->end > request->end))
        command = nullptr;
    if (!request && !command)
        return std::nullopt;

    const Io& outer = request ? *request : *command;
    const IoShare* share = path.top == noRow ? nullptr : context.get<IoOrigins>().mainShareOf(path.top);
    const EventIndex first = share ? std::min(share->submitted, outer.submitted()) : outer.submitted();
    const TimeRange whole{trace.time(first), trace.time(outer.end)};
    Detail time{"Where the time went", displayDuration(static_cast<double>(whole.duration()))};
    const auto addPart = [&](const char* name, EventIndex from, EventIndex to) {
        if (from < to)
            time.children.push_back(timePart(name, trace.time(to) - trace.time(from), whole.duration()));
    };
    addPart("As a bio", first, outer.submitted());
    addPart("Queue", outer.queued, outer.start);
    if (request && command) {
        addPart("Driver", request->start, command->start);
        addPart("Device", command->start, command->end);
        addPart("Completion", command->end, request->end);
    } else {
        addPart("Device", outer.start, outer.end);
    }
    if (command)
        addWaking(context, time, whole);

    // Without its request, a command that had to wait for the link is only seen to come right after.
    constexpr TimeNs rightAfter = 1'000'000;
    const auto before = context.get<Wakings>().firstInside({whole.start - rightAfter, whole.start});
    if (command && before && before->end <= whole.start)
        time.children.push_back(
            {"Just before, waking the link", displayDuration(static_cast<double>(before->duration()))});
    return time;
}

}  // namespace

std::vector<Detail> explainIoTime(Context& context, Item item)
{
    if (item.table->name == Fsyncs::tableName)
        return explainFsync(context, item.row);
    std::vector<Detail> details;
    if (const auto path = item.table == context.events().get() ? std::nullopt : pathOf(context, item)) {
        for (const auto& detail : {explainOrigin(context, path->top), explainPathTime(context, *path)}) {
            if (detail)
                details.push_back(*detail);
        }
    }
    return details;
}

}  // namespace tracelane
