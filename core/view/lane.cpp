#include "core/view/lane.h"

namespace tracelane {

LaneItems::LaneItems(std::vector<LaneItem> items) : count_(items.size())
{
    read_ = [stored = std::make_shared<const std::vector<LaneItem>>(std::move(items))](std::size_t first,
                                                                                       std::span<LaneItem> out) {
        std::copy_n(stored->data() + first, out.size(), out.data());
    };
}

}  // namespace tracelane
