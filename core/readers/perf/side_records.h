#pragma once

#include "core/readers/perf/container.h"
#include "core/trace/trace_builder.h"

#include <deque>

namespace tracelane::perf {

// Part of a process's address space. The kernel and its modules have pid -1.
struct Mapping {
    std::int32_t pid = 0;
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    std::uint64_t fileOffset = 0;
    Bytes path;

    auto operator<=>(const Mapping&) const = default;
};

struct AddressSpaces {
    std::map<Mapping, TimeNs> mappings;  // With the time when each was first made.
    std::map<std::int32_t, std::int32_t> parents;
};

// Takes in the records that are not samples, in file order. What it keeps points into them or into itself.
class SideRecords {
public:
    SideRecords(Container& container, TraceBuilder& builder) : container_(container), builder_(builder) {}

    // One that is damaged is counted and passed over.
    void take(Bytes record, std::uint64_t position);

    // Once all are taken. simpleperf's own tally of losses comes as its "key=value,..." list.
    void report(Bytes recordStatistics);

    Bytes kallsyms;
    AddressSpaces addressSpaces;

private:
    struct PendingLoss {
        Trailer trailer;
        std::uint64_t count = 0;
    };

    void interpret(Bytes record, std::uint64_t position);
    void takeDescription(const RecordHeader& header, ByteReader body);
    void takeLoss(const RecordHeader& header, ByteReader body, const Trailer& trailer);
    void takeMapping(const RecordHeader& header, ByteReader body, TimeNs time);
    void reportLosses(Bytes recordStatistics);

    Container& container_;
    TraceBuilder& builder_;
    std::string splitPieces_;
    std::deque<std::string> joinedRecords_;
    std::map<std::uint64_t, std::uint64_t> cpuOfId_;
    std::vector<PendingLoss> losses_;
    std::uint64_t lostFromBuffers_ = 0;
    std::uint64_t lostTotals_ = 0;
    std::uint64_t filteredSamples_ = 0;
    std::uint64_t throttles_ = 0;
    std::uint64_t hardwareTraces_ = 0;
    std::uint64_t unreadable_ = 0;
};

}  // namespace tracelane::perf
