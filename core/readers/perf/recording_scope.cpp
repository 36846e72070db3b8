#include "core/readers/perf/recording_scope.h"

#include "core/readers/common/line_parsing.h"

#include <algorithm>
#include <array>

namespace tracelane::perf {
namespace {

// Options of perf and of simpleperf that leave out some threads, CPUs or stretches of time.
bool narrowsRecording(std::string_view option)
{
    static constexpr std::array<std::string_view, 20> starts{"-C",
                                                             "--cpu",
                                                             "-p",
                                                             "--pid",
                                                             "-t",
                                                             "--tid",
                                                             "-u",
                                                             "--uid",
                                                             "-G",
                                                             "--cgroup",
                                                             "--app",
                                                             "--include-",
                                                             "--exclude-pid",
                                                             "--exclude-tid",
                                                             "--exclude-process-name",
                                                             "--exclude-thread-name",
                                                             "--exclude-uid",
                                                             "--filter-file",
                                                             "--overwrite",
                                                             "--control"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return option.starts_with(start); });
}

// "-a", or it among other switches as in "-agR".
bool isAllCpusSwitch(std::string_view option)
{
    return option == "--all-cpus" || (scan::takePrefix(option, "-") && scan::contains(option, "a") &&
                                      option.find_first_not_of("agdqsvzBNPRT") == std::string_view::npos);
}

}  // namespace

RecordingScope::RecordingScope(std::span<const std::string> arguments)
{
    std::string_view events;
    for (std::size_t at = 0; at < arguments.size() && arguments[at] != "--"; ++at) {
        std::string_view option = arguments[at];
        if (option == "--filter" || option.starts_with("--filter=") || option == "--tp-filter") {
            // It applies to the events named last. A pattern counts from its start up to its first wildcard.
            while (!events.empty()) {
                std::string_view event = scan::takeUntil(events, ',');
                scan::takePrefix(event, "{");
                filtered_.emplace_back(event.substr(0, event.find_first_of("*?[/}")));
            }
        } else if (scan::takePrefix(option, "--event") || scan::takePrefix(option, "--group") ||
                   scan::takePrefix(option, "-e")) {
            scan::takePrefix(option, "=");
            events = option.empty() && at + 1 < arguments.size() ? std::string_view(arguments[++at]) : option;
        } else {
            isSystemWide_ = isSystemWide_ || isAllCpusSwitch(option);
            isNarrowed_ = isNarrowed_ || narrowsRecording(option);
        }
    }
}

bool RecordingScope::isComplete(std::string_view tracepoint) const
{
    return isSystemWide_ && !isNarrowed_ && std::ranges::none_of(filtered_, [&](const std::string& start) {
               return tracepoint.starts_with(start) || start.starts_with(tracepoint);
           });
}

}  // namespace tracelane::perf
