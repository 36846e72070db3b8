#include "core/trace/trace_builder.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/trace/duplicates.h"
#include "core/trace/losses.h"
#include "core/trace/merge_runs.h"
#include "core/trace/oddities.h"
#include "core/trace/time_order.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace tracelane {
namespace {

// Sorts the types by name and joins those of one name. Returns each old id's new one.
std::vector<TypeId> sortTypes(std::vector<EventType>& types)
{
    std::vector<TypeId> order(types.size());
    std::iota(order.begin(), order.end(), TypeId{0});
    std::ranges::stable_sort(order, {}, [&](TypeId id) {
        return std::pair(std::string_view(types[id].name), types[id].format.fields.empty());
    });

    std::vector<EventType> sorted;
    std::vector<TypeId> newIds(types.size());
    for (const TypeId id : order) {
        if (types[id].name.empty())
            continue;
        if (sorted.empty() || sorted.back().name != types[id].name) {
            sorted.push_back(std::move(types[id]));
            sorted.back().id = static_cast<TypeId>(sorted.size() - 1);
        }
        newIds[id] = sorted.back().id;
    }
    types = std::move(sorted);
    return newIds;
}

std::optional<std::size_t> findFlagsField(const EventFormat& format)
{
    const Field* field = format.integerField("common_flags");
    field = field ? field : format.textField("common_flags_text");
    return field ? std::optional(static_cast<std::size_t>(field - format.fields.data())) : std::nullopt;
}

}  // namespace

TraceBuilder::TraceBuilder(std::string fileName)
{
    info.fileName = std::move(fileName);
}

TypeId TraceBuilder::addType(EventType type)
{
    if (type.name.empty())
        type.name = "unnamed";
    const std::scoped_lock lock(mutex_);
    if (const auto known = typeIds_.find(type.name); known != typeIds_.end())
        return known->second;
    const TypeId id = newType();
    typeIds_.emplace(type.name, id);
    types_[id] = std::move(type);
    return id;
}

TypeId TraceBuilder::reserveType()
{
    const std::scoped_lock lock(mutex_);
    return newType();
}

void TraceBuilder::defineType(TypeId id, EventType type)
{
    const std::scoped_lock lock(mutex_);
    types_.at(id) = std::move(type);
}

TypeId TraceBuilder::newType()
{
    if (types_.size() >= limits::eventTypes) {
        throw Error(info.fileName, fmt::format("it has more than the limit of {} event types", limits::eventTypes),
                    "Record fewer kinds of event");
    }
    types_.emplace_back();
    return static_cast<TypeId>(types_.size() - 1);
}

void TraceBuilder::addEvents(std::uint64_t sequence, std::vector<EventRecord>& events)
{
    Stretch run;
    unsigned stackBits = 0;
    unsigned instanceBits = 0;
    std::uint64_t absurdTimes = 0;
    for (EventRecord& event : events) {
        stackBits |= event.stackDistance;
        instanceBits |= event.instance;
        absurdTimes += static_cast<std::uint64_t>(event.time) > latestTime ? 1 : 0;
        if (event.cpu >= limits::cpus && event.cpu != noCpu) [[unlikely]] {
            event.cpu = noCpu;
            ++run.absurdCpus;
        }
    }
    run.absurdTimes = absurdTimes;
    if (absurdTimes != 0)
        std::erase_if(events, [](const EventRecord& event) { return event.time < 0 || event.time > latestTime; });

    run.sorted = newRun(events.size());
    run.sorted.hasStacks = stackBits != 0;
    run.sorted.instances.resize(instanceBits != 0 ? events.size() : 0);
    putInTimeOrder(events, run.sorted);
    events.clear();

    const std::scoped_lock lock(mutex_);
    runs_.emplace(sequence, std::move(run));
}

EventRun TraceBuilder::newRun(std::size_t count)
{
    const std::scoped_lock lock(mutex_);
    eventCount_ += count;
    if (eventCount_ > limits::events) {
        throw Error(info.fileName, fmt::format("it has more than the limit of {} events", limits::events),
                    "Record a shorter time, or fewer kinds of event");
    }
    return runAllocator_.take(count);
}

void TraceBuilder::discardEvents(std::uint64_t firstSequence, std::uint64_t lastSequence)
{
    const std::scoped_lock lock(mutex_);
    for (auto run = runs_.lower_bound(firstSequence); run != runs_.end() && run->first <= lastSequence;) {
        eventCount_ -= run->second.sorted.events.size();
        run = runs_.erase(run);
    }
}

