#pragma once

#include "core/readers/reader.h"
#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>
#include <map>

namespace tracelane::test {

// The kernel's text, written an event at a time. Times are microseconds, and a task is "name-tid".
class WrittenTrace {
public:
    static constexpr std::string_view idle = "<idle>-0";
    static constexpr std::string_view inTask = ".....";
    static constexpr std::string_view inInterrupt = "d.h..";

    void add(int micros, std::string_view task, int cpu, std::string_view event, std::string_view flags = inTask)
    {
        lines_.emplace(micros, fmt::format("{} [{:03}] {} {}.{:06}: {}\n", task, cpu, flags, micros / 1'000'000,
                                           micros % 1'000'000, event));
    }

    void change(int micros, int cpu, std::string_view from, std::string_view state, std::string_view to)
    {
        add(micros, from, cpu,
            fmt::format("sched_switch: prev_comm={} prev_pid={} prev_prio=120 prev_state={} ==> next_comm={} "
                        "next_pid={} next_prio=120",
                        nameOf(from), tidOf(from), state, nameOf(to), tidOf(to)));
    }

    void wake(int micros, std::string_view by, int cpu, std::string_view task, std::string_view flags = inTask)
    {
        add(micros, by, cpu,
            fmt::format("sched_waking: comm={} pid={} prio=120 target_cpu=000", nameOf(task), tidOf(task)), flags);
    }

    // From an idle CPU to a sleep.
    void run(int from, int to, int cpu, std::string_view task, std::string_view state)
    {
        change(from, cpu, idle, "R", task);
        change(to, cpu, task, state, idle);
    }

    void reason(int micros, std::string_view task, bool isIoWait, std::string_view caller)
    {
        add(micros, idle, 0,
            fmt::format("sched_blocked_reason: pid={} iowait={:d} caller={}+0x1c/0x40", tidOf(task), isIoWait, caller));
    }

    // `step` is insert or issue.
    void submit(int micros, std::string_view task, int cpu, std::string_view step, int sector)
    {
        add(micros, task, cpu, fmt::format("block_rq_{}: 8,0 R 4096 () {} + 8 [{}]", step, sector, nameOf(task)));
    }

    void complete(int micros, std::string_view interrupted, int cpu, int sector, std::string_view flags = inInterrupt)
    {
        add(micros, interrupted, cpu, fmt::format("block_rq_complete: 8,0 R () {} + 8 [0]", sector), flags);
    }

    [[nodiscard]] DocumentPtr open(AnalysisOptions options = {}) const
    {
        std::string text;
        for (const auto& [micros, line] : lines_)
            text += line;
        return std::make_shared<const Document>(readTrace("written", storageOf(text)), std::move(options));
    }

private:
    static std::string_view nameOf(std::string_view task) { return task.substr(0, task.rfind('-')); }
    static std::string_view tidOf(std::string_view task) { return task.substr(task.rfind('-') + 1); }

    std::multimap<int, std::string> lines_;
};

}  // namespace tracelane::test
