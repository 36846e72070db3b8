#include "core/trace/thread_resolver.h"

#include "core/base/limits.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace tracelane {
namespace {

constexpr Moment beforeEverything{INT64_MIN, 0};
constexpr Moment afterEverything{INT64_MAX, 0};

auto identityOf(const Thread& thread)
{
    return std::tie(thread.life, thread.pid, thread.name);
}

}  // namespace

ThreadResolver::ThreadResolver(ThreadRegistry& registry)
    : registry_(registry), keys_(registry.keys_.size()), laterIdentities_(keys_.size())
{
    using Change = ThreadRegistry::Change;
    std::vector<std::reference_wrapper<const Change>> changes(registry.changes_.begin(), registry.changes_.end());
    std::ranges::stable_sort(changes, [](const Change& left, const Change& right) {
        const auto tieBreak = [](const Change& change) {
            return std::tuple(!change.parentTid, change.tid, change.parentTid, std::string_view(change.name));
        };
        return left.when != right.when ? left.when < right.when : tieBreak(left) < tieBreak(right);
    });
    for (const Change& change : changes) {
        const std::string* name = &change.name;
        if (change.parentTid) {
            const auto parent = periods_.find(*change.parentTid);
            name = parent == periods_.end() ? nullptr : parent->second.back().name;
        }
        std::vector<Period>& periods = periods_[change.tid];
        if (periods.empty())
            periods.push_back({beforeEverything, nullptr});
        Period& last = periods.back();
        if (!change.parentTid && !last.name)
            last.name = name;
        else if (!name || !last.name || *name != *last.name)
            periods.push_back({change.when, name});
    }

    for (const auto& [key, id] : registry.keys_)
        keys_[id] = &key;
    for (const ThreadRegistry::Key* key : keys_) {
        const auto& [tid, pid, fixedName] = *key;
        periodsOfKey_.push_back(periodsFrom(tid, beforeEverything));
        firstNames_.push_back(fixedName ? &*fixedName : periodsOfKey_.back().front().name);
        identities_.push_back({static_cast<ThreadId>(identities_.size()), firstNames_.back()});
    }
}

std::span<const ThreadResolver::Period> ThreadResolver::periodsFrom(std::int32_t tid, Moment when) const
{
    static constexpr Period unnamed{beforeEverything, nullptr};
    const auto found = periods_.find(tid);
    if (found == periods_.end())
        return {&unnamed, 1};
    return {std::ranges::upper_bound(found->second, when, {}, &Period::from) - 1, found->second.end()};
}

ThreadResolver::Cursor::Slot ThreadResolver::lookUp(ThreadId key, Moment when)
{
    const auto& [tid, pid, fixedName] = *keys_.at(key);
    if (fixedName)
        return {key, key, beforeEverything, afterEverything};

    const std::span<const Period> all = periodsOfKey_[key];
    const std::span periods(std::ranges::upper_bound(all, when, {}, &Period::from) - 1, all.end());
    const std::string* name = periods[0].name;
    Cursor::Slot slot{key, key, periods[0].from, periods.size() > 1 ? periods[1].from : afterEverything};
    const std::string* firstName = firstNames_[key];
    if (name == firstName || (name && firstName && *name == *firstName))
        return slot;

    const std::scoped_lock lock(mutex_);
    if (identities_.size() >= limits::threads)
        throw Malformed(fmt::format("it has more than the limit of {} thread names", limits::threads));
    const auto nameKey = name ? std::optional<std::string_view>(*name) : std::nullopt;
    const auto [entry, isNew] = laterIdentities_[key].try_emplace(nameKey, static_cast<ThreadId>(identities_.size()));
    if (isNew)
        identities_.push_back({key, name});
    slot.id = entry->second;
    return slot;
}

