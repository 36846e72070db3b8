#pragma once

#include "core/base/bytes.h"

#include <algorithm>
#include <string>

namespace tracelane::test {

[[nodiscard]] inline std::string numberBytes(std::uint64_t value, int size, ByteOrder order)
{
    std::string bytes;
    for (int at = 0; at < size; ++at)
        bytes += static_cast<char>(value >> (8 * at));
    if (order == ByteOrder::Big)
        std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace tracelane::test
