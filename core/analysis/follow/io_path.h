#pragma once

#include "core/analysis/device/request_links.h"
#include "core/analysis/mapping/top_io.h"

namespace tracelane {

// One I/O in the block layer and on its bus. Either may be missing.
struct IoPath {
    Row request = noRow;
    BusCommands commands;
    Row top = noRow;  // In TopIo.
};

// None unless the item is a request or a command.
[[nodiscard]] std::optional<IoPath> pathOf(Context& context, Item item);

}  // namespace tracelane
