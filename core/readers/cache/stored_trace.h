#pragma once

#include "core/trace/trace.h"

namespace tracelane {

// A trace as sections of bytes, whose columns can be used where they lie. What is in the recording's file stays there.
class StoredTrace {
public:
    StoredTrace(const Trace& trace, const Storage& file);

    [[nodiscard]] std::vector<Bytes> sections() const;  // Valid as long as this and the trace.

    // The sections lie in `index`, aligned to 8 bytes. Throws std::exception if they are no trace.
    [[nodiscard]] static std::shared_ptr<Trace> restore(std::span<const Bytes> sections, const StoragePtr& index,
                                                        const StoragePtr& file, const std::string& fileName);

private:
    template <typename Archive, typename TraceOrConst>
    static void describe(Archive& archive, TraceOrConst& trace);

    const Trace& trace_;
    const Storage& file_;
    std::string description_;
};

}  // namespace tracelane
