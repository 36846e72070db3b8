#pragma once

#include "core/readers/perf/attrs.h"
#include "core/readers/perf/records.h"

#include <map>
#include <string>

namespace tracelane::perf {

namespace feature_id {
inline constexpr std::uint64_t tracingData = 1;
inline constexpr std::uint64_t hostName = 3;
inline constexpr std::uint64_t osRelease = 4;
inline constexpr std::uint64_t version = 5;
inline constexpr std::uint64_t architecture = 6;
inline constexpr std::uint64_t cpuCount = 7;
inline constexpr std::uint64_t cpuDescription = 8;
inline constexpr std::uint64_t commandLine = 11;
inline constexpr std::uint64_t eventNames = 12;
inline constexpr std::uint64_t directoryFormat = 24;
inline constexpr std::uint64_t clockData = 29;
inline constexpr std::uint64_t files = 128;  // The first of simpleperf's own.
inline constexpr std::uint64_t metaInfo = 129;
inline constexpr std::uint64_t files2 = 132;
}  // namespace feature_id

// What a perf.data says about itself: in its header and feature sections, or in records that add to them.
struct Container {
    enum class Ending { Clean, Killed, Cut };

    ByteOrder order = ByteOrder::Little;
    bool isPipe = false;
    bool hasSimpleperfRecords = false;
    Ending ending = Ending::Clean;
    RecordStream records;
    AttrTable attrs;
    std::map<std::uint64_t, Bytes> features;

    [[nodiscard]] Bytes feature(std::uint64_t id) const
    {
        const auto found = features.find(id);
        return found == features.end() ? Bytes() : found->second;
    }
};

[[nodiscard]] bool looksLikePerfData(Bytes file);

// Throws Malformed if the header is unusable.
[[nodiscard]] Container readContainer(Bytes file);

}  // namespace tracelane::perf
