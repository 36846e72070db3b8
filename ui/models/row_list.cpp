#include "ui/models/row_list.h"

#include "core/query/arrange.h"

#include <atomic>

namespace tracelane::ui {
namespace {

template <typename IsBefore>
std::size_t firstNotBefore(std::size_t count, IsBefore isBefore)
{
    std::size_t low = 0;
    while (low < count) {
        const std::size_t middle = low + (count - low) / 2;
        if (isBefore(middle))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

}  // namespace

std::size_t RowList::placeOf(Row row) const
{
    if (!order)
        return rows.rank(row);
    const Value wanted = order->column.get(row);
    return firstNotBefore(size(), [&](std::size_t position) {
        const Value value = order->column.get(at(position));
        if (value == wanted)
            return at(position) < row;
        if (value.isNull() || wanted.isNull())
            return wanted.isNull();
        return (value < wanted) != order->descending;
    });
}

std::optional<std::size_t> RowList::placeOfTime(TimeNs time) const
{
    if (order || !table || !table->span || !table->sortedByStart)
        return std::nullopt;
    return firstNotBefore(size(), [&](std::size_t position) { return table->span(at(position)).start < time; });
}

RowSet RowList::between(std::size_t first, std::size_t last) const
{
    if (first == 0 && last + 1 == size())
        return rows;
    if (order)
        return RowSet::of(std::span<const Row>(order->rows).subspan(first, last - first + 1));
    return rows & RowSet::range(at(first), std::size_t{at(last)} + 1);
}

std::optional<std::size_t> RowList::find(std::optional<std::size_t> from, bool forward,
                                         const std::function<bool(Row)>& passes, const Job& job) const
{
    constexpr std::size_t chunk = 4096;
    const std::size_t count = size();
    const std::size_t origin = from.value_or(forward ? count - 1 : 0);
    const auto positionOf = [&](std::size_t step) {
        return (origin + (forward ? step + 1 : count - step - 1)) % count;
    };

    std::atomic<std::size_t> nearest = count;
    parallelFor((count + chunk - 1) / chunk, job, [&](std::size_t task) {
        for (std::size_t step = task * chunk; step < std::min((task + 1) * chunk, nearest.load()); ++step) {
            if (!passes(at(positionOf(step))))
                continue;
            std::size_t known = nearest;
            while (step < known && !nearest.compare_exchange_weak(known, step)) {
            }
        }
    });
    return nearest < count ? std::optional(positionOf(nearest)) : std::nullopt;
}

void RowList::sortBy(const Column& column, bool descending, const Job& job)
{
    order = std::make_shared<const Order>(Order{column, descending, sortRows(column, rows, descending, job)});
}

}  // namespace tracelane::ui
