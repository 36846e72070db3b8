#pragma once

#include "core/base/bytes.h"

#include <span>
#include <string>
#include <vector>

namespace tracelane::perf {

// What the recorder's command line says of whose events it kept. No attr holds its target or its filter.
class RecordingScope {
public:
    explicit RecordingScope(std::span<const std::string> arguments);

    // Whether the tracepoint was recorded on every CPU, for every thread and with no filter.
    [[nodiscard]] bool isComplete(std::string_view tracepoint) const;

private:
    bool isSystemWide_ = false;
    bool isNarrowed_ = false;
    std::vector<std::string> filtered_;  // How the names of events with a filter start.
};

}  // namespace tracelane::perf
