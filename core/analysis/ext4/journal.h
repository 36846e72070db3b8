#pragma once

#include "core/analysis/common/event_spans.h"

namespace tracelane {

// jbd2's commits. The middle event, where there is one, tells the size.
struct JournalCommits : EventSpans {
    static constexpr std::string_view tableName = "journal-commits";
    static constexpr std::string_view beginName = "jbd2:jbd2_start_commit";
    static constexpr std::string_view endName = "jbd2:jbd2_end_commit";
    static constexpr std::string_view statisticsName = "jbd2:jbd2_run_stats";

    [[nodiscard]] static JournalCommits compute(Context& context);
};

[[nodiscard]] Table makeJournalCommitTable(Context& context);

}  // namespace tracelane
