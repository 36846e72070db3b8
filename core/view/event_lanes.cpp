#include "core/view/event_lanes.h"

#include "core/trace/cached.h"
#include "core/view/display.h"
#include "core/view/ink.h"
#include "core/view/sorted_rows.h"

#include <array>
#include <fmt/format.h>
#include <map>
#include <numeric>

namespace tracelane {
namespace {

std::vector<Category> typeCategories(const Trace& trace)
{
    const std::vector<std::uint16_t> colors = colorsOfTypes(trace);
    std::vector<Category> categories;
    categories.reserve(colors.size());
    for (const EventType& type : trace.types())
        categories.push_back({type.name, colors[type.id]});
    return categories;
}

// eventAt(position) gives the events in order.
template <typename EventAt>
Lane laneOfEvents(const TablePtr& events, std::size_t count, EventAt eventAt)
{
    const Trace* trace = events->eventsOf;
    const auto get = [trace, eventAt = std::move(eventAt)](std::size_t at) {
        const EventIndex event = eventAt(at);
        const TimeNs time = trace->time(event);
        return LaneItem{.start = time, .end = time, .row = event, .category = trace->typeId(event)};
    };
    return {.series = {{.items = LaneItems(count, get)}}, .categories = typeCategories(*trace), .table = events};
}

// The events of each of some CPUs. They are listed when first asked for, since these lanes are often out of sight.
class CpuEvents {
public:
    CpuEvents(const Trace& trace, const std::vector<CpuId>& cpus, const Job& job)
        : trace_(trace), placeOfCpu_(std::size_t{noCpu} + 1), counts_(cpus.size()), lists_(cpus.size())
    {
        for (std::size_t place = 0; place < cpus.size(); ++place)
            placeOfCpu_[cpus[place]] = static_cast<std::uint16_t>(place);
        const auto count = [&] {
            // Neighbours mostly share a CPU, and would each wait for the last one's sum.
            std::vector<std::array<std::uint32_t, 4>> sums(cpus.size());
            for (EventIndex event = 0; event < trace.size(); ++event) {
                checkStopAt(job, event);
                ++sums[placeOfCpu_[trace.cpu(event)]][event % 4];
            }
            std::ranges::transform(sums, counts_.begin(), [](const auto& of) { return of[0] + of[1] + of[2] + of[3]; });
        };
        cached(trace.cache(), "events on CPUs", job, count, counts_);
    }

    [[nodiscard]] std::uint32_t count(std::size_t place) const { return counts_[place]; }

