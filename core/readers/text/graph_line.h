#pragma once

#include "core/readers/text/heading.h"

namespace tracelane {

// A line of a function graph. Options leave out any of the columns.
struct GraphLine {
    enum class Kind : std::uint8_t { Entry, Leaf, Exit, Comment, Switch, Decoration };

    struct Task {
        Bytes comm;
        std::int32_t tid = -1;
    };

    Kind kind = Kind::Decoration;
    std::optional<TimeNs> time;
    CpuId cpu = noCpu;
    std::optional<Task> task;  // For a switch, the one that leaves the CPU.
    Task nextTask;
    Bytes flags;
    std::optional<TimeNs> duration;
    std::size_t depth = 0;
    Bytes text;  // The function, if the line names it, or the comment.

    [[nodiscard]] bool isCall() const { return kind == Kind::Entry || kind == Kind::Leaf || kind == Kind::Exit; }
};

// In the kernel's layout or in trace-cmd's.
[[nodiscard]] std::optional<GraphLine> parseGraphLine(Bytes line);

}  // namespace tracelane
