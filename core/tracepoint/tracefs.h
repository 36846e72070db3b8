#pragma once

#include "core/tracepoint/event_format.h"

#include <filesystem>

namespace tracelane {

struct TracefsFormats {
    std::vector<EventFormat> formats;     // By full name. The id is the `id` file's, else the format's.
    std::vector<std::string> unreadable;  // "path: cause" for each entry that was passed over.
};

// Whether this is a tracefs root or its events folder, or a copy of one.
[[nodiscard]] bool looksLikeTracefs(const std::filesystem::path& folder);

// Throws Error if the folder itself cannot be read.
[[nodiscard]] TracefsFormats readTracefs(const std::filesystem::path& folder);

}  // namespace tracelane
