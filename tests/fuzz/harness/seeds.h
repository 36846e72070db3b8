#pragma once

#include "tests/support/perf_file.h"

#include <string>
#include <vector>

// Small, well-formed inputs to start from. With TRACELANE_CORPUS set, its recordings add to them.
namespace tracelane::test {

using Seeds = std::vector<std::string>;

// A few events of each of the sample's types.
[[nodiscard]] PerfFile sampleInMiniature(const PerfFile::Options& options = {});

[[nodiscard]] Seeds perfSeeds();
[[nodiscard]] Seeds traceDatSeeds();
[[nodiscard]] Seeds textSeeds();
[[nodiscard]] Seeds perfettoSeeds();
[[nodiscard]] Seeds blktraceSeeds();
[[nodiscard]] Seeds blkparseSeeds();
[[nodiscard]] Seeds archiveSeeds();
[[nodiscard]] Seeds chromeSeeds();

// A format file up to its print fmt's text.
inline constexpr std::string_view everyKindOfField = R"(name: event
ID: 1
field:int n; offset:0; size:4; signed:1;
field:u8 op; offset:4; size:1; signed:0;
field:bool on; offset:5; size:1; signed:0;
field:u64 w; offset:8; size:8; signed:0;
field:char * p; offset:8; size:8; signed:0;
field:char s[8]; offset:16; size:8; signed:1;
field:u16 a[12]; offset:16; size:24; signed:0;
field:__data_loc u8[] d; offset:40; size:4; signed:0;
field:__rel_loc char[] r; offset:44; size:4; signed:0;
print fmt: )";

[[nodiscard]] Seeds formatSeeds();
[[nodiscard]] Seeds printFormatSeeds();
[[nodiscard]] Seeds filterSeeds();
[[nodiscard]] Seeds ruleSeeds();
[[nodiscard]] Seeds workspaceSeeds();

}  // namespace tracelane::test
