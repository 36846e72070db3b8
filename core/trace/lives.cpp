#include "core/trace/lives.h"

#include "core/base/limits.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <unordered_map>

namespace tracelane {
namespace {

// By tid, in order: the events at which another thread takes it over.
class Handovers {
public:
    void add(std::int32_t tid, EventIndex at) { byTid_[tid].push_back(at); }
    void sort()
    {
        for (auto& [tid, starts] : byTid_)
            std::ranges::sort(starts);
    }

    // Where the life that holds the event began; 0 if before the recording.
    [[nodiscard]] EventIndex lifeStart(std::int32_t tid, EventIndex event) const
    {
        const auto found = byTid_.find(tid);
        if (found == byTid_.end())
            return 0;
        const auto next = std::ranges::upper_bound(found->second, event);
        return next == found->second.begin() ? 0 : next[-1];
    }

    // Where the next life begins; noEvent if none does.
    [[nodiscard]] EventIndex lifeEnd(std::int32_t tid, EventIndex event) const
    {
        const auto found = byTid_.find(tid);
        if (found == byTid_.end())
            return noEvent;
        const auto next = std::ranges::upper_bound(found->second, event);
        return next == found->second.end() ? noEvent : *next;
    }

private:
    std::unordered_map<std::int32_t, std::vector<EventIndex>> byTid_;
};

std::vector<Thread*> byTidAndFirstEvent(std::vector<Thread>& threads)
{
    std::vector<Thread*> order;
    for (Thread& thread : threads) {
        if (thread.firstEvent != noEvent)
            order.push_back(&thread);
    }
    std::ranges::sort(order, {}, [](const Thread* thread) { return std::pair(thread->tid, thread->firstEvent); });
    return order;
}

// The last exit in [first, last] of a tid, among sorted life events.
const LifeEvent* exitBetween(std::span<const LifeEvent> exits, std::int32_t tid, EventIndex first, EventIndex last)
{
    const auto next = std::ranges::upper_bound(exits, std::pair(tid, last), {},
                                               [](const LifeEvent& exit) { return std::pair(exit.tid, exit.at); });
    return next != exits.begin() && next[-1].tid == tid && next[-1].at >= first ? &next[-1] : nullptr;
}

// Where no birth was recorded, a new holder shows in another pid, or in another name after an exit.
void inferHandovers(std::vector<Thread>& threads, std::span<const LifeEvent> exits, Handovers& handovers)
{
    std::vector<std::pair<std::int32_t, EventIndex>> inferred;
    const Thread* before = nullptr;
    for (const Thread* thread : byTidAndFirstEvent(threads)) {
        const bool follows = before && before->tid == thread->tid && before->lastEvent < thread->firstEvent;
        if (follows && thread->tid > 0 && handovers.lifeStart(thread->tid, thread->firstEvent) <= before->lastEvent) {
            const bool otherProcess = before->pid > 0 && thread->pid > 0 && before->pid != thread->pid;
            const bool otherName = before->name && thread->name && before->name != thread->name;
            if (otherProcess || (otherName && exitBetween(exits, thread->tid, before->firstEvent, thread->firstEvent)))
                inferred.emplace_back(thread->tid, thread->firstEvent);
        }
        if (follows || !before || before->tid != thread->tid)
            before = thread;
    }
    for (const auto& [tid, at] : inferred)
        handovers.add(tid, at);
    handovers.sort();
}

void splitAtHandovers(std::vector<Thread>& threads, EventColumns& events, const Handovers& handovers)
{
    // By the id that the events came with: the entry of its current life.
    struct Part {
        ThreadId id = 0;
        EventIndex end = noEvent;
        EventIndex lastEvent = noEvent;
    };
    std::vector<Part> parts;
    parts.reserve(threads.size());
    bool anySplits = false;
    for (const Thread& thread : threads) {
        parts.push_back({static_cast<ThreadId>(parts.size()), handovers.lifeEnd(thread.tid, thread.firstEvent)});
        anySplits = anySplits || (thread.firstEvent != noEvent && parts.back().end <= thread.lastEvent);
    }
    if (!anySplits)
        return;

    for (EventIndex event = 0; ThreadAndOffset & word : events.threadAndOffset) {
        Part& part = parts[word.thread()];
        if (event >= part.end) [[unlikely]] {
            if (threads.size() >= limits::threads)
                throw Malformed(fmt::format("it has more than the limit of {} threads", limits::threads));
            threads[part.id].lastEvent = part.lastEvent;
            threads.push_back(Thread(threads[part.id]));
            threads.back().firstEvent = event;
            part = {static_cast<ThreadId>(threads.size() - 1), handovers.lifeEnd(threads.back().tid, event)};
        }
        part.lastEvent = event++;
        word = ThreadAndOffset::of(part.id, word.offset());
    }
    for (const Part& part : parts)
        threads[part.id].lastEvent = part.lastEvent;
}

// The kernel and the recorders keep one name for a number, its last holder's, and give it to all of its events.
void renameFormerHolders(std::span<Thread* const> order, std::span<const LifeEvent> exits)
{
    std::unordered_map<std::int32_t, const Thread*> lastOfTid;
    std::unordered_map<std::int32_t, ProcessId> lastOfPid;
    for (const Thread* thread : order) {
        lastOfTid[thread->tid] = thread;
        if (thread->pid)
            lastOfPid[*thread->pid] = std::max(lastOfPid[*thread->pid], thread->process);
    }

    std::unordered_map<ProcessId, const Thread*> mainThreads;
    for (Thread* thread : order) {
        const Thread& last = *lastOfTid.at(thread->tid);
        const LifeEvent* exit = exitBetween(exits, thread->tid, thread->firstEvent, thread->lastEvent + 1);
        if (exit && !exit->name.empty() && thread->life != last.life && thread->name == last.name)
            thread->name = exit->name;
        if (thread->pid == thread->tid)
            mainThreads[thread->process] = thread;
    }
    for (Thread* thread : order) {
        const auto main = mainThreads.find(thread->process);
        if (thread->pid && thread->process != lastOfPid.at(*thread->pid) && main != mainThreads.end())
            thread->processName = main->second->name;
    }
}

}  // namespace

std::vector<LifeEvent> findLifeEvents(const Trace& trace, const Job& job)
{
    struct Source {
        std::string_view type;
        std::string_view tidField;
        LifeEvent::Kind kind;
    };
    static constexpr Source sources[] = {{"task:task_newtask", "pid", LifeEvent::Kind::Handover},
                                         {"sched:sched_process_fork", "child_pid", LifeEvent::Kind::Handover},
                                         {"sched:sched_wakeup_new", "pid", LifeEvent::Kind::Handover},
                                         {"sched:sched_process_free", "pid", LifeEvent::Kind::Handover},
                                         {"sched:sched_process_exit", "pid", LifeEvent::Kind::Exit}};

    std::vector<const EventType*> types;
    std::map<TypeId, std::tuple<const Field*, const Field*, LifeEvent::Kind>> readers;
    for (const Source& source : sources) {
        const EventType* type = trace.findType(source.type);
        if (const Field* tidField = type ? type->format.integerField(source.tidField) : nullptr) {
            types.push_back(type);
            readers[type->id] = {tidField, type->format.textField("comm"), source.kind};
        }
    }
    std::vector<LifeEvent> found;
    trace.forEach(types, job, [&](EventIndex event) {
        const auto& [tidField, nameField, kind] = readers.at(trace.typeId(event));
        const Bytes payload = trace.payload(event);
        found.push_back({static_cast<std::int32_t>(tidField->integer(payload).value_or(0)), event + 1, kind,
                         nameField ? nameField->text(payload).value_or(Bytes()) : Bytes()});
    });
    return found;
}

void assignLives(std::vector<Thread>& threads, EventColumns& events, std::vector<LifeEvent> lifeEvents)
{
    Handovers handovers;
    for (const LifeEvent& lifeEvent : lifeEvents) {
        if (lifeEvent.kind == LifeEvent::Kind::Handover && lifeEvent.tid > 0)
            handovers.add(lifeEvent.tid, lifeEvent.at);
    }
    handovers.sort();
    std::vector<LifeEvent>& exits = lifeEvents;
    std::erase_if(exits, [](const LifeEvent& lifeEvent) { return lifeEvent.kind != LifeEvent::Kind::Exit; });
    std::ranges::sort(exits, {}, [](const LifeEvent& exit) { return std::pair(exit.tid, exit.at); });

    inferHandovers(threads, exits, handovers);
    splitAtHandovers(threads, events, handovers);

    // A thread whose pid is unknown stands for a process of its own, as a main thread does.
    struct Life {
        std::int32_t tid = 0;
        EventIndex start = 0;
        EventIndex firstEvent = 0;
        std::optional<std::int32_t> pid;
    };
    const std::vector<Thread*> order = byTidAndFirstEvent(threads);
    std::vector<Life> lives;
    for (Thread* thread : order) {
        const EventIndex start = handovers.lifeStart(thread->tid, thread->firstEvent);
        if (lives.empty() || lives.back().tid != thread->tid || lives.back().start != start)
            lives.push_back({thread->tid, start, thread->firstEvent});
        if (thread->pid >= 0)
            lives.back().pid = thread->pid;
        thread->life = static_cast<LifeId>(lives.size() - 1);
        thread->lifeStart = start;
    }

    const auto processOf = [&](const Life& life) {
        const std::int32_t pid = life.pid.value_or(life.tid);
        return std::pair(pid, handovers.lifeStart(pid, life.firstEvent));
    };
    std::map<std::pair<std::int32_t, EventIndex>, ProcessId> processes;
    for (const Life& life : lives)
        processes.try_emplace(processOf(life));
    for (ProcessId next = 0; auto& [process, id] : processes)
        id = next++;
    for (Thread* thread : order)
        thread->process = processes.at(processOf(lives[thread->life]));
    renameFormerHolders(order, exits);
}

}  // namespace tracelane
