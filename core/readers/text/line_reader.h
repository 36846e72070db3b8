#pragma once

#include "core/readers/text/heading_cache.h"
#include "core/readers/text/line_types.h"

#include <array>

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
    std::vector<PrintedLoss> losses;
    std::uint64_t overwritten = 0;
    std::uint64_t droppedValues = 0;
    std::uint64_t mendedDevices = 0;
    std::optional<std::uint32_t> cpuCount;
    Bytes tracer;
    Bytes recorder;
    bool hasTicks = false;
    bool hasFlags = false;
    bool keptCutLine = false;
    std::vector<FieldUse> uses;  // By TypeId.

    void merge(const LineFindings& later);
};

// Reads one piece of a text trace, which starts at an event or at the start of the text.
class LineReader {
public:
    // `text` is what references count from.
    LineReader(Bytes text, LineTypes& types, ThreadRegistry& threads, Learning learning);

    // With `mayBeCut`, a last line without a line end is kept only if it looks whole. Throws NewName.
    void read(Bytes piece, bool mayBeCut);

    PayloadBatch batch;
    LineFindings findings;

private:
    // An event is packed when the next one starts, since the lines between them may be its own.
    struct OpenEvent {
        Heading heading;
        Bytes line;
        Bytes stack;
        std::vector<Bytes> continuations;
        bool isComplete = false;  // A line that is not its own has come.
    };

    struct KnownThread {
        bool isSet = false;
        std::int32_t tid = 0;
        std::optional<std::int32_t> pid;
        Bytes comm;
        ThreadId id = 0;
    };

    struct KnownType {
        std::string name;
        LineType* type = nullptr;
    };

    void readOtherLine(Bytes line, OpenEvent* event);
    bool readLoss(Bytes line);
    bool readPreamble(Bytes line);
    void pack(const OpenEvent& event, bool mayBeCut);
    void addContinuations(const OpenEvent& event, LineType& type, FieldUse& use);
    ThreadId threadOf(const Heading& heading);
    LineType& typeOf(Bytes name);

    Bytes text_;
    LineTypes& types_;
    ThreadRegistry& threads_;
    TaskNames names_;
    HeadingCache headings_;
    LineScratch scratch_;
    std::string madeName_;
    std::string joinedLines_;
    std::vector<KnownThread> knownThreads_;
    std::array<KnownType, 256> knownTypes_;
    std::size_t timedLosses_ = 0;
    bool hasStarted_ = false;
};

}  // namespace tracelane
