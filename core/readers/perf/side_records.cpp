#include "core/readers/perf/side_records.h"

#include "core/base/text.h"
#include "core/trace/oddities.h"

#include <charconv>
#include <fmt/format.h>
#include <utility>

namespace tracelane::perf {
namespace {

std::uint64_t recordStatistic(Bytes list, std::string_view key)
{
    std::uint64_t value = 0;
    if (const std::size_t at = list.find(std::string(key) + "="); at != Bytes::npos)
        std::from_chars(list.data() + at + key.size() + 1, list.data() + list.size(), value);
    return value;
}

}  // namespace

void SideRecords::take(Bytes record, std::uint64_t position)
{
    try {
        const std::uint32_t type = peekRecord(record, container_.order)->type;
        container_.hasSimpleperfRecords |= isSimpleperfType(type);
        if (type == record_type::split)
            splitPieces_ += record.substr(recordHeaderSize);
        else if (type == record_type::splitEnd)
            interpret(joinedRecords_.emplace_back(std::exchange(splitPieces_, {})), position);
        else
            interpret(record, position);
    } catch (const Malformed&) {
        ++unreadable_;
    }
}

void SideRecords::interpret(Bytes record, std::uint64_t position)
{
    ByteReader body = ByteReader(record, container_.order).at(recordHeaderSize);
    const RecordHeader header = *peekRecord(record, container_.order);
    if (header.type >= record_type::attr) {
        takeDescription(header, body);
        return;
    }

    const Trailer trailer = container_.attrs.trailerOf(record, container_.order);
    const Moment when{static_cast<TimeNs>(std::min<std::uint64_t>(trailer.time, latestTime)), position + 1};
    switch (header.type) {
    case record_type::comm: {
        const std::int32_t tid = body.at(12).s32();
        builder_.threads().rename(tid, when, upToNul(body.at(16).rest()));
        break;
    }
    case record_type::fork: {
        const std::int32_t pid = body.s32();
        const std::int32_t parentPid = body.s32();
        const std::int32_t tid = body.s32();
        builder_.threads().fork(tid, body.s32(), when);
        if (pid != parentPid)
            addressSpaces.parents[pid] = parentPid;
        break;
    }
    case record_type::lost:
    case record_type::lostSamples:
        takeLoss(header, body, trailer);
        break;
    case record_type::mmap:
    case record_type::mmap2:
        takeMapping(header, body, when.time);
        break;
    case record_type::throttle:
        ++throttles_;
        break;
    case record_type::sample:
        ++unreadable_;  // Joined from pieces, so larger than any that the kernel writes.
        break;
    default:
        break;
    }
}

void SideRecords::takeDescription(const RecordHeader& header, ByteReader body)
{
    switch (header.type) {
    case record_type::attr: {
        const Bytes attr = body.take(std::max<std::uint64_t>(body.at(12).u32(), Attr::smallestSize));
        container_.attrs.add(attr, body.rest(), container_.order);
        break;
    }
    case record_type::feature: {
        const std::uint64_t id = body.u64();
        container_.features[id] = body.rest();
        break;
    }
    case record_type::tracingData:
    case record_type::simpleperfTracingData: {
        const std::uint16_t statedSize = body.at(6).u16();
        const bool follows = header.type == record_type::tracingData && statedSize <= 16;
        const std::uint32_t size = body.u32();
        container_.features[feature_id::tracingData] = body.at(follows ? statedSize : body.position()).take(size);
        break;
    }
    case record_type::eventId:
        for (std::uint64_t left = body.u64(); left > 0; --left) {
            const std::uint64_t attr = body.u64();
            container_.attrs.addId(attr, body.u64());
        }
        break;
    case record_type::idIndex:
        for (std::uint64_t left = body.u64(); left > 0; --left) {
            const ByteReader entry(body.take(32), container_.order);
            cpuOfId_[entry.at(0).u64()] = entry.at(16).u64();
        }
        break;
    case record_type::kernelSymbols:
        kallsyms = body.sized32();
        break;
    case record_type::auxtrace:
        ++hardwareTraces_;
        break;
    default:
        break;
    }
}

void SideRecords::takeLoss(const RecordHeader& header, ByteReader body, const Trailer& trailer)
{
    constexpr std::uint16_t droppedByFilter = 1 << 15;
    PendingLoss loss{trailer};
    if (header.type == record_type::lost)
        loss.trailer.id = body.u64();
    loss.count = body.u64();

    if (header.type == record_type::lost) {
        lostFromBuffers_ = saturatingSum(lostFromBuffers_, loss.count);
        losses_.push_back(loss);
    } else if ((header.misc & droppedByFilter) != 0) {
        filteredSamples_ = saturatingSum(filteredSamples_, loss.count);
    } else if (trailer.time == 0) {
        lostTotals_ = saturatingSum(lostTotals_, loss.count);
    } else {
        losses_.push_back(loss);
    }
}

void SideRecords::takeMapping(const RecordHeader& header, ByteReader body, TimeNs time)
{
    Mapping mapping{.pid = body.s32()};
    body.skip(4);
    mapping.start = body.u64();
    mapping.size = body.u64();
    mapping.fileOffset = body.u64();
    body.skip(header.type == record_type::mmap2 ? 32 : 0);
    mapping.path = upToNul(body.rest());
    addressSpaces.mappings.try_emplace(mapping, time);
}

void SideRecords::reportLosses(Bytes recordStatistics)
{
    for (const auto& [trailer, count] : losses_) {
        const auto indexed = cpuOfId_.find(trailer.id);
        const CpuId cpu = trailer.cpu                 ? toCpuId(*trailer.cpu)
                          : indexed != cpuOfId_.end() ? toCpuId(indexed->second)
                                                      : noCpu;
        if (trailer.time == 0 || trailer.time > latestTime)
            builder_.addUnplacedLoss(count);
        else if (count != 0)
            builder_.addLoss(cpu, static_cast<TimeNs>(trailer.time), count);
    }

    // The totals repeat what the LOST records said. Only a loss just before the end has no such record.
    const std::uint64_t total = std::max(lostTotals_, recordStatistic(recordStatistics, "kernelspace_lost_records"));
    builder_.addUnplacedLoss(total - std::min(total, lostFromBuffers_));
    builder_.addUnplacedLoss(recordStatistic(recordStatistics, "userspace_lost_samples"));
    builder_.addUnplacedLoss(recordStatistic(recordStatistics, "userspace_lost_non_samples"));
}

void SideRecords::report(Bytes recordStatistics)
{
    reportLosses(recordStatistics);
    const auto add = [this](const char* kind, Severity severity, std::uint64_t count, std::string message) {
        if (count != 0)
            builder_.addProblem({kind, severity, count, std::move(message)});
    };
    add("filtered_samples", Severity::Note, filteredSamples_,
        fmt::format("The recorder's BPF filter dropped {} on purpose.", counted(filteredSamples_, "sample")));
    add("throttled", Severity::Warning, throttles_,
        fmt::format("The kernel paused sampling {} because it was too frequent. Record at a lower frequency.",
                    counted(throttles_, "time")));
    add("hardware_trace", Severity::Note, hardwareTraces_,
        fmt::format("Hardware trace data ({}) is not shown. Decode it with the recorder.",
                    counted(hardwareTraces_, "block")));
    add("damaged_records", Severity::Warning, unreadable_,
        fmt::format("Skipped {} that could not be read, so thread names, formats or losses may be missing. Copy the "
                    "file again.",
                    counted(unreadable_, "damaged record")));
}

}  // namespace tracelane::perf
