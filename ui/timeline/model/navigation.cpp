#include "ui/timeline/model/navigation.h"

#include "ui/models/places.h"

namespace tracelane::ui {

std::optional<TimeRange> chosenRange(const Session& session)
{
    std::optional<TimeRange> range;
    const auto include = [&range](TimeRange more) { range = range.value_or(more).united(more); };
    const Selection& selection = session.selection();
    for (const Selection::Area& area : selection.areas)
        include(area.range);
    if (!selection.rows.empty() && selection.table->span) {
        // An even sample with both ends: rows are mostly in order of time, and there may be millions.
        constexpr std::size_t mostRows = 2000;
        const std::size_t count = selection.rows.size();
        for (std::size_t at = 0; at < count; at += count / mostRows + 1)
            include(selection.table->span(selection.rows.at(at)));
        include(selection.table->span(selection.rows.at(count - 1)));
    }
    if (const Item item = session.current(); !range && item && item.table->span)
        include(item.table->span(item.row));
    return range;
}

void zoomToChosen(Session& session)
{
    const std::optional<TimeRange> range = chosenRange(session);
    if (!range)
        zoomHome(session);
    else if (range->duration() == 0 && session.current() && session.current().table->span)
        zoomToRow(session, session.current());
    else
        session.zoomTo(*range);
}

void zoomHome(Session& session)
{
    session.rememberView();
    session.setView(session.homeView());
}

void centreOn(Session& session, TimeNs time)
{
    const TimeNs length = session.view().duration();
    const TimeNs start = std::clamp(time, session.viewLimits().start, session.viewLimits().end) - length / 2;
    session.rememberView();
    session.setView({start, start + length});
}

void visitMark(Session& session, const Mark& mark)
{
    session.setCurrent(mark.item);
    session.zoomTo(mark.range);
}

void visitBookmark(Session& session, const Bookmark& bookmark)
{
    if (bookmark.range.duration() > 0)
        session.zoomTo(bookmark.range);
    else
        centreOn(session, bookmark.range.start);
}

// From the current mark if it is in view. Else from a view that holds whole marks, to the first or last of them.
void stepMark(Session& session, const MarkSet& set, bool forward)
{
    const TimeRange view = session.view();
    const std::vector<Mark>& marks = set.marks;
    auto from = std::ranges::find_if(marks, [&](const Mark& mark) {
        const bool fillsView = view.united(mark.range) == view && mark.range.duration() > view.duration() / 4 * 3;
        return fillsView || (mark.item && mark.item == session.current() && mark.range.overlaps(view));
    });
    if (const auto same = std::ranges::find(from, marks.end(), session.current(), &Mark::item);
        session.current() && same != marks.end() && same->range.overlaps(view))
        from = same;
    std::ptrdiff_t next = 0;
    if (from != marks.end())
        next = from - marks.begin() + (forward ? 1 : -1);
    else if (forward)
        next = std::ranges::count_if(marks, [&](const Mark& mark) { return mark.range.start < view.start; });
    else
        next = std::ranges::count_if(marks, [&](const Mark& mark) { return mark.range.end <= view.end; }) - 1;
    if (next >= 0 && next < std::ssize(marks))
        visitMark(session, marks[static_cast<std::size_t>(next)]);
}

MarkSet allPrimaryMarks(const Presentation& presentation)
{
    MarkSet all;
    for (const MarkSet& set : presentation.marks) {
        if (set.isPrimary)
            all.marks.insert(all.marks.end(), set.marks.begin(), set.marks.end());
    }
    std::ranges::stable_sort(all.marks, {}, [](const Mark& mark) { return mark.range.start; });
    return all;
}

const Mark* markNear(const MarkSet& set, const TimeScale& scale, double x)
{
    const Mark* best = nullptr;
    double least = 5;
    for (const Mark& mark : set.marks) {
        const double distance = std::max({scale.toPixel(mark.range.start) - x, x - scale.toPixel(mark.range.end), 0.0});
        if (distance < least) {
            least = distance;
            best = &mark;
        }
    }
    return best;
}

void zoomCloser(TimelineContext& context, double x, Item item)
{
    Session& session = context.session();
    const TimeNs length = session.view().duration();
    const MarkSet set = allPrimaryMarks(*session.presentation());
    const Mark* mark = markNear(set, context.scale(), x);
    const TimeNs span = item && item.table->span ? item.table->span(item.row).duration() : 0;
    if (mark && mark->range.duration() < length / 4 * 3)
        visitMark(session, *mark);
    else if (span > 0 && span < length / 2)
        zoomToRow(session, item);
    else
        context.zoomAt(x, 0.25);
}

void toggleSelected(Session& session, const TablePtr& table, Row row)
{
    Selection selection = session.selection();
    if (selection.table != table) {
        const Item current = session.current();
        selection.rows =
            current.table == table.get() && current.row != row ? RowSet::range(current.row, current.row + 1) : RowSet();
    }
    const RowSet one = RowSet::range(row, row + 1);
    selection.rows = selection.rows.contains(row) ? selection.rows - one : selection.rows | one;
    selection.table = selection.rows.empty() ? nullptr : table;
    session.setSelection(std::move(selection));
}

}  // namespace tracelane::ui
