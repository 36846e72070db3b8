#include "core/trace/trace.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr std::size_t scanBlock = 32;

// A loop of fixed length without a branch, which the compiler turns into vector instructions.
bool hasTypeBetween(const TypeId* block, TypeId lowest, TypeId highest)
{
    const auto width = static_cast<TypeId>(highest - lowest);
    TypeId found = 0;
    for (std::size_t at = 0; at < scanBlock; ++at)
        found |= static_cast<TypeId>(block[at] - lowest) <= width ? 1 : 0;
    return found != 0;
}

}  // namespace

TypeScan::TypeScan(const Trace& trace, std::span<const EventType* const> types, EventIndex first, EventIndex last)
    : column_(trace.typeIds().data()), wanted_(trace.types().size()), next_(first)
{
    for (const EventType* type : types) {
        if (type && type->count > 0) {
            wanted_[type->id] = 1;
            lowest_ = std::min(lowest_, type->id);
            highest_ = std::max(highest_, type->id);
            end_ = std::min<std::size_t>(last, trace.size());
        }
    }
    if (!done())
        batch_.resize(std::min<std::size_t>(end_ - next_, 8192));
}

std::span<const EventIndex> TypeScan::next()
{
    const std::size_t stop = std::min(end_, next_ + batch_.size());
    const std::uint8_t* wanted = wanted_.data();
    const TypeId* column = column_;
    EventIndex* out = batch_.data();
    for (std::size_t block = next_; block < stop; block += scanBlock) {
        // Types are numbered by name, so those of one subject are neighbours.
        const std::size_t blockEnd = std::min(block + scanBlock, stop);
        if (blockEnd - block == scanBlock && !hasTypeBetween(column + block, lowest_, highest_))
            continue;
        // No branch on the type, which would be mispredicted for every other event.
        for (std::size_t event = block; event < blockEnd; ++event) {
            *out = static_cast<EventIndex>(event);
            out += wanted[column[event]];
        }
    }
    next_ = stop;
    return {batch_.data(), out};
}

}  // namespace tracelane
