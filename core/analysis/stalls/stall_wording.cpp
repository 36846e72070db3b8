#include "core/analysis/stalls/stall_wording.h"

#include "core/analysis/common/recorded.h"
#include "core/analysis/syscalls/syscalls.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane {

std::vector<std::string> missingForStalls(Context& context)
{
    const Trace& trace = context.trace;
    std::vector<std::string> missing;
    // Several of a group are named as one.
    const auto need = [&](std::span<const std::string_view> types, std::string_view all) {
        std::vector<std::string> absent;
        for (const std::string_view type : types) {
            if (!wasRecorded(trace, type) && std::ranges::find(missing, type) == missing.end())
                absent.emplace_back(type);
        }
        if (absent.size() > 1 && !all.empty())
            absent = {std::string(all)};
        missing.insert(missing.end(), absent.begin(), absent.end());
    };
    using Types = std::vector<std::string_view>;
    need(Types{SchedEvents::switchName, SchedEvents::wakingName}, {});
    need(Types{"block:block_rq_insert", "block:block_rq_issue", "block:block_rq_complete", Bios::queueEvent,
               Bios::remapEvent},
         "block:*");
    if (!context.get<WaitSites>().areRecorded()) {
        missing.emplace_back(trace.hasStacks() ? "kernel symbols (--kallsyms)"
                                               : "sched:sched_blocked_reason (or call chains)");
    }
    for (const auto& [dev, system] : context.get<Volumes>().byDev)
        need(system->pauseEvents, {});
    need(Types{"raw_syscalls:sys_enter", "raw_syscalls:sys_exit"}, Syscalls::toRecord);
    return missing;
}

std::string describeThread(const Thread& thread)
{
    const std::string own = thread.name.value_or(fmt::format("thread {}", thread.tid));
    const bool isMain = !thread.processName || thread.pid == thread.tid || *thread.processName == own;
    return isMain ? own : fmt::format("{} of {}", own, *thread.processName);
}

StallWording::StallWording(Context& context)
    : trace_(context.trace), states_(context.get<ThreadStates>()), sites_(context.get<WaitSites>()),
      kinds_(context.get<ThreadKinds>()), io_(context.get<TopIo>()), threadIo_(context.get<ThreadIo>()),
      origins_(context.get<IoOrigins>()), pauses_(context.get<PauseIndex>()), names_(context.get<FileNames>()),
      systems_(context.get<FileSystems>()), volumes_(context.get<Volumes>()), devices_(context.get<Devices>()),
      markers_(context.get<AppSections>()), missing_(missingForStalls(context))
{
}

std::string_view StallWording::operation(const Stall& stall) const
{
    return stall.name.empty() ? nameOf(sites_.stateOf(stall.sleep)) : stall.name;
}

// Where no event in it names a file, it is about that of the request that it waited for, if the thread submitted that
// itself.
std::pair<FileId, EventIndex> StallWording::fileAndEvent(const Stall& stall) const
{
    if (stall.file || !stall.isOnOneFile || stall.blame.io == noRow || stall.blame.through)
        return {stall.file, stall.fileEvent};
    for (const IoShare& share : origins_.sharesOf(stall.blame.io)) {
        if (share.file != 0 && trace_.thread(share.submitted).life == stall.thread->life)
            return {origins_.fileOf(share), share.submitted};
    }
    return {FileId(), noEvent};
}

std::optional<Bytes> StallWording::path(const Stall& stall) const
{
    const auto [id, event] = fileAndEvent(stall);
    return id ? names_.find(id, event) : std::nullopt;
}

std::optional<Bytes> StallWording::marker(const Stall& stall) const
{
    return stall.marker == noRow ? std::nullopt : std::optional(markers_.name(stall.marker));
}

std::string_view StallWording::advice(const Stall& stall) const
{
    if (stall.blame.cause == StallCause::Unknown && missing_.empty())
        return "Look in the thread's states for where it blocked and who woke it.";
    return stall.blame.isRunning ? "The kernel was computing, as when it copies data. Do less in one call."
                                 : infoOf(stall.blame.cause).advice;
}

std::string StallWording::sentence(const Stall& stall) const
{
    const auto duration = [](TimeNs time) { return displayDuration(static_cast<double>(time)); };
    const Blame& blame = stall.blame;
    std::string text =
        fmt::format("{} waited {}{}", describeThread(*stall.thread), duration(stall.range.duration()), place(stall));
    if (const std::optional<Bytes> section = marker(stall))
        text += fmt::format(" during \"{}\"", *section);
    if (blame.cause == StallCause::Unknown)
        return printable(text + whatIsKnown(stall));

    const bool isMost = stall.timeOf(blame.cause) * 4 >= stall.range.duration() * 3;
    text += isMost ? ", because " : fmt::format(", {} of it because ", duration(stall.timeOf(blame.cause)));
    const bool isThroughApp = blame.through && !kinds_.isKernel(*blame.through);
    if (isThroughApp || (blame.through && blame.pause == noRow && blame.culprit && blame.cause != StallCause::Journal))
        text += fmt::format("it waited for {}, which in turn waited because ", describeThread(*blame.through));
    text += reason(blame) + "." + othersAtDevice(stall);
    return printable(stall.isSuspect ? text + " Records were lost meanwhile." : text);
}

