#include "core/readers/chrome/trace_events.h"

#include "core/readers/common/payload_layout.h"
#include "core/readers/common/problems.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tracelane::chrome {
namespace {

using nlohmann::json;

const json& memberOf(const json& object, const char* key)
{
    static const json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

std::string textOf(const json& value)
{
    return value.is_string() ? value.get<std::string>() : value.empty() ? "" : value.dump();
}

// From microseconds. A whole number stays exact, even if it counts from 1970.
std::optional<TimeNs> timeOf(const json& value)
{
    if (!value.is_number() ||
        !(value.get<double>() >= 0 && value.get<double>() < static_cast<double>(latestTime) / 1e3))
        return std::nullopt;
    const double whole = std::floor(value.get<double>());
    return static_cast<TimeNs>(whole) * 1000 + std::llround((value.get<double>() - whole) * 1000);
}

std::optional<std::int32_t> idOf(const json& value)
{
    constexpr std::uint64_t firstMadeUp = 1U << 30;
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= firstMadeUp)
        return std::nullopt;
    return value.get<std::int32_t>();
}

}  // namespace

// Packs one thread's entries after another's.
class TraceEvents::Writer {
public:
    Writer(TraceBuilder& builder, Spool& spool, std::size_t usedCookies)
        : builder_(builder), spool_(spool), nextCookie_(usedCookies), type_(builder.reserveType())
    {
        for (const char* name : {"buf", "cat", "args"})
            slots_.push_back(layout_.add({.name = name, .kind = Field::Kind::Text}));
    }

    // Takes them outermost first. A slice that outlasts the one around it cannot nest, so it becomes async.
    void write(const ThreadEntries& thread, const Job& job)
    {
        thread_ = builder_.threads().intern(thread.pid, thread.tid);
        std::vector<TimeNs> ends;
        const auto endUpTo = [&](TimeNs time) {
            for (; !ends.empty() && ends.back() <= time; ends.pop_back())
                add(ends.back(), fmt::format("E|{}", thread.pid));
        };
        for (const Entry& entry : thread.entries) {
            job.checkStop();
            endUpTo(entry.start);
            const bool isSlice = entry.letter == 'X';
            if (isSlice && !ends.empty() && entry.end > ends.back()) {
                const std::string rest = fmt::format("|{}|{}|{}", thread.pid, entry.name, nextCookie_++);
                add(entry.start, 'S' + rest, &entry);
                if (entry.end != noEnd)
                    add(entry.end, 'F' + rest);
                continue;
            }
            add(entry.start, fmt::format("{}|{}|{}", isSlice ? 'B' : entry.letter, thread.pid, entry.name), &entry);
            if (isSlice)
                ends.push_back(entry.end);
        }
        endUpTo(noEnd - 1);
    }

    void finish()
    {
        flush();
        builder_.defineType(type_, layout_.eventType(use_));
        reportUnpackedValues(builder_, batch_.shortenedValues);
    }

private:
    void add(TimeNs time, Bytes marker, const Entry* entry = nullptr)
    {
        constexpr std::size_t batchEvents = 50'000;
        values_.clear();
        values_.set(slots_[0], 0, marker);
        if (entry && !entry->category.empty())
            values_.set(slots_[1], 0, entry->category);
        if (entry && !entry->arguments.empty())
            values_.set(slots_[2], 0, entry->arguments);
        EventRecord event{};
        event.time = time;
        event.type = type_;
        event.cpu = noCpu;
        event.thread = thread_;
        batch_.add(event, layout_, values_, use_);
        if (batch_.events.size() == batchEvents)
            flush();
    }

    void flush()
    {
        batch_.writeTo(spool_);
        builder_.addEvents(spool_.size(), batch_.events);
    }

    TraceBuilder& builder_;
    Spool& spool_;
    std::size_t nextCookie_;
    ThreadId thread_ = 0;
    TypeId type_;
    PayloadLayout layout_{"chrome", "tracing_mark_write"};
    std::vector<PackedSlot> slots_;
    PackedValues values_;
    PayloadBatch batch_;
    FieldUse use_;
};

// Here a tid names one thread, where Chrome's need be unique only in their process.
TraceEvents::ThreadEntries& TraceEvents::threadOf(const json& event)
{
    const json& pid = memberOf(event, "pid");
    const json& tid = event.contains("tid") ? memberOf(event, "tid") : pid;
    const auto [process, isNewProcess] = pids_.try_emplace(textOf(pid), idOf(pid).value_or(nextMadeUpId_));
    if (isNewProcess && !idOf(pid))
        processNames_[nextMadeUpId_++] = process->first;

    const auto [thread, isNew] = threads_.try_emplace({process->second, textOf(tid)});
    if (isNew) {
        const std::optional<std::int32_t> id = idOf(tid);
        const bool isOwn = id && usedTids_.insert(*id).second;
        thread->second = {process->second, isOwn ? *id : nextMadeUpId_++, isOwn ? "" : textOf(tid)};
    }
    return thread->second;
}

