#include "core/record/instance.h"

#include "core/base/error.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/field_parser.h"

#include <fmt/ranges.h>

namespace tracelane::record {

Instance::Instance(const Target& target, const Job& job)
    : target_(target), shell_(target, job), machine_(parseMachine(shell_.ask("describe_machine", job).text))
{
    if (machine_.tracefs.empty()) {
        throw Error(target.name(), "it has no tracefs",
                    "Mount it with `mount -t tracefs nodev /sys/kernel/tracing`; the kernel needs CONFIG_FTRACE");
    }
    if (machine_.cpus.empty())
        throw Error(target.name(), "it lists no CPU in /sys/devices/system/cpu", "See that sysfs is mounted");
}

std::string Instance::require(std::string_view request, std::string_view purpose, const Job& job)
{
    ControlShell::Answer answer = shell_.ask(request, job);
    if (answer.isOk)
        return std::move(answer.text);
    const Bytes said = scan::trimmed(answer.text);
    throw Error(target_.name(), fmt::format("it failed to {} ({})", purpose, said.substr(said.rfind('\n') + 1, 300)),
                "See that it has memory to spare, and that SELinux lets root write to tracefs");
}

std::string Instance::cpuFolder(std::uint32_t cpu) const
{
    return fmt::format("{}/instances/tracelane-{}/per_cpu/cpu{}", machine_.tracefs, machine_.controlPid, cpu);
}

std::vector<StoredDevice> Instance::devices(const Job& job)
{
    const std::string blockDevices = shell_.ask("block_devices", job).text;
    return parseDevices(blockDevices, shell_.ask("mounts", job).text);
}

std::string Instance::availableEvents(const Job& job)
{
    return require("show available_events", "list its events", job);
}

void Instance::describePages(FileDescription& description, const Job& job)
{
    description.headerPage = require("show events/header_page", "describe its buffers", job);
    description.headerEvent = require("show events/header_event", "describe its buffers", job);
    PageLayout page{.size = 0};
    for (const Field& field : parseFields(description.headerPage, {})) {
        if (field.name == "commit")
            page.abi.longSize = field.size == 4 ? 4 : 8;
        if (field.name == "data")
            page.size = field.offset + field.size;
    }
    if (!std::has_single_bit(page.size) || page.size < 4096 || page.size > 1U << 20)
        throw Error(target_.name(), "its events/header_page gives no page size", "Record with perf or simpleperf");
    description.page = page;
}

void Instance::switchOn(EventChoice& choice, const Job& job)
{
    // That takes the kernel a while for each, so they go a system at a time.
    std::map<std::string, std::string> requests;
    for (ChosenEvent& event : choice.events) {
        requests[event.system] += ' ' + event.folder();
        if (!event.filter.empty())
            shell_.ask(fmt::format("put events/{}/filter {}", event.folder(), event.filter), job);
        // Only where the thread blocks: 2 is uninterruptible sleep.
        if (event.takesStacks &&
            !shell_.ask(fmt::format("put events/{}/trigger stacktrace if prev_state & 2", event.folder()), job).isOk) {
            event.takesStacks = false;
            choice.remarks.emplace_back("This kernel has neither sched:sched_blocked_reason nor call chains on events, "
                                        "so it is not known where a thread blocked.");
        }
    }
    std::string refused = "\n";
    for (const auto& [system, folders] : requests)
        refused += shell_.ask("switch_on" + folders, job).text;
    std::erase_if(choice.events, [&](const ChosenEvent& event) {
        const bool isRefused = refused.find('\n' + event.folder() + '\n') != std::string::npos;
        if (isRefused)
            choice.remarks.push_back(fmt::format("The kernel refuses to record {}.", event.fullName()));
        return isRefused;
    });
    if (choice.events.empty())
        throw Error(target_.name(), "its kernel has none of the events", "Name some that it has with --event");
}

void Instance::create(EventChoice& choice, std::uint64_t bufferKib, FileDescription& description, const Job& job)
{
    describePages(description, job);
    description.printkFormats = shell_.ask("show printk_formats", job).text;
    description.uname = machine_.uname;
    description.cpus = machine_.cpus;
    description.notes.model = machine_.model;
    description.notes.build = machine_.build;

    require(fmt::format("create {}", bufferKib), "make a tracefs instance", job);
    switchOn(choice, job);
    std::map<std::string, std::vector<std::string>> bySystem;
    bool needsCounters = false;
    for (const ChosenEvent& event : choice.events) {
        bySystem[event.system].push_back(event.name);
        if (event.takesStacks)
            bySystem["ftrace"].emplace_back("kernel_stack");
        if (event.filter.empty())
            description.notes.switchedOn.push_back(event.fullName());
        needsCounters = needsCounters || event.name.starts_with("f2fs_iostat");
    }
    for (const auto& [system, names] : bySystem) {
        const std::string formats =
            require(fmt::format("formats {} {}", system, fmt::join(names, " ")), "describe its events", job);
        for (const Bytes format : splitAtLinesStarting(formats, "name: "))
            description.formats[system].emplace_back(format);
    }
    if (needsCounters)
        shell_.ask("f2fs_counters", job);
}

void Instance::addThreads(FileDescription& description, const Job& job)
{
    const std::vector<RunningThread> threads = parseThreads(shell_.ask("threads", job).text);
    for (const RunningThread& thread : threads) {
        description.notes.threads.insert({thread.tid, {thread.pid, thread.name}});
        description.lastThreadNames.insert({thread.tid, thread.name});
    }
    description.notes.processNames.merge(parseLongProcessNames(shell_.ask("processes", job).text, threads));
}

std::vector<BufferStatistics> Instance::statistics()
{
    std::vector<BufferStatistics> all =
        parseStatistics(shell_.ask(fmt::format("statistics {}", fmt::join(machine_.cpus, " "))).text);
    if (all.size() != machine_.cpus.size())
        throw Error(target_.name(), "its tracefs instance is gone", "Record again, and let nothing else remove it");
    return all;
}

}  // namespace tracelane::record
