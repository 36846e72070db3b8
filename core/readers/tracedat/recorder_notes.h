#pragma once

#include "core/base/bytes.h"
#include "core/trace/storage_layout.h"
#include "core/trace/time.h"

namespace tracelane {
class TraceBuilder;
}

namespace tracelane::tracedat {

// What `record` knows and a trace.dat has no place for. It follows the NUL that ends the recorder's version, where
// trace-cmd passes over it in silence.
struct RecorderNotes {
    struct Thread {
        std::optional<std::int32_t> pid;
        std::string firstName;  // Events tell the later ones. Empty if it started during the recording.
    };

    std::string model;
    std::string build;
    std::string preset;
    std::string command;
    bool isCutOff = false;                // Each CPU's events may stop at another time.
    std::vector<std::string> switchedOn;  // "system:name", of those that had no filter.
    std::map<std::int32_t, Thread> threads;
    std::map<std::int32_t, std::string> processNames;  // Only those that are longer than a thread's name can be.
    StorageLayout layout;
};

[[nodiscard]] std::string encodeNotes(const RecorderNotes& notes);

// None if the bytes are something else. Throws Malformed.
[[nodiscard]] std::optional<RecorderNotes> decodeNotes(Bytes bytes);

// All but switchedOn, once the builder has the events and the rest of its info.
void applyNotes(RecorderNotes notes, TimeNs lastEventTime, TraceBuilder& builder);

}  // namespace tracelane::tracedat
