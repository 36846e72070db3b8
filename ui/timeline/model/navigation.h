#pragma once

#include "ui/timeline/model/timeline_context.h"

// Ways to move about a recording that the mouse, the keys and the menus share. Each needs an open recording.
namespace tracelane::ui {

// What is selected, else the current item; none if neither has a place.
[[nodiscard]] std::optional<TimeRange> chosenRange(const Session& session);

void zoomToChosen(Session& session);
void zoomHome(Session& session);
void centreOn(Session& session, TimeNs time);

// Zooms to the mark and makes it the current item.
void visitMark(Session& session, const Mark& mark);
void visitBookmark(Session& session, const Bookmark& bookmark);
void stepMark(Session& session, const MarkSet& set, bool forward);

// The marks of every primary set, such as the bursts of several devices, as one set.
[[nodiscard]] MarkSet allPrimaryMarks(const Presentation& presentation);

// The mark under x or within a few pixels of it.
[[nodiscard]] const Mark* markNear(const MarkSet& set, const TimeScale& scale, double x);

// A double click: to the burst there; once that fills the view, to the item; else just closer.
void zoomCloser(TimelineContext& context, double x, Item item);

void toggleSelected(Session& session, const TablePtr& table, Row row);

}  // namespace tracelane::ui
