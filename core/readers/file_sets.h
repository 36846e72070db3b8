#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Two recorders write one recording as several files in a folder: `perf record --threads` and blktrace.
namespace tracelane {

// Whether the name is "data" or like "sda.blktrace.0", so that the files beside it may belong to it.
[[nodiscard]] bool mayLeadFileSet(std::string_view name);

// Those of a folder's files that make up the recording with `picked` in it, the main one first. For blktrace these are
// the files of that device. With nothing picked, the recording that the whole folder is, if any.
[[nodiscard]] std::vector<std::string> fileSetOf(std::span<const std::string> names, std::string_view picked);

// The first of blktrace's files that a gap in the numbers shows to be missing, or empty.
[[nodiscard]] std::string missingFromFileSet(std::span<const std::string> set);

}  // namespace tracelane
