#pragma once

#include "core/record/mentions.h"
#include "core/record/target.h"

namespace tracelane::record {

// Adds the paths of these inodes to the layout, by walking the file systems that have any, for at most that long.
// Returns how many were still being looked for when the time ran out.
std::size_t findPaths(const Target& target, InodesByDevice wanted, const std::set<std::string>& mountPoints,
                      StorageLayout& layout, std::chrono::seconds patience);

}  // namespace tracelane::record