std::string StallWording::place(const Stall& stall) const
{
    const auto [id, event] = fileAndEvent(stall);
    const std::optional<Bytes> known = path(stall);
    const std::string name = known ? std::string(known->substr(known->rfind('/') + 1))
                             : id  ? fmt::format("inode {}", id.ino)
                                   : "";
    if (stall.name == "page_fault")
        return " in a page fault" + (name.empty() ? "" : " on " + name);
    if (!stall.name.empty() && stall.name != "file_io")
        return fmt::format(" in {}{}", stall.name, name.empty() ? "" : " of " + name);
    if (!name.empty())
        return " for I/O on " + name;
    const WaitSite site = stall.sleep == noRow ? WaitSite() : sites_.of(stall.sleep);
    if (site.isIoWait == true || stall.blame.io != noRow)
        return " for I/O";
    return site.function.empty() ? " in the kernel" : " in " + site.function;
}

std::string StallWording::reason(const Blame& blame) const
{
    const std::string culprit = blame.culprit ? describeThread(*blame.culprit) : "";
    switch (blame.cause) {
    case StallCause::Device: {
        constexpr std::array<std::string_view, 5> kinds{"read", "write", "flush", "discard", "request"};
        const std::uint32_t dev = io_.devOfRow(blame.io);
        return fmt::format("{} needed that long for its {}", dev == 0 ? "the device" : "disk " + devices_.describe(dev),
                           kinds.at(static_cast<std::size_t>(io_[blame.io].kind)));
    }
    case StallCause::Queue:
        return "its request was queued behind " + (blame.culprit ? "those of " + culprit : "others");
    case StallCause::Mapper:
        return fmt::format("the mapped device {} held its I/O", devices_.describe(blame.mappedDev));
    case StallCause::Resume:
        return "the link, the clocks or the device had to wake first";
    case StallCause::Recovery:
        return "a command failed or timed out, and the driver had to recover";
    case StallCause::Lock:
        return (blame.culprit ? culprit : "another thread") + " held a lock that it needed";
    case StallCause::DirtyLimit:
        return "too much unwritten data had piled up, so writers were throttled";
    case StallCause::Cpu:
        return blame.culprit     ? culprit + " had the CPU"
               : blame.isRunning ? "it was itself running in the kernel"
                                 : "it had to wait for a CPU";
    default:
        return reasonInFileSystem(blame);
    }
}

std::string StallWording::reasonInFileSystem(const Blame& blame) const
{
    const FileSystem* system = blame.pause == noRow ? nullptr : volumes_.on(pauses_[blame.pause].dev);
    const std::string_view name = system && !system->name.empty() ? system->name : "the file system";
    if (blame.cause == StallCause::Gc)
        return fmt::format("{} had to collect garbage first", name);
    if (blame.cause == StallCause::Checkpoint)
        return fmt::format("{} had to write a checkpoint", name);
    return blame.culprit
               ? fmt::format("a journal commit had to wait for the data of {}", describeThread(*blame.culprit))
               : "a journal commit had to finish";
}

std::string StallWording::whatIsKnown(const Stall& stall) const
{
    constexpr std::size_t mostNamed = 3;
    if (stall.isSuspect)
        return ". Records were lost meanwhile, so the cause is unknown. Record with larger buffers.";
    std::string text;
    if (const Row row = stall.blame.state; row != noRow && isAsleep(states_.rows[row].state)) {
        if (const std::string function = sites_.of(row).function;
            !function.empty() && place(stall) != " in " + function)
            text += ", blocked in " + function;
        if (const Thread* waker = states_.wakerOf(row); waker && states_.rows[row].wakingContext == CpuContext::Task)
            text += fmt::format(", until {} woke it", describeThread(*waker));
    }
    // Only its own file system's pauses can have held it up.
    const FileSystem* own = volumes_.on(stall.file.dev);
    std::vector<std::string_view> wanted;
    for (const std::string& type : missing_) {
        const auto isPauseOf = [&](const FileSystem* system) {
            return std::ranges::find(system->pauseEvents, type) != system->pauseEvents.end();
        };
        if (wanted.size() < mostNamed && ((own && isPauseOf(own)) || std::ranges::none_of(systems_.all, isPauseOf)))
            wanted.emplace_back(type);
    }
    if (wanted.empty())
        wanted.emplace_back("the events of the driver or file system that it waited in");
    return fmt::format("{}. The cause is unknown: add {}.", text, fmt::join(wanted, ", "));
}

// A device works on several requests at once, so these may or may not have delayed it. They are no culprit.
std::string StallWording::othersAtDevice(const Stall& stall) const
{
    constexpr std::size_t mostToCount = 4096;
    const Blame& blame = stall.blame;
    if (blame.cause != StallCause::Device || !io_[blame.io].isPaired())
        return {};
    const Io& own = io_[blame.io];
    const TimeRange flight{trace_.time(own.start), trace_.time(own.end)};
    const std::span<const Row> done = threadIo_.completedIn(io_.unitOfRow(blame.io), flight);
    ThreadTally tally;
    std::uint64_t count = 0;
    TimeNs last = 0;
    for (const Row row : done.first(std::min(done.size(), mostToCount))) {
        const Thread* owner = threadIo_.ownerOf(row);
        if (io_[row].start < own.start && (!owner || owner->process != stall.thread->process)) {
            tally.add(owner, 1);
            ++count;
            last = trace_.time(io_[row].end);
        }
    }
    if (count < 2 || (last - flight.start) * 2 < flight.duration())
        return {};
    const Thread* owner = tally.leader(static_cast<std::int64_t>(count / 2 + 1));
    return fmt::format(" The device was already working on {} of other processes{}.", counted(count, io_.noun()),
                       owner ? ", mostly of " + describeThread(*owner) : "");
}

}  // namespace tracelane
