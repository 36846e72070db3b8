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

    template <typename T>
    struct Slot {
        Once once;
        T value;
        Problems problems;
    };

    TracePtr trace_;
    AnalysisOptions options_;
    TablePtr events_;
    mutable std::mutex mutex_;
    std::map<std::type_index, Slot<std::any>> shared_;
    std::map<std::string, Slot<TablePtr>> tables_;
    std::map<TypeId, Slot<TablePtr>> typeTables_;
    Problems problems_;
};

}  // namespace tracelane
