#include "core/analysis/results.h"

#include "core/view/event_table.h"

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

}  // namespace tracelane
