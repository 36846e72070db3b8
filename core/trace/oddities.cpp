#include "core/trace/oddities.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane {

std::optional<Problem> describeLosses(const Trace& trace, std::string_view remedy)
{
    const std::vector<Loss>& losses = trace.losses();
    if (losses.empty() && trace.lostCount() == 0)
        return std::nullopt;

    Problem problem{.kind = std::string(problem_kind::lostEvents), .count = trace.lostCount()};
    bool someUncounted = false;
    for (const Loss& loss : losses) {
        someUncounted = someUncounted || !loss.count;
        problem.range = loss.range.united(problem.range.value_or(loss.range));
    }
    const std::string what = trace.lostCount() == 0 ? "An unknown number of records were"
                                                    : fmt::format("{}{} {}", someUncounted ? "At least " : "",
                                                                  counted(trace.lostCount(), "record"),
                                                                  trace.lostCount() == 1 ? "was" : "were");
    const std::string where = losses.empty() ? "at unknown times" : "in " + counted(losses.size(), "gap");
    problem.message = fmt::format("{} lost {}, so counts and sums may be too low. {}.", what, where, remedy);
    if (problem.count == 0)
        problem.count = losses.size();
    return problem;
}

std::optional<Problem> describeAbsurdCpus(std::uint64_t count)
{
    if (count == 0)
        return std::nullopt;
    return Problem{.kind = "bad_cpu",
                   .count = count,
                   .message = fmt::format("The CPU of {} is past the limit of {} and is shown as unknown. The file is "
                                          "probably damaged.",
                                          counted(count, "event"), limits::cpus)};
}

std::optional<Problem> describeAbsurdTimes(std::uint64_t count)
{
    if (count == 0)
        return std::nullopt;
    return Problem{.kind = "bad_time",
                   .count = count,
                   .message = fmt::format("Left out {} with a time below zero or past 146 years. The file is probably "
                                          "damaged.",
                                          counted(count, "event"))};
}

std::optional<Problem> describeDuplicates(std::uint64_t count)
{
    if (count == 0)
        return std::nullopt;
    return Problem{.kind = "duplicate_events",
                   .severity = Severity::Note,
                   .count = count,
                   .message = fmt::format("An event that several trace instances recorded counts once: left out {}.",
                                          counted(count, "duplicate"))};
}

std::optional<Problem> describeTimeJump(const Trace& trace)
{
    constexpr TimeNs day = TimeNs{86'400} * 1'000'000'000;
    if (trace.range().duration() <= day)
        return std::nullopt;
    const std::span<const TimeNs> times = trace.times();
    const auto jump =
        std::ranges::adjacent_find(times, [](TimeNs before, TimeNs after) { return after - before > day; });
    if (jump == times.end())
        return std::nullopt;
    const auto before = static_cast<std::size_t>(jump - times.begin()) + 1;
    const std::size_t apart = std::min(before, times.size() - before);
    return Problem{.kind = "time_jump",
                   .count = apart,
                   .message = fmt::format("A gap of {} sets {} apart from the rest. A timestamp may be damaged.",
                                          counted(static_cast<std::uint64_t>((jump[1] - jump[0]) / day), "day"),
                                          counted(apart, "event")),
                   .range = TimeRange{jump[0], jump[1]}};
}

}  // namespace tracelane
