#include "core/readers/common/line_parsing.h"
#include "core/readers/common/wording.h"

#include <map>

namespace tracelane {

namespace {

struct KnownEvent {
    std::string_view system;
    std::vector<std::string_view> wordings;
};

// wordings.txt: "system: event event ..." heads the indented wordings of those events.
const std::map<std::string_view, KnownEvent>& knownEvents()
{
    static constexpr char source[] = {
#include "generated/wordings.txt.inc"
    };
    static const auto events = [] {
        std::map<std::string_view, KnownEvent> parsed;
        std::vector<KnownEvent*> current;
        for (std::string_view text(source, sizeof source); !text.empty();) {
            std::string_view line = scan::trimRight(scan::takeUntil(text, '\n'));
            if (line.starts_with(' ')) {
                for (KnownEvent* event : current)
                    event->wordings.push_back(scan::trimLeft(line));
            } else if (!line.empty() && !line.starts_with('#')) {
                current.clear();
                const std::string_view system = scan::takeUntil(line, ':');
                while (!line.empty())
                    current.push_back(&(parsed[scan::takeToken(line)] = {.system = system}));
            }
        }
        return parsed;
    }();
    return events;
}

// By its name, else by the longest "prefix_*" that fits.
const KnownEvent* findKnownEvent(std::string_view event)
{
    const auto& events = knownEvents();
    if (const auto exact = events.find(event); exact != events.end())
        return &exact->second;
    const KnownEvent* found = nullptr;
    for (const auto& [name, known] : events) {
        if (name.ends_with('*') && event.starts_with(name.substr(0, name.size() - 1)))
            found = &known;
    }
    return found;
}

}  // namespace

std::vector<std::string_view> wordingsOf(std::string_view event)
{
    const KnownEvent* known = findKnownEvent(event);
    return known ? known->wordings : std::vector<std::string_view>();
}

std::string_view systemOf(std::string_view event)
{
    const KnownEvent* known = findKnownEvent(event);
    return known ? known->system : std::string_view();
}

}  // namespace tracelane
