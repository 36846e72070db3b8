#pragma once

#include "core/analysis/files/file_system.h"

namespace tracelane {

// Something that held an app's thread for at least AnalysisOptions::stallMin.
struct SlowOperation {
    const Thread* thread = nullptr;
    EventIndex begin = noEvent;
    EventIndex end = noEvent;
    std::string_view name;  // "fsync". Empty for a sleep in no known operation.
    FileId file;
    EventIndex fileEvent = noEvent;  // The one that names `file`.
    Row fsync = noRow;               // In Fsyncs, if it is or holds one.
    Row sleep = noRow;               // In ThreadStates, if it is no call but an uninterruptible sleep.
    bool isOnOneFile = true;
};

// File system calls, and the uninterruptible sleeps outside them, by start. Those of one thread do not overlap.
[[nodiscard]] std::vector<SlowOperation> findSlowOperations(Context& context);

}  // namespace tracelane
