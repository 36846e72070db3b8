#include "core/view/lane.h"

namespace tracelane {

LaneItems::LaneItems(std::vector<LaneItem> items) : count_(items.size())
{
    read_ = [stored = std::make_shared<const std::vector<LaneItem>>(std::move(items))](std::size_t first,
                                                                                       std::span<LaneItem> out) {
        std::copy_n(stored->data() + first, out.size(), out.data());
    };
}

std::size_t LaneItems::firstAtOrAfter(TimeNs time, std::size_t low, std::size_t high) const
{
    while (low < high) {
        const std::size_t middle = (low + high) / 2;
        if ((*this)[middle].start < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

}  // namespace tracelane
