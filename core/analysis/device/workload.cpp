#include "core/analysis/device/workload.h"

#include "core/view/display.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>

namespace tracelane {
namespace {

struct Share {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t located = 0;
    std::uint64_t continuous = 0;

    void add(const Share& more)
    {
        count += more.count;
        bytes += more.bytes;
        located += more.located;
        continuous += more.continuous;
    }

    // Commands and bytes weigh the same, so that neither a little metadata nor one large write gives the name.
    [[nodiscard]] double weightIn(const Share& whole) const
    {
        const double ofCount = static_cast<double>(count) / static_cast<double>(whole.count);
        return whole.bytes == 0 ? ofCount
                                : (ofCount + static_cast<double>(bytes) / static_cast<double>(whole.bytes)) / 2;
    }
};

template <typename Key>
class Shares {
public:
    explicit Shares(std::pmr::memory_resource* memory) : shares_(memory) {}

    Share& operator[](const Key& key) { return shares_[key]; }

    [[nodiscard]] const std::pair<const Key, Share>* largest(const Share& whole) const
    {
        const auto weight = [&](const auto& entry) { return entry.second.weightIn(whole); };
        return shares_.empty() ? nullptr : &*std::ranges::max_element(shares_, {}, weight);
    }

private:
    std::pmr::map<Key, Share> shares_;
};

// The reads, writes and discards of one stretch.
class WorkloadMix {
public:
    // For some that are alike in kind, size and submitter.
    void add(const Share& some, const Io& one, const Thread* submitter)
    {
        all_.add(some);
        byKind_[one.kind].add(some);
        if (one.transfers())
            bySize_[one.kind == IoKind::Read ? 0 : 1][one.size].add(some);
        if (submitter && processNameOf(*submitter))
            byProcess_[*processNameOf(*submitter)].add(some);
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
    std::array<std::byte, 4096> room_;  // Most stretches are short, and would spend their time allocating.
    std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
    Share all_;
    Shares<IoKind> byKind_{&memory_};
    std::array<Shares<std::uint32_t>, 2> bySize_{Shares<std::uint32_t>(&memory_),
                                                 Shares<std::uint32_t>(&memory_)};  // Of reads, of writes.
    Shares<Bytes> byProcess_{&memory_};
};

}  // namespace

Workload Workload::of(const IoLog& log, std::uint16_t device, std::size_t first, std::size_t last)
{
    const SortedRows& rows = log.devices[device].rows;
    Workload work;
    WorkloadMix mix;
    std::vector<std::int64_t> latencies;
    latencies.reserve(last - first);
    Share alike;
    const Io* model = nullptr;
    const Thread* modelsSubmitter = nullptr;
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
        if (!io.isData())
            continue;
        const Thread* submitter = io.submitted() == noEvent ? nullptr : &log.trace->thread(io.submitted());
        if (model && (io.kind != model->kind || io.size != model->size || submitter != modelsSubmitter))
            mix.add(std::exchange(alike, {}), *model, modelsSubmitter);
        model = &io;
        modelsSubmitter = submitter;
        alike.add({1, io.transferred(), io.hasRange() ? 1U : 0U, io.continuous ? 1U : 0U});
    }
    if (model)
        mix.add(alike, *model, modelsSubmitter);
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