void TraceEvents::take(const json& event)
{
    const std::string phase = textOf(memberOf(event, "ph"));
    const json& arguments = memberOf(event, "args");
    const std::optional<TimeNs> time = timeOf(memberOf(event, "ts"));
    Entry entry{.start = time.value_or(0),
                .name = textOf(memberOf(event, "name")),
                .category = textOf(memberOf(event, "cat")),
                .arguments = textOf(arguments)};
    if (phase == "M") {
        if (entry.name == "thread_name")
            threadOf(event).name = textOf(memberOf(arguments, "name"));
        else if (entry.name == "process_name")
            processNames_[threadOf(event).pid] = textOf(memberOf(arguments, "name"));
        return;
    }
    if (!time || phase.size() != 1 || Bytes("XBEiInRCbeSF").find(phase) == Bytes::npos) {
        ++unknown_;
    } else if (phase == "C") {
        for (const auto& series : arguments.items()) {
            if (series.value().is_number()) {
                const std::string name = series.key() == "value" ? entry.name : entry.name + ' ' + series.key();
                threadOf(event).entries.push_back({'C', *time, *time, name + '|' + series.value().dump()});
            }
        }
    } else if (phase == "b" || phase == "S" || phase == "e" || phase == "F") {
        takeAsync(event, phase == "b" || phase == "S", std::move(entry));
    } else {
        const std::optional<TimeNs> duration = timeOf(memberOf(event, "dur"));
        entry.letter = phase == "X" || phase == "B" || phase == "E" ? phase[0] : 'I';
        if (entry.letter == 'I' || (entry.letter == 'X' && duration))
            entry.end = *time + std::min(entry.letter == 'I' ? 0 : *duration, latestTime - *time);
        threadOf(event).entries.push_back(std::move(entry));
    }
}

void TraceEvents::takeAsync(const json& event, bool begins, Entry entry)
{
    const std::string key = entry.category + ' ' + textOf(memberOf(event, "id")) + textOf(memberOf(event, "id2"));
    AsyncSlice& slice = async_.try_emplace(key, AsyncSlice{async_.size(), ""}).first->second;
    if (begins)
        slice.name = entry.name;
    entry.letter = begins ? 'S' : 'F';
    entry.end = entry.start;
    entry.name = fmt::format("{}|{}", entry.name.empty() ? slice.name : entry.name, slice.cookie);
    threadOf(event).entries.push_back(std::move(entry));
}

// Makes one slice of each B and its E, and puts outer slices first. Returns how many E had no B.
std::uint64_t TraceEvents::pairSlices(std::vector<Entry>& entries)
{
    std::uint64_t strays = 0;
    std::ranges::stable_sort(entries, {}, &Entry::start);
    std::vector<Entry*> open;
    for (Entry& entry : entries) {
        if (entry.letter == 'B') {
            entry.letter = 'X';
            open.push_back(&entry);
        } else if (entry.letter == 'E' && open.empty()) {
            ++strays;
        } else if (entry.letter == 'E') {
            open.back()->end = entry.start;
            open.pop_back();
        }
    }
    std::erase_if(entries, [](const Entry& entry) { return entry.letter == 'E'; });
    std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return std::pair(entry.start, -entry.end); });
    return strays;
}

void TraceEvents::addTo(TraceBuilder& builder, Spool& spool, const Job& job)
{
    Writer writer(builder, spool, async_.size());
    std::uint64_t strays = 0;
    for (auto& [key, thread] : threads_) {
        if (!thread.name.empty())
            builder.threads().rename(thread.tid, {}, thread.name);
        strays += pairSlices(thread.entries);
        writer.write(thread, job);
        thread.entries = {};
    }
    writer.finish();
    for (const auto& [pid, name] : processNames_) {
        if (!name.empty())
            builder.threads().setProcessName(pid, name);
    }
    reportCounted(builder, "not_shown", unknown_, "event",
                  "Not shown: {} with no time, or other than slices, instants and counters.", Severity::Note);
    reportCounted(builder, "unpaired_markers", strays, "end", "Not shown: {} of slices that began before the trace.",
                  Severity::Note);
}

}  // namespace tracelane::chrome
