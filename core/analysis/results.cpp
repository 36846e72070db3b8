#include "core/analysis/results.h"

#include "core/view/event_table.h"

#include <algorithm>

namespace tracelane {

Results::Results(TracePtr trace, AnalysisOptions options)
    : trace_(std::move(trace)), options_(std::move(options)),
      events_(std::make_shared<const Table>(makeEventTable(*trace_)))
{
}

Problems Results::problems() const
{
    const std::scoped_lock lock(mutex_);
    return problems_;
}

void Results::addProblem(Problem problem)
{
    // An analysis that was cancelled and run again reports the same problems twice.
    const auto key = [](const Problem& entry) { return std::tie(entry.kind, entry.message); };
    const std::scoped_lock lock(mutex_);
    const auto place = std::ranges::lower_bound(problems_, key(problem), {}, key);
    if (place == problems_.end() || key(*place) != key(problem))
        problems_.insert(place, std::move(problem));
}

}  // namespace tracelane
