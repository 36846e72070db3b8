#include "core/document/view_state.h"

namespace tracelane {

AnalysisOptions analysisOptionsOf(const ViewState& state)
{
    AnalysisOptions options{.rules = state.rules};
    options.burstGap = state.burstGap.value_or(options.burstGap);
    options.stallMin = state.stallMin.value_or(options.stallMin);
    return options;
}

bool isAnalysedAsWanted(const AnalysisOptions& options, const ViewState& state)
{
    const AnalysisOptions wanted = analysisOptionsOf(state);
    return options.rules == wanted.rules && options.burstGap == wanted.burstGap && options.stallMin == wanted.stallMin;
}

}  // namespace tracelane
