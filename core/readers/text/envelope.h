#pragma once

#include "core/readers/reader.h"

namespace tracelane {

// The lines of a text trace, without what atrace or systrace put around them.
struct TraceText {
    StoragePtr storage;
    std::vector<Bytes> regions;    // In the storage.
    bool isEnclosed = false;       // Something follows the last line, so it is whole even without a line end.
    bool keepsLineNumbers = true;  // Those of the storage are those of the file.
};

[[nodiscard]] bool looksLikeTraceText(Bytes file);

// Rewrites text that needs it. Also tells the builder what the envelope says of the recorder and the processes.
[[nodiscard]] TraceText openEnvelope(const ReaderInput& input, TraceBuilder& builder);

}  // namespace tracelane