    [[nodiscard]] const SortedRows& list(std::size_t place)
    {
        const auto make = [this] {
            std::vector<SortedRows> lists(lists_.size());
            for (std::size_t at = 0; at < lists.size(); ++at)
                lists[at].reserve(counts_[at]);
            for (EventIndex event = 0; event < trace_.size(); ++event)
                lists[placeOfCpu_[trace_.cpu(event)]].add(event);
            lists_ = std::move(lists);
        };
        listing_.run(unstoppable_, [&] { cached(trace_.cache(), "events by CPU", unstoppable_, make, lists_); });
        return lists_[place];
    }

private:
    const Trace& trace_;
    const Job unstoppable_;
    std::vector<std::uint16_t> placeOfCpu_;
    std::vector<std::uint32_t> counts_;
    std::vector<SortedRows> lists_;
    Once listing_;
};

std::vector<CpuId> cpusWithLanes(const Trace& trace)
{
    constexpr std::uint32_t mostIdleShown = 16;  // On a server, idle CPUs would bury the busy ones.
    std::vector<CpuId> cpus = trace.cpus();
    if (const std::uint32_t all = trace.info().cpuCount.value_or(0);
        all <= mostIdleShown && !cpus.empty() && cpus[0] != noCpu) {
        for (std::uint32_t cpu = 0; cpu < all; ++cpu)
            cpus.push_back(static_cast<CpuId>(cpu));
    }
    for (const Loss& loss : trace.losses()) {
        if (loss.cpu != noCpu)
            cpus.push_back(loss.cpu);
    }
    std::ranges::sort(cpus);
    cpus.erase(std::unique(cpus.begin(), cpus.end()), cpus.end());
    return cpus;
}

void absorbTask(Task& whole, const Task& part)
{
    whole.threads.insert(whole.threads.end(), part.threads.begin(), part.threads.end());
    whole.eventCount += part.eventCount;
    whole.firstEvent = std::min(whole.firstEvent, part.firstEvent);
    whole.lastEvent = std::max(whole.lastEvent, part.lastEvent);
}

void sortBusiestFirst(std::vector<Task>& tasks)
{
    std::ranges::stable_sort(tasks, std::greater(), &Task::eventCount);
}

struct ThreadActivity {
    std::uint32_t count = 0;
    EventIndex first = noEvent;
    EventIndex last = 0;
};

BigVector<ThreadActivity> threadActivity(const Trace& trace, const Job& job)
{
    BigVector<ThreadActivity> activity(trace.threads().size());
    const auto count = [&] {
        for (EventIndex event = 0; event < trace.size(); ++event) {
            checkStopAt(job, event);
            ThreadActivity& thread = activity[trace.threadId(event)];
            if (thread.count++ == 0)
                thread.first = event;
            thread.last = event;
        }
    };
    cached(trace.cache(), "events of threads", job, count, activity);
    return activity;
}

// Its threads are called by the name under which each had most events.
Task describeProcess(const Trace& trace, const std::vector<ThreadId>& ids, const BigVector<ThreadActivity>& activity)
{
    const Thread& first = trace.threads()[ids.front()];
    const std::int32_t pid = first.pid.value_or(first.tid);
    Task process{.id = fmt::format("process/{}", pid)};
    std::optional<std::string> processName;
    std::optional<std::int32_t> tid;
    std::uint32_t mostEvents = 0;
    for (const ThreadId id : ids) {
        const Thread& thread = trace.threads()[id];
        if (tid != thread.tid) {
            tid = thread.tid;
            mostEvents = 0;
            process.children.push_back({.id = fmt::format("thread/{}/{}", pid, thread.tid)});
        }
        Task& child = process.children.back();
        absorbTask(child, {.threads = {id},
                           .eventCount = activity[id].count,
                           .firstEvent = activity[id].first,
                           .lastEvent = activity[id].last});
        if (activity[id].count > mostEvents) {
            mostEvents = activity[id].count;
            child.title = fmt::format("{} {}", thread.name.value_or("Thread"), thread.tid);
            processName = thread.processName ? thread.processName : processName;
        }
    }
    for (const Task& child : process.children)
        absorbTask(process, child);
    sortBusiestFirst(process.children);
    process.title = fmt::format("{} {}", processName.value_or("Process"), pid);
    if (process.children.size() == 1 && first.tid == pid) {
        process.title = process.children.front().title;
        process.children.clear();
    }
    return process;
}

}  // namespace

std::vector<std::uint16_t> colorsOfTypes(const Trace& trace)
{
    std::vector<std::size_t> byCount(trace.types().size());
    std::iota(byCount.begin(), byCount.end(), 0);
    std::ranges::stable_sort(byCount, std::greater(), [&](std::size_t id) { return trace.types()[id].count; });
    std::vector<std::uint16_t> colors(byCount.size());
    for (std::size_t rank = 0; rank < byCount.size(); ++rank)
        colors[byCount[rank]] = static_cast<std::uint16_t>(rank % plainInkCount);
    return colors;
}

std::vector<Lane> makeCpuLanes(const TablePtr& events, const Job& job)
{
    const Trace& trace = *events->eventsOf;
    const std::vector<CpuId> cpus = cpusWithLanes(trace);
    const auto byCpu = std::make_shared<CpuEvents>(trace, cpus, job);
    std::vector<Lane> lanes;
    for (std::size_t at = 0; at < cpus.size(); ++at) {
        Lane& lane = lanes.emplace_back(laneOfEvents(
            events, byCpu->count(at), [byCpu, at](std::size_t position) { return byCpu->list(at)[position]; }));
        lane.id = cpus[at] == noCpu ? "cpu/unknown" : fmt::format("cpu/{}", cpus[at]);
        lane.title = cpus[at] == noCpu ? "Unknown CPU" : fmt::format("CPU {}", cpus[at]);
        lane.group = cpuGroup;
        lane.help = counted(byCpu->count(at), "event") + " on this CPU. A taller bar holds more of them.";
        lane.cpu = cpus[at];
    }
    return lanes;
}

std::vector<Task> listProcesses(const Trace& trace, const Job& job)
{
    const BigVector<ThreadActivity> activity = threadActivity(trace, job);
    std::map<std::int32_t, std::vector<ThreadId>> byProcess;
    for (ThreadId id = 0; id < activity.size(); ++id) {
        if (activity[id].count > 0)
            byProcess[trace.threads()[id].pid.value_or(trace.threads()[id].tid)].push_back(id);
    }
    std::vector<Task> processes;
    processes.reserve(byProcess.size());
    for (const auto& [pid, ids] : byProcess)
        processes.push_back(describeProcess(trace, ids, activity));
    sortBusiestFirst(processes);
    return processes;
}

Lane makeTaskLane(const TablePtr& events, const Task& task, const Job& job)
{
    const Trace& trace = *events->eventsOf;
    std::vector<std::uint8_t> wanted(trace.threads().size());
    for (const ThreadId id : task.threads)
        wanted[id] = 1;
    const auto list = std::make_shared<SortedRows>();
    list->reserve(task.eventCount);
    for (EventIndex event = task.firstEvent; event <= task.lastEvent; ++event) {
        checkStopAt(job, event);
        if (wanted[trace.threadId(event)] != 0)
            list->add(event);
    }
    Lane lane = laneOfEvents(events, list->size(), [list](std::size_t position) { return (*list)[position]; });
    lane.id = task.id;
    lane.title = task.title;
    lane.group = threadGroup;
    return lane;
}

}  // namespace tracelane
