#include "core/analysis/device/workload.h"

#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <map>

namespace tracelane {
namespace {

struct Share {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t located = 0;
    std::uint64_t continuous = 0;

    void add(const Io& io)
    {
        ++count;
        bytes += io.transferred();
        located += io.hasRange() ? 1 : 0;
        continuous += io.continuous ? 1 : 0;
    }

    // Commands and bytes weigh the same, so that neither a little metadata nor one large write gives the name.
    [[nodiscard]] double weightIn(const Share& whole) const
    {
        const double ofCount = static_cast<double>(count) / static_cast<double>(whole.count);
        return whole.bytes == 0 ? ofCount
                                : (ofCount + static_cast<double>(bytes) / static_cast<double>(whole.bytes)) / 2;
    }
};

// Shares by key, quick when a key repeats.
template <typename Key>
class Shares {
public:
    Share& operator[](const Key& key)
    {
        if (!latest_ || latest_->first != key)
            latest_ = &*shares_.try_emplace(key).first;
        return latest_->second;
    }

    [[nodiscard]] const std::pair<const Key, Share>* largest(const Share& whole) const
    {
        const auto weight = [&](const auto& entry) { return entry.second.weightIn(whole); };
        return shares_.empty() ? nullptr : &*std::ranges::max_element(shares_, {}, weight);
    }

private:
    std::map<Key, Share> shares_;
    std::pair<const Key, Share>* latest_ = nullptr;
};

// The reads, writes and discards of one stretch.
class WorkloadMix {
public:
    void add(const Io& io, const Thread* submitter)
    {
        all_.add(io);
        byKind_[io.kind].add(io);
        if (io.transfers())
            bySize_[io.kind == IoKind::Read ? 0 : 1][io.size].add(io);
        if (submitter && processNameOf(*submitter))
            byProcess_[*processNameOf(*submitter)].add(io);
    }

    [[nodiscard]] std::string label()
    {
        constexpr double mixedFrom = 0.25;
        constexpr double typicalFrom = 1.0 / 3;
        const IoKind kind = byKind_.largest(all_)->first;
        if (kind == IoKind::Discard)
            return "discard";

        // Where no size is typical, none is named.
        const auto& [size, ofSize] = *bySize_[kind == IoKind::Read ? 0 : 1].largest(byKind_[kind]);
        const bool isTypical = size != Io::noSize && ofSize.weightIn(byKind_[kind]) >= typicalFrom;
        const Share& share = isTypical ? ofSize : byKind_[kind];
        std::string text = isTypical ? displaySize(size) + " " : "";
        if (share.located * 2 > share.count)
            text += share.continuous * 2 >= share.located ? "sequential " : "random ";
        const IoKind opposite = kind == IoKind::Read ? IoKind::Write : IoKind::Read;
        return text + std::string(byKind_[opposite].weightIn(all_) >= mixedFrom ? "read and write" : nameOf(kind));
    }

    [[nodiscard]] std::optional<Bytes> topProcess() const
    {
        const auto* top = byProcess_.largest(all_);
        return top ? std::optional(top->first) : std::nullopt;
    }

private:
    Share all_;
    Shares<IoKind> byKind_;
    std::array<Shares<std::uint32_t>, 2> bySize_;  // Of reads, of writes.
    Shares<Bytes> byProcess_;
};

}  // namespace

Workload Workload::of(const IoLog& log, std::uint16_t device, std::size_t first, std::size_t last)
{
    const SortedRows& rows = log.devices[device].rows;
    Workload work;
    WorkloadMix mix;
    std::vector<std::int64_t> latencies;
    latencies.reserve(last - first);
    for (std::size_t at = first; at < last; ++at) {
        const Io& io = log.rows[rows[at]];
        if (!log.counts(io))
            continue;
        ++work.count;
        work.suspect += io.suspect ? 1 : 0;
        if (auto& bytes = io.kind == IoKind::Read ? work.readBytes : work.writeBytes; bytes && io.transfers())
            bytes = io.size == Io::noSize ? std::nullopt : std::optional(*bytes + io.size);
        if (log.isTimed(io))
            latencies.push_back(log.latency(io));
        if (io.isData())
            mix.add(io, io.submitted() == noEvent ? nullptr : &log.trace->thread(io.submitted()));
    }
    work.latency = distributionOf(latencies);
    work.label = mix.label();
    work.topProcess = mix.topProcess();
    return work;
}

std::optional<double> Workload::bytesPerSecond(TimeNs duration) const
{
    return readBytes && writeBytes ? perSecond(*readBytes + *writeBytes, duration) : std::nullopt;
}

std::vector<EventIndex> eventsOfStretch(const IoLog& log, std::uint16_t device, std::size_t first, std::size_t last)
{
    std::vector<EventIndex> events;
    for (std::size_t at = first; at < last; ++at) {
        if (const Io& io = log.rows[log.devices[device].rows[at]]; log.counts(io)) {
            events.push_back(io.first());
            if (io.last() != io.first())
                events.push_back(io.last());
        }
    }
    std::ranges::sort(events);
    return events;
}

}  // namespace tracelane
