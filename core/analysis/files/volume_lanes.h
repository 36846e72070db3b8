#pragma once

#include "core/analysis/files/file_system.h"

// The lanes of a file system, which stand in a group for each volume.
namespace tracelane {

using LanesByVolume = std::map<std::uint64_t, std::vector<Lane>>;

// A lane like `model` for each volume. categoryOf gives none for a span that is not wanted.
void addSpanLanes(LanesByVolume& lanes, const FileSystem& system, const EventSpans& spans, Lane model,
                  const std::function<std::optional<std::uint16_t>(Row)>& categoryOf);

void addFsyncLanes(LanesByVolume& lanes, Context& context, const FileSystem& system);

// Gives the lanes their ids and groups, busiest volume first.
[[nodiscard]] std::vector<Lane> groupByVolume(LanesByVolume lanes, const FileSystem& system);

}  // namespace tracelane
