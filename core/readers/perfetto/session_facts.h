#pragma once

#include "core/base/bytes.h"

#include <set>
#include <string>
#include <vector>

namespace tracelane::perfetto {

// What a trace says of its own recording: what was asked for, what could not be had, and what was lost.
class SessionFacts {
public:
    // Each takes the message of that kind, and throws protozero::exception on damage.
    void readConfig(Bytes config);
    void readFtraceStats(Bytes statistics);
    void readTraceStats(Bytes statistics);

    // As "system/name" or "name". Only the statistics tell that the kernel had an event, so none count without them.
    [[nodiscard]] std::vector<Bytes> switchedOnEvents() const;

    [[nodiscard]] std::uint64_t lostInKernel() const
    {
        return lostAtEnd_ > lostAtStart_ ? lostAtEnd_ - lostAtStart_ : 0;
    }

    std::set<Bytes> unavailableEvents;
    std::uint32_t cpuCount = 0;
    bool lostStart = false;  // The buffer of the ftrace events went round.
    bool lostEnd = false;    // It filled up.

private:
    std::set<Bytes> unfilteredEvents_;
    std::set<std::uint64_t> ftraceBuffers_;
    std::uint64_t lostAtStart_ = 0;
    std::uint64_t lostAtEnd_ = 0;
    bool hasFtraceStats_ = false;
};

}  // namespace tracelane::perfetto
