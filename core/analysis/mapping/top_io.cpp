#include "core/analysis/mapping/top_io.h"

#include "core/analysis/device/device_log.h"

#include <algorithm>

namespace tracelane {

TopIo TopIo::compute(Context& context)
{
    const auto& logs = context.get<DeviceLogs>();
    const auto isSubmitted = [](const Io& io) { return io.submitted() != noEvent; };
    TopIo top;
    top.areRequests_ = std::ranges::any_of(logs.block->log.rows, isSubmitted) ||
                       (!logs.block->log.rows.empty() &&
                        std::ranges::all_of(logs.buses, [](const DeviceLog* bus) { return bus->log.rows.empty(); }));
    std::uint32_t units = 0;
    for (const DeviceLog* source : top.areRequests_ ? std::vector{logs.block} : logs.buses) {
        if (source->log.rows.empty())
            continue;
        top.sources_.push_back({&source->log, source->table, static_cast<Row>(top.size_), units});
        top.size_ += source->log.rows.size();
        units += static_cast<std::uint32_t>(source->log.deviceOfUnit.size());
    }
    for (std::uint32_t unit = 0; top.areRequests_ && unit < units; ++unit) {
        const IoLog& log = logs.block->log;
        top.devs_.push_back(static_cast<std::uint32_t>(log.devices[log.deviceOfUnit[unit]].dev));
        top.units_[top.devs_.back()] = unit;
    }
    return top;
}

std::optional<std::uint32_t> TopIo::unitOf(std::uint32_t dev) const
{
    const auto found = units_.find(dev);
    return found == units_.end() ? std::nullopt : std::optional(found->second);
}

Item TopIo::itemOf(Context& context, Row row) const
{
    return {context.table(sourceOf(row).table).get(), row - sourceOf(row).firstRow};
}

Row TopIo::rowOf(Item item) const
{
    const auto source = std::ranges::find(sources_, item.table->name, &Source::table);
    return source == sources_.end() ? noRow : source->firstRow + item.row;
}

}  // namespace tracelane
