#pragma once

#include "core/readers/common/name_cache.h"
#include "core/readers/text/heading_cache.h"
#include "core/readers/text/holes.h"
#include "core/readers/text/line_findings.h"
#include "core/readers/text/line_types.h"

namespace tracelane {

// Reads one piece of a text trace, which starts at an event or at the start of the text.
class LineReader {
public:
    // `text` is what references count from.
    LineReader(Bytes text, LineTypes& types, ThreadRegistry& threads, Learning learning);

    // With `mayBeCut`, a last line without a line end is kept only if it looks whole.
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

    void readUpToHole(Bytes& text, const char* cutLine, HoleFinder& holes);
    void readOtherLine(Bytes line, OpenEvent* event);
    void readPerfRecord(const Heading& heading);
    void pack(const OpenEvent& event, bool mayBeCut);
    void addContinuations(const OpenEvent& event, LineType& type, FieldUse& use);
    Bytes padded(Bytes part);
    ThreadId threadOf(const Heading& heading);

    Bytes text_;
    LineTypes& types_;
    ThreadRegistry& threads_;
    TaskNames names_;
    HeadingCache headings_;
    LineScratch scratch_;
    std::string madeName_;
    std::string joinedLines_;
    std::string paddedCopy_;
    std::vector<KnownThread> knownThreads_;
    NameCache<LineType> knownTypes_;
    std::size_t timedLosses_ = 0;
    std::size_t perfLinesWithoutAddress_ = 0;
    bool hasStarted_ = false;
};

}  // namespace tracelane
