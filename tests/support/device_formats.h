#pragma once

#include "core/tracepoint/event_format.h"

namespace tracelane::test {

struct FormatFile {
    std::string tree;  // Such as "android_raven_AOSP.MASTER_5.10.43".
    EventFormat format;

    [[nodiscard]] bool isFromDevice() const { return tree.starts_with("android_"); }
};

struct FormatTrees {
    std::vector<FormatFile> files;
    std::vector<std::string> unreadable;
};

// Every tracefs copy in the corpus's formats folder, read once.
[[nodiscard]] const FormatTrees& corpusFormats();

}  // namespace tracelane::test
