#pragma once

namespace tracelane::ui {

// Runs the event loop until every job has delivered and what it started in turn is drawn. For screenshots and tests.
void settle();

}  // namespace tracelane::ui
