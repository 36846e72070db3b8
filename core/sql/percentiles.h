#pragma once

struct sqlite3;

namespace tracelane {

// percentile(value, 0 to 100) and median(value): exact, and by nearest rank as in the summaries.
void addPercentileFunctions(sqlite3* database);

}  // namespace tracelane
