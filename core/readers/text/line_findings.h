#pragma once

#include "core/readers/common/payload_layout.h"

namespace tracelane {

// Lines of one kind that the user is told about.
struct LineTally {
    std::uint64_t count = 0;
    const char* first = nullptr;

    void add(Bytes line) { merge({1, line.data()}); }
    void merge(const LineTally& later)
    {
        first = count == 0 ? later.first : first;
        count += later.count;
    }
};

// A loss line has no time: it takes that of the next event.
struct PrintedLoss {
    CpuId cpu = noCpu;
    std::optional<std::uint64_t> count;
    std::optional<TimeNs> time;
};

// All that some lines hold besides events.
struct LineFindings {
    LineTally titles;  // Before the trace starts.
    LineTally notUnderstood;
    LineTally continuations;
    LineTally unknownWordings;
    LineTally withoutFields;
    LineTally joinedEvents;
    LineTally holes;
    std::vector<PrintedLoss> losses;
    std::uint64_t holeBytes = 0;
    std::uint64_t statedEvents = 0;  // As the header counts those that follow it.
    std::uint64_t overwritten = 0;
    std::uint64_t droppedValues = 0;
    std::uint64_t mendedDevices = 0;
    std::optional<std::uint32_t> cpuCount;
    Bytes tracer;
    Bytes recorder;
    Bytes kernel;
    bool marksBufferStarts = false;
    bool hasTicks = false;
    bool hasFlags = false;
    bool keptCutLine = false;
    std::vector<FieldUse> uses;  // By TypeId.

    void merge(const LineFindings& later);

    // Each takes a line without its leading blanks, and returns whether it was of its kind.
    bool readLoss(Bytes line);
    bool readPreamble(Bytes line);

private:
    void readEntryCounts(Bytes text);
};

}  // namespace tracelane
