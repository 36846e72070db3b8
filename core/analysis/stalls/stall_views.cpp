#include "core/analysis/sched/state_views.h"
#include "core/analysis/stalls/stall_wording.h"
#include "core/analysis/stalls/wait_chain.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

constexpr std::uint16_t runningCategory = stallCauseCount;

// By cause, and then one for the part of Cpu in which the thread itself ran.
std::vector<Category> causeCategories()
{
    std::vector<Category> categories;
    for (const CauseInfo& info : stallCauses())
        categories.push_back({std::string(info.title), info.color});
    categories.push_back({std::string(titleOf({.isRunning = true})), palette::running});
    return categories;
}

std::uint16_t categoryOfBlame(const Blame& blame)
{
    return blame.isRunning ? runningCategory : static_cast<std::uint16_t>(blame.cause);
}

const Stall* stallOf(Context& context, Item item)
{
    return item.table->name == Stalls::tableName ? &context.get<Stalls>().rows[item.row] : nullptr;
}

std::vector<TimeShare> sharesOfSlices(std::span<const CauseSlice> slices)
{
    std::vector<TimeShare> shares;
    for (const Category& category : causeCategories())
        shares.push_back({category.label, 0, category.color});
    for (const CauseSlice& slice : slices)
        shares[categoryOfBlame(slice.blame)].time += slice.range.duration();
    std::erase_if(shares, [](const TimeShare& share) { return share.time == 0; });
    std::ranges::stable_sort(shares, std::greater(), &TimeShare::time);
    return shares;
}

Lane makeCauseLane(Context& context, Row row, std::span<const CauseSlice> slices)
{
    std::vector<LaneItem> items;
    for (const auto& [range, blame] : slices) {
        if (!items.empty() && items.back().category == categoryOfBlame(blame))
            items.back().end = range.end;
        else
            items.push_back({range.start, range.end, 0, row, 0, categoryOfBlame(blame)});
    }
    return {.id = "stalls/causes",
            .title = "Why it waited",
            .help = "The cause of each moment of the stall",
            .kind = LaneKind::Spans,
            .series = {{.items = LaneItems(std::move(items))}},
            .categories = causeCategories(),
            .table = context.table(Stalls::tableName)};
}

// Those that carry a good part of the stall, longest first.
std::vector<WaitLink> mainLinks(const WaitChain& chain, const Stall& stall)
{
    constexpr std::size_t mostLinks = 8;
    std::vector<WaitLink> links = chain.links();
    std::erase_if(links, [&](const WaitLink& link) { return link.time * 20 < stall.range.duration(); });
    std::ranges::stable_sort(links, std::greater(), &WaitLink::time);
    links.resize(std::min(links.size(), mostLinks));
    return links;
}

// The request that shows the cause. A pause has none of its own, so it is its thread's last one.
Row typicalIo(Context& context, const Stall& stall)
{
    if (stall.blame.io != noRow || stall.blame.pause == noRow)
        return stall.blame.io;
    const Pause& pause = context.get<PauseIndex>()[stall.blame.pause];
    const auto own = context.get<ThreadIo>().returnedBy(context.trace.thread(pause.end).life, pause.end);
    return !own.empty() && context.trace.time(own.back().returned) > pause.range.start ? own.back().io : noRow;
}

// The lanes of a request's disk. Without requests, those of the command's host.
std::vector<std::string> deviceLaneIds(Context& context, Row row)
{
    const auto& top = context.get<TopIo>();
    const DeviceLog& source = *context.get<DeviceLogs>().find(top.tableOf(row));
    const std::uint16_t device = source.log.deviceOf(top[row]);
    const std::string prefix =
        fmt::format("{}/{}", source.table.substr(0, source.table.find('-')),
                    top.areRequests() ? source.log.devices[device].name : std::to_string(device));
    return {fmt::format("{}/{}s", prefix, source.log.noun), prefix + "/depth"};
}

}  // namespace

std::vector<Lane> makeStallLanes(Context& context)
{
    const std::vector<Stall>& stalls = context.get<Stalls>().rows;
    if (stalls.empty())
        return {};
    SlotPacker slots;
    std::vector<LaneItem> items;
    items.reserve(stalls.size());
    for (Row row = 0; row < stalls.size(); ++row) {
        const TimeRange range = stalls[row].range;
        items.push_back({range.start, range.end, 0, row, slots.place(range), categoryOfBlame(stalls[row].blame)});
    }
    Lane lane{.id = "stalls",
              .group = "Stalls",
              .title = "Stalls",
              .help = "Operations that held an app's thread up, coloured by cause",
              .kind = LaneKind::Spans,
              .series = {{.items = LaneItems(std::move(items))}},
              .categories = causeCategories(),
              .table = context.table(Stalls::tableName)};
    lane.label = [&stalls](const LaneItem& item) {
        const Stall& stall = stalls[item.row];
        return fmt::format("{}: {}", describeThread(*stall.thread), infoOf(stall.blame.cause).name);
    };
    return {std::move(lane)};
}

std::optional<Explanation> explainStall(Context& context, Item item)
{
    const Stall* stall = stallOf(context, item);
    if (!stall)
        return std::nullopt;
    const auto& words = context.get<StallWording>();
    const auto& states = context.get<ThreadStates>();
    WaitChain chain(context);
    const std::vector<CauseSlice> slices = chain.split(*stall);
    Explanation explanation{words.sentence(*stall),
                            std::string(words.advice(*stall)),
                            sharesOfSlices(slices),
                            {makeCauseLane(context, item.row, slices)}};

    std::set<LifeId> shown;
    const auto show = [&](const Thread* thread, std::string_view role) {
        if (!thread || !shown.insert(thread->life).second)
            return;
        if (std::optional<Lane> lane = makeStateLane(context, *thread)) {
            lane->title = fmt::format("{} ({})", printable(thread->name.value_or(std::to_string(thread->tid))), role);
            explanation.lanes.push_back(std::move(*lane));
        }
    };
    show(stall->thread, "stalled");
    show(stall->blame.culprit, "culprit");
    show(stall->blame.through, "waited for");
    for (const WaitLink& link : mainLinks(chain, *stall))
        show(states.threadOf(link.from), "waited for");

    if (const Row io = typicalIo(context, *stall); io != noRow)
        explanation.laneIds = deviceLaneIds(context, io);
    return explanation;
}

std::vector<Link> linkStall(Context& context, Item item)
{
    const Stall* stall = stallOf(context, item);
    if (!stall)
        return {};
    WaitChain chain(context);
    static_cast<void>(chain.split(*stall));
    const Table* states = context.table(ThreadStates::tableName).get();
    std::vector<Link> links;
    for (const WaitLink& link : mainLinks(chain, *stall))
        links.push_back({{states, link.from}, {states, link.to}});

    const Blame& blame = stall->blame;
    const Item waiting = blame.state == noRow ? item : Item{states, blame.state};
    if (blame.io != noRow)
        links.push_back({context.get<TopIo>().itemOf(context, blame.io), waiting});
    if (const Item pause = blame.pause == noRow ? Item() : context.get<PauseIndex>()[blame.pause].item)
        links.push_back({pause, waiting});
    return links;
}

}  // namespace tracelane
