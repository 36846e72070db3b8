#pragma once

#include <filesystem>

// Each runs in a process of its own, so that its memory is its own, and prints its figures.
namespace tracelane::bench {

// events, index_bytes, filter_seconds, statistics_seconds
void probeCore(const std::filesystem::path& recording);

// first_events_seconds, ready_seconds (both since `launched`), window_bytes, frame_p99_seconds, stall_seconds
void probeWindow(const std::filesystem::path& recording, double launched);

}  // namespace tracelane::bench
