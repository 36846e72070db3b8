#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

// What the analyses have computed for one trace. Each result is computed once, by the first thread that needs it.
class Results {
public:
    Results(TracePtr trace, AnalysisOptions options);

    [[nodiscard]] const TracePtr& trace() const { return trace_; }
    [[nodiscard]] const AnalysisOptions& options() const { return options_; }
    [[nodiscard]] const TablePtr& events() const { return events_; }

    // Those of the analyses that have run so far, in an order that does not depend on timing.
    [[nodiscard]] Problems problems() const;

private:
    friend class Context;

    struct Slot {
        std::mutex mutex;
        std::shared_ptr<const void> value;
    };

    void addProblem(Problem problem);
    std::shared_ptr<const void> once(const std::string& key,
                                     const std::function<std::shared_ptr<const void>()>& compute);

    TracePtr trace_;
    AnalysisOptions options_;
    TablePtr events_;
    mutable std::mutex mutex_;
    std::map<std::string, Slot> slots_;
    Problems problems_;
};

}  // namespace tracelane
