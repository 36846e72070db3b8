#include "core/readers/perfetto/session_facts.h"

#include "core/readers/perfetto/field_numbers.h"
#include "core/readers/perfetto/wire.h"
#include "core/trace/oddities.h"

namespace tracelane::perfetto {
namespace {

// The last, with id 0 if there is none.
WireField fieldOf(Bytes message, std::uint32_t id)
{
    WireField found;
    forEachField(message, [&](const WireField& field) { found = field.id == id ? field : found; });
    return found;
}

Bytes withoutGroup(Bytes event)
{
    return event.substr(event.find('/') + 1);
}

}  // namespace

void SessionFacts::readConfig(Bytes config)
{
    forEachOf(config, ConfigField::dataSources, [&](Bytes source) {
        const Bytes sourceConfig = fieldOf(source, DataSourceField::config).bytes;
        const WireField ftrace = fieldOf(sourceConfig, SourceConfigField::ftrace);
        if (ftrace.id == 0)
            return;
        ftraceBuffers_.insert(fieldOf(sourceConfig, SourceConfigField::targetBuffer).number);
        const auto has = [&](std::uint32_t id) { return fieldOf(ftrace.bytes, id).id != 0; };
        const bool filtersAll = has(FtraceConfigField::tidsToTrace) || has(FtraceConfigField::cpuMask);
        const bool filtersMarkers = has(FtraceConfigField::printFilter);
        const bool filtersCalls = has(FtraceConfigField::syscallEvents);
        forEachOf(ftrace.bytes, FtraceConfigField::events, [&](Bytes event) {
            const Bytes name = withoutGroup(event);
            if (!filtersAll && !(filtersMarkers && name == "print") && !(filtersCalls && name.starts_with("sys_")))
                unfilteredEvents_.insert(event);
        });
    });
}

void SessionFacts::readFtraceStats(Bytes statistics)
{
    constexpr std::uint64_t startOfTrace = 1;
    std::uint64_t lost = 0;
    std::uint32_t cpus = 0;
    forEachOf(statistics, FtraceStatsField::cpus, [&](Bytes bytes) {
        const Message cpu(bytes);
        for (const auto counter : {CpuStatsField::overrun, CpuStatsField::commitOverrun, CpuStatsField::dropped})
            lost = saturatingSum(lost, cpu[counter].number);
        ++cpus;
    });
    cpuCount = std::max(cpuCount, cpus);
    (fieldOf(statistics, FtraceStatsField::phase).number == startOfTrace ? lostAtStart_ : lostAtEnd_) = lost;
    for (const auto list : {FtraceStatsField::unknownEvents, FtraceStatsField::failedEvents})
        forEachOf(statistics, list, [&](Bytes name) { unavailableEvents.insert(name); });
    hasFtraceStats_ = true;
}

void SessionFacts::readTraceStats(Bytes statistics)
{
    std::uint64_t index = 0;
    forEachOf(statistics, TraceStatsField::buffers, [&](Bytes buffer) {
        if (ftraceBuffers_.empty() ? index == 0 : ftraceBuffers_.contains(index)) {
            lostStart = lostStart || fieldOf(buffer, BufferStatsField::chunksOverwritten).number != 0;
            lostEnd = lostEnd || fieldOf(buffer, BufferStatsField::chunksDiscarded).number != 0;
        }
        ++index;
    });
}

std::vector<Bytes> SessionFacts::switchedOnEvents() const
{
    std::set<Bytes> unavailableNames;
    for (const Bytes event : unavailableEvents)
        unavailableNames.insert(withoutGroup(event));
    std::vector<Bytes> events;
    for (const Bytes event : unfilteredEvents_) {
        if (hasFtraceStats_ && !event.ends_with('*') && !unavailableNames.contains(withoutGroup(event)))
            events.push_back(event);
    }
    return events;
}

}  // namespace tracelane::perfetto