void TraceBuilder::addLoss(CpuId cpu, TimeNs time, std::optional<std::uint64_t> count)
{
    time = std::clamp<TimeNs>(time, 0, latestTime);
    const std::scoped_lock lock(mutex_);
    losses_.push_back({cpu < limits::cpus ? cpu : noCpu, {time, time}, count});
}

void TraceBuilder::addUnplacedLoss(std::uint64_t count)
{
    const std::scoped_lock lock(mutex_);
    unplacedLoss_ = saturatingSum(unplacedLoss_, count);
}

void TraceBuilder::addProblem(Problem problem)
{
    const std::scoped_lock lock(mutex_);
    problems_.push_back(std::move(problem));
}

std::uint64_t TraceBuilder::eventCount() const
{
    const std::scoped_lock lock(mutex_);
    return eventCount_;
}

std::vector<Loss> TraceBuilder::findLosses(const Trace& trace)
{
    std::vector<Loss> losses = placeLosses(std::move(losses_), trace);
    if (lostStarts_ || lostEnds_)
        addEdgeLosses(losses, trace, lostStarts_, lostEnds_);
    addHoleLosses(losses, trace, trace.built_, std::move(holes_));
    std::ranges::stable_sort(losses, {}, [](const Loss& loss) { return loss.range.start; });
    return losses;
}

std::shared_ptr<Trace> TraceBuilder::finish(StoragePtr storage, const Job& job)
{
    auto trace = std::make_shared<Trace>();
    runAllocator_ = {};
    std::vector<EventRun> runs;
    std::uint64_t absurdCpus = 0;
    std::uint64_t absurdTimes = 0;
    for (auto& [sequence, run] : runs_) {
        absurdCpus += run.absurdCpus;
        absurdTimes += run.absurdTimes;
        runs.push_back(std::move(run.sorted));
    }

    const std::vector<TypeId> typeMap = sortTypes(types_);
    ThreadResolver resolver(threads_);
    MergedEvents merged = mergeRuns(std::move(runs), typeMap, resolver, job);
    for (EventType& type : types_) {
        type.count = merged.typeCounts[type.id];
        type.flagsField = findFlagsField(type.format);
    }

    trace->built_ = std::move(merged.columns);
    trace->events_ = trace->built_.spans();
    trace->cpus_ = std::move(merged.cpus);
    trace->types_ = std::move(types_);
    trace->storage_ = std::move(storage);
    trace->bytes_ = trace->storage_->bytes();
    trace->text_ = std::move(text);
    trace->info_ = std::move(info);
    trace->symbols_ = std::move(symbols);
    trace->stackDecoder_ = std::move(stackDecoder);

    const std::vector<EventIndex> duplicates = findDuplicates(*trace, merged.instances, job);
    for (const EventIndex event : duplicates)
        --trace->types_[trace->typeId(event)].count;
    trace->built_.erase(duplicates);
    trace->events_ = trace->built_.spans();
    trace->threads_ = resolver.finish(trace->built_, findLifeEvents(*trace, job), job);

    // A header can count only the CPUs that were online when it was written.
    const auto lastCpu = std::ranges::lower_bound(trace->cpus_, noCpu);
    if (trace->info_.cpuCount && *trace->info_.cpuCount < static_cast<std::size_t>(lastCpu - trace->cpus_.begin()))
        trace->info_.cpuCount.reset();

    trace->losses_ = findLosses(*trace);
    trace->lostCount_ = unplacedLoss_;
    for (const Loss& loss : trace->losses_)
        trace->lostCount_ = saturatingSum(trace->lostCount_, loss.count.value_or(0));

    trace->problems_ = std::move(problems_);
    for (const std::optional<Problem>& problem :
         {describeLosses(*trace, lossRemedy), describeAbsurdCpus(absurdCpus), describeAbsurdTimes(absurdTimes),
          describeTimeJump(*trace), describeDuplicates(duplicates.size())}) {
        if (problem)
            trace->problems_.push_back(*problem);
    }
    if (trace->size() == 0 && std::ranges::count(trace->problems_, Severity::Warning, &Problem::severity) == 0) {
        trace->problems_.push_back({.kind = "no_events",
                                    .message = "The recording holds no events: none happened, or the file is damaged. "
                                               "Check the events' names, and record while the device is at work."});
    }
    return trace;
}

}  // namespace tracelane
