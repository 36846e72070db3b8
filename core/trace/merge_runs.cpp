#include "core/trace/merge_runs.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

namespace tracelane {
namespace {

struct RunPiece {
    std::size_t run = 0;
    std::size_t first = 0;
    std::size_t last = 0;
};

// A stretch of time that one worker merges.
struct TimeSlice {
    std::vector<RunPiece> pieces;
    std::size_t size = 0;
    std::size_t outputStart = 0;
};

std::vector<TimeNs> sliceStarts(const std::vector<EventRun>& runs)
{
    constexpr std::size_t eventsPerSample = 2048;
    constexpr std::size_t samplesPerSlice = 32;
    std::vector<TimeNs> samples;
    for (const EventRun& run : runs) {
        for (std::size_t at = 0; at < run.events.size(); at += eventsPerSample)
            samples.push_back(run.events[at].time);
    }
    std::ranges::sort(samples);
    std::vector<TimeNs> starts;
    for (std::size_t at = 0; at < samples.size(); at += samplesPerSlice) {
        if (starts.empty() || starts.back() != samples[at])
            starts.push_back(samples[at]);
    }
    return starts;
}

std::vector<TimeSlice> cutIntoSlices(const std::vector<EventRun>& runs)
{
    const std::vector<TimeNs> starts = sliceStarts(runs);
    std::vector<TimeSlice> slices(starts.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::span<const PackedEvent> events = runs[run].events;
        for (std::size_t first = 0; first < events.size();) {
            const auto next = std::ranges::upper_bound(starts, events[first].time);
            const auto end =
                next == starts.end() ? events.end() : std::ranges::lower_bound(events, *next, {}, &PackedEvent::time);
            const auto last = static_cast<std::size_t>(end - events.begin());
            TimeSlice& slice = slices[static_cast<std::size_t>(next - starts.begin()) - 1];
            slice.pieces.push_back({run, first, last});
            slice.size += last - first;
            first = last;
        }
    }
    for (std::size_t at = 1; at < slices.size(); ++at)
        slices[at].outputStart = slices[at - 1].outputStart + slices[at - 1].size;
    return slices;
}

// What is left of a piece.
struct RunHead {
    TimeNs time;
    std::size_t run;
    const PackedEvent* next;
    const PackedEvent* end;

    [[nodiscard]] bool operator<(const RunHead& other) const
    {
        return time != other.time ? time < other.time : run < other.run;
    }
};

// Puts a new head in place of the earliest one of a heap. It is one pass, where pop and push are two.
void replaceEarliest(std::span<RunHead> heap, const RunHead head)
{
    std::size_t hole = 0;
    for (std::size_t child = 1; child < heap.size(); child = 2 * hole + 1) {
        child += child + 1 < heap.size() && heap[child + 1] < heap[child] ? 1 : 0;
        if (head < heap[child])
            break;
        heap[std::exchange(hole, child)] = heap[child];
    }
    heap[hole] = head;
}

// Calls visit(run, PackedEvent) in time order, and in the order of the runs among equal times.
template <typename Visit>
void visitInOrder(const std::vector<EventRun>& runs, const std::vector<RunPiece>& pieces, Visit visit)
{
    std::vector<RunHead> heap;
    heap.reserve(pieces.size());
    for (const auto& [run, first, last] : pieces)
        heap.push_back({runs[run].events[first].time, run, &runs[run].events[first], runs[run].events.data() + last});
    std::sort(heap.begin(), heap.end());
    while (!heap.empty()) {
        // Runs overlap little, so most events pass without a look at the heap.
        RunHead head = heap.front();
        const RunHead& rival = heap.size() > 2 ? std::min(heap[1], heap[2]) : heap.back();
        const TimeNs until = heap.size() == 1 ? latestTime : rival.time - (rival.run < head.run ? 1 : 0);
        for (; head.next != head.end && head.next->time <= until; ++head.next) {
            __builtin_prefetch(head.next + 32);
            visit(head.run, *head.next);
        }
        if (head.next != head.end) {
            head.time = head.next->time;
        } else {
            head = heap.back();
            heap.pop_back();
        }
        if (!heap.empty())
            replaceEarliest(heap, head);
    }
}

}  // namespace

MergedEvents mergeRuns(std::vector<EventRun> runs, std::span<const TypeId> typeMap, ThreadResolver& threads,
                       const Job& job)
{
    const std::vector<TimeSlice> slices = cutIntoSlices(runs);
    std::vector<std::atomic<std::size_t>> eventsLeft(runs.size());
    std::size_t total = 0;
    bool withStacks = false;
    bool withInstances = false;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        eventsLeft[run] = runs[run].events.size();
        total += runs[run].events.size();
        withStacks = withStacks || runs[run].hasStacks;
        withInstances = withInstances || !runs[run].instances.empty();
    }

    MergedEvents merged{.typeCounts = std::vector<std::uint64_t>(typeMap.size())};
    merged.columns.resize(total, withStacks);
    merged.instances.resize(withInstances ? total : 0);
    std::set<CpuId> cpus;
    std::mutex tallyMutex;

    parallelFor(slices.size(), job, [&](std::size_t index) {
        job.report("Sorting", static_cast<double>(index) / static_cast<double>(slices.size()));
        const TimeSlice& slice = slices[index];
        ThreadResolver::Cursor cursor(threads);
        std::vector<std::uint64_t> typeCounts(typeMap.size());
        std::vector<CpuId> sliceCpus;
        const auto isCpuSeen = std::make_unique<std::array<bool, std::size_t{noCpu} + 1>>();
        std::size_t output = slice.outputStart;
        visitInOrder(runs, slice.pieces, [&](std::size_t run, const PackedEvent& packed) {
            if (withInstances && !runs[run].instances.empty()) [[unlikely]]
                merged.instances[output] =
                    runs[run].instances[static_cast<std::size_t>(&packed - runs[run].events.data())];
            EventRecord event = packed.record();
            event.type = typeMap[event.type];
            event.thread = cursor.resolve(event.thread, {event.time, event.payloadOffset});
            merged.columns.set(output++, event);
            ++typeCounts[event.type];
            if (!(*isCpuSeen)[event.cpu]) [[unlikely]] {
                (*isCpuSeen)[event.cpu] = true;
                sliceCpus.push_back(CpuId{packed.cpu});
            }
        });
        for (const RunPiece& piece : slice.pieces) {
            const std::size_t taken = piece.last - piece.first;
            if (eventsLeft[piece.run].fetch_sub(taken) == taken)
                runs[piece.run] = {};
        }

        const std::scoped_lock lock(tallyMutex);
        cpus.insert(sliceCpus.begin(), sliceCpus.end());
        for (std::size_t type = 0; type < typeCounts.size(); ++type)
            merged.typeCounts[type] += typeCounts[type];
    });
    merged.cpus.assign(cpus.begin(), cpus.end());
    return merged;
}

}  // namespace tracelane
