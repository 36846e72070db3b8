#include "core/view/value.h"

#include <utility>

namespace tracelane {

std::weak_ordering operator<=>(const ValueView& left, const ValueView& right)
{
    const auto rank = [](const ValueView& value) { return value.isNull() ? 0 : value.isNumber() ? 1 : 2; };
    if (rank(left) != rank(right))
        return rank(left) <=> rank(right);
    if (left.isText())
        return left.text() <=> right.text();
    if (left.isReal() || right.isReal())
        return std::weak_order(left.real(), right.real());

    const auto isNegative = [](const ValueView& value) { return value.isSigned() && value.integer() < 0; };
    if (isNegative(left) != isNegative(right))
        return isNegative(right) <=> isNegative(left);
    return static_cast<std::uint64_t>(left.integer()) <=> static_cast<std::uint64_t>(right.integer());
}

}  // namespace tracelane
