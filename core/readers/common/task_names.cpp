#include "core/readers/common/task_names.h"

#include <array>

namespace tracelane {

std::vector<NamingFields> namingFieldsOf(const EventFormat& format)
{
    static constexpr std::array<std::array<std::string_view, 3>, 8> sources{{
        {"sched_switch", "prev_pid", "prev_comm"},
        {"sched_switch", "next_pid", "next_comm"},
        {"sched_waking", "pid", "comm"},
        {"sched_wakeup", "pid", "comm"},
        {"sched_wakeup_new", "pid", "comm"},
        {"sched_process_exit", "pid", "comm"},
        {"task_newtask", "pid", "comm"},
        {"task_rename", "pid", "newcomm"},
    }};

    std::vector<NamingFields> found;
    for (const auto& [event, tidName, nameName] : sources) {
        if (event != format.name)
            continue;
        const Field* tid = format.integerField(tidName);
        const Field* name = format.textField(nameName);
        if (tid && name)
            found.push_back({*tid, *name});
    }
    return found;
}

void TaskNames::observe(const std::vector<NamingFields>& fields, Bytes payload, TimeNs time)
{
    constexpr std::size_t recentCount = 4096;
    for (const NamingFields& naming : fields) {
        const auto tid = static_cast<std::int32_t>(naming.tid.integer(payload).value_or(0));
        // Every CPU's idle task is tid 0, each under a name of its own.
        if (tid <= 0)
            continue;
        const Bytes field = naming.name.data(payload).value_or(Bytes());
        if (recent_.empty())
            recent_.resize(recentCount);
        Known& known = recent_[static_cast<std::size_t>(tid) % recentCount];
        if (known.tid == tid && known.field == field)
            continue;
        const Bytes name = upToNul(field);
        if (name.empty())
            continue;
        const bool isRepeat = known.tid == tid && upToNul(known.field) == name;
        known.tid = tid;
        known.field = field;
        if (isRepeat)
            continue;
        if (!fixedNames_ || !fixedNames_->contains(tid))
            registry_.rename(tid, {time, 0}, name);
    }
}

}  // namespace tracelane