// By provisional id. Only those that some event has are filled in.
std::vector<Thread> ThreadResolver::describe(const EventColumns& events, const Job& job) const
{
    // One pass from each end, which only stores, so that no event waits for the one before.
    std::vector<EventIndex> firstEvent(identities_.size(), noEvent);
    std::vector<EventIndex> lastEvent(identities_.size(), noEvent);
    parallelFor(2, job, [&, count = static_cast<EventIndex>(events.size())](std::size_t pass) {
        for (EventIndex event = 0; pass == 0 && event < count; ++event)
            lastEvent[events.thread(event)] = event;
        for (EventIndex event = count; pass == 1 && event-- > 0;)
            firstEvent[events.thread(event)] = event;
    });

    // Where every event carries its name, a process is called what its main thread was called last.
    std::unordered_map<std::int32_t, ThreadId> lastIdentity;
    for (ThreadId id = 0; id < identities_.size(); ++id) {
        if (lastEvent[id] == noEvent || !identities_[id].name)
            continue;
        ThreadId& last = lastIdentity.try_emplace(std::get<0>(*keys_[identities_[id].key]), id).first->second;
        if (lastEvent[id] > lastEvent[last])
            last = id;
    }

    std::vector<Thread> threads(identities_.size());
    for (ThreadId id = 0; id < identities_.size(); ++id) {
        if (lastEvent[id] == noEvent)
            continue;
        Thread& thread = threads[id];
        thread.firstEvent = firstEvent[id];
        thread.lastEvent = lastEvent[id];
        const auto& [tid, pid, fixedName] = *keys_[identities_[id].key];
        thread.tid = tid;
        thread.pid = pid;
        if (const auto known = registry_.processes_.find(tid); !pid && known != registry_.processes_.end())
            thread.pid = known->second;
        if (identities_[id].name)
            thread.name = *identities_[id].name;
        if (!thread.pid)
            continue;

        const Moment last{events.time[lastEvent[id]], events.payloadOffset(lastEvent[id])};
        if (const auto given = registry_.processNames_.find(*thread.pid); given != registry_.processNames_.end())
            thread.processName = given->second;
        else if (*thread.pid == tid && thread.name)
            thread.processName = thread.name;
        else if (const std::string* name = periodsFrom(*thread.pid, last).front().name)
            thread.processName = *name;
        else if (const auto main = lastIdentity.find(*thread.pid); main != lastIdentity.end())
            thread.processName = *identities_[main->second].name;
    }
    return threads;
}

std::vector<Thread> ThreadResolver::finish(EventColumns& events, std::vector<LifeEvent> lifeEvents,
                                           const Job& job) const
{
    for (const ThreadRegistry::Change& change : registry_.changes_) {
        if (change.parentTid) {
            const auto born = std::ranges::lower_bound(events.time, change.when.time) - events.time.begin();
            lifeEvents.push_back({change.tid, static_cast<EventIndex>(born)});
        }
    }
    std::vector<Thread> described = describe(events, job);
    assignLives(described, events, std::move(lifeEvents));

    std::vector<ThreadId> used;
    for (ThreadId id = 0; id < described.size(); ++id) {
        if (described[id].firstEvent != noEvent)
            used.push_back(id);
    }
    std::ranges::sort(used, {}, [&](ThreadId id) { return std::pair(described[id].tid, described[id].firstEvent); });

    std::vector<Thread> threads;
    std::vector<ThreadId> finalIds(described.size());
    std::map<decltype(identityOf(described.front())), ThreadId> known;
    for (const ThreadId id : used) {
        const auto [entry, isNew] = known.try_emplace(identityOf(described[id]), static_cast<ThreadId>(threads.size()));
        if (isNew)
            threads.push_back(described[id]);
        finalIds[id] = entry->second;
        threads[entry->second].lastEvent = std::max(threads[entry->second].lastEvent, described[id].lastEvent);
    }

    constexpr std::size_t eventsPerTask = std::size_t{1} << 18;
    parallelFor((events.size() + eventsPerTask - 1) / eventsPerTask, job, [&](std::size_t task) {
        for (std::size_t at = task * eventsPerTask; at < std::min(events.size(), (task + 1) * eventsPerTask); ++at)
            events.threadAndOffset[at] = ThreadAndOffset::of(finalIds[events.thread(at)], events.payloadOffset(at));
    });
    return threads;
}

}  // namespace tracelane
