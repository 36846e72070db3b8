#pragma once

#include "core/readers/perf/container.h"
#include "core/trace/trace_builder.h"

// What the feature sections say about a recording.
namespace tracelane::perf {

// A value from simpleperf's META_INFO; empty if there is none.
[[nodiscard]] Bytes metaValue(const Container& container, std::string_view key);

[[nodiscard]] bool isSimpleperf(const Container& container);

// Fills builder.info.
void describeRecording(const Container& container, TraceBuilder& builder);

// The name that the recorder stored for each attr; empty where it stored none.
[[nodiscard]] std::vector<std::string> storedEventNames(const Container& container);

[[nodiscard]] std::vector<std::string> recorderArguments(const Container& container);

}  // namespace tracelane::perf
