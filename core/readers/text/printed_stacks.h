#pragma once

#include "core/trace/trace.h"

namespace tracelane {

// " => symbol" from the kernel, or a tab and "address symbol (module)" from perf script.
[[nodiscard]] bool isStackLine(Bytes line);

// What EventType::textReference holds for this part of the text. A chain is such a reference to its lines.
[[nodiscard]] inline std::uint64_t referenceTo(Bytes part, Bytes text)
{
    constexpr std::size_t longest = (std::size_t{1} << 20) - 1;
    return static_cast<std::uint64_t>(part.data() - text.data()) << 20 | std::min(part.size(), longest);
}

[[nodiscard]] std::shared_ptr<const StackDecoder> printedStackDecoder(StoragePtr text);

}  // namespace tracelane
