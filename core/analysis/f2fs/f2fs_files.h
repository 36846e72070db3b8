#pragma once

#include "core/analysis/files/file_system.h"

namespace tracelane {

[[nodiscard]] const FileSystem& describeF2fs(Context& context);

}  // namespace tracelane
