#include "ui/models/places.h"

namespace tracelane::ui {

void zoomToRow(Session& session, Item item)
{
    constexpr EventIndex neighbours = 20;
    const Trace& trace = session.presentation()->document->trace();
    TimeRange range = item.table->span(item.row);
    if (range.duration() == 0 && trace.size() > 0) {
        const auto last = static_cast<EventIndex>(trace.size() - 1);
        const EventIndex at = std::min(trace.firstAtOrAfter(range.start), last);
        const TimeNs reach = std::max<TimeNs>(std::min(range.start - trace.time(at - std::min(at, neighbours)),
                                                       trace.time(at + std::min(last - at, neighbours)) - range.start),
                                              1000);
        range = {range.start - reach, range.start + reach};
    }
    session.zoomTo(range);
}

void selectRange(Session& session, TimeRange range)
{
    session.setSelection({.areas = {{.range = range}}});
    if (session.view().united(range) != session.view())
        session.zoomTo(range);
}

Item worstFinding(const Presentation& presentation)
{
    const auto found = presentation.tables.find("findings");
    return found == presentation.tables.end() || found->second->rowCount == 0 ? Item() : Item{found->second.get(), 0};
}

const MarkSet* primaryMarks(const Presentation& presentation)
{
    const auto found = std::ranges::find_if(presentation.marks,
                                            [](const MarkSet& set) { return set.isPrimary && !set.marks.empty(); });
    return found == presentation.marks.end() ? nullptr : &*found;
}

const Mark* markAround(const Presentation& presentation, Item item)
{
    const MarkSet* set = primaryMarks(presentation);
    if (!set || !item || !item.table->span)
        return nullptr;
    const TimeNs start = item.table->span(item.row).start;
    const auto found = std::ranges::find_if(set->marks, [&](const Mark& mark) { return mark.range.contains(start); });
    return found == set->marks.end() ? nullptr : &*found;
}

}  // namespace tracelane::ui
