#include "core/base/error.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace tracelane {

Error::Error(std::string file, std::string cause, std::string remedy)
    : std::runtime_error(printable(fmt::format("{}: {}. {}.", file, cause, remedy))), file_(std::move(file)),
      cause_(std::move(cause)), remedy_(std::move(remedy))
{
}

Error changedWhileReading(std::string file)
{
    return {std::move(file), "the file changed while it was being read", "Open it again once it is complete"};
}

}  // namespace tracelane
