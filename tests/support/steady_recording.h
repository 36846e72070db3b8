#pragma once

#include "core/document/presentation.h"
#include "tests/support/perf_file.h"

// A recording so regular that a test can tell what lies anywhere in it.
//
// Event n of 1,000 is at steadyTime(n), on CPU n % 4, in thread 10 + n % 3, with the field kind = n % 2. Every fifth is
// a "test:mark" and the rest are "test:tick". Threads 10 and 11 are one process. Thread 12's name is markup.
namespace tracelane::test {

inline constexpr std::string_view markupName = "<b>x</b>&amp;";

[[nodiscard]] constexpr TimeNs steadyTime(int event)
{
    return 5'000'000'000 + event * TimeNs{1'000'000};
}

[[nodiscard]] PerfFile steadyFile();
[[nodiscard]] DocumentPtr documentOf(const PerfFile& file);

// Adds what an analysis would. Row j of the table "jobs" runs from event 10j to event 10j + 5, and its size_bytes is
// 4096 if j is even, else 8192. The group "Jobs" has the lanes jobs/spans, jobs/sizes and jobs/chart, whose series
// "steps" is 1 for the first half of the recording and 3 for the second. Bursts cover events 100-200 and 600-800.
[[nodiscard]] PresentationPtr presentWithJobs(const PerfFile& file = steadyFile());

}  // namespace tracelane::test
