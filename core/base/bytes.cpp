#include "core/base/bytes.h"

#include <fmt/format.h>

namespace tracelane {

Bytes ByteReader::nulTerminated()
{
    const std::size_t end = bytes_.find('\0', position_);
    if (end == Bytes::npos)
        throw Malformed(fmt::format("the string at byte {} has no end", position_));
    const Bytes text = take(end - position_);
    skip(1);
    return text;
}

void ByteReader::failToTake(std::uint64_t size) const
{
    throw Malformed(fmt::format("{} bytes are needed where {} are left", size, remaining()));
}

}  // namespace tracelane
