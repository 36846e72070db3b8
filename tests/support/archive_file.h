#pragma once

#include <string>
#include <utility>
#include <vector>

namespace tracelane::test {

using ArchiveMembers = std::vector<std::pair<std::string, std::string>>;  // Name, content.

// Formats and filters have libarchive's names: "zip", "ustar", "pax"; "gzip", "xz", "bzip2", "lz4".
[[nodiscard]] std::string archived(const char* format, const ArchiveMembers& members, const char* filter = nullptr);
[[nodiscard]] std::string packedWith(const char* filter, const std::string& bytes);

}  // namespace tracelane::test
