#pragma once

#include "ui/session/session.h"

// From a row to its place on the timeline.
namespace tracelane::ui {

// Zooms so that the row fills the view; an instant is centred among its neighbours.
void zoomToRow(Session& session, Item item);

// Selects a range on every lane and brings all of it into view.
void selectRange(Session& session, TimeRange range);

// Null if there is none.
[[nodiscard]] Item worstFinding(const Presentation& presentation);

// The marks that the toolbar steps through, such as bursts; null if there are none.
[[nodiscard]] const MarkSet* primaryMarks(const Presentation& presentation);

// The primary mark that an item starts in; null if there is none.
[[nodiscard]] const Mark* markAround(const Presentation& presentation, Item item);

}  // namespace tracelane::ui
