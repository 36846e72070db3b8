#include "core/analysis/device/command_pairing.h"

#include "core/analysis/common/recorded.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <fmt/format.h>

namespace tracelane {

CommandPairing::CommandPairing(IoLog& log, std::string_view startType, std::string_view endType) : log_(log)
{
    const Trace& trace = *log.trace;
    log.limits.hasStarts = wasRecorded(trace, startType);
    log.limits.hasEnds = wasRecorded(trace, endType);
    log.limits.recordEnds = notRecorded(trace, {startType, endType});
    log.limits.recordRanges = notRecorded(trace, {startType});
    log.limits.recordOutcomes = notRecorded(trace, {endType});
    if (const EventType* starts = trace.findType(startType))
        log.rows.reserve(starts->count + starts->count / 64);
}

std::optional<std::uint16_t> CommandPairing::unitOf(Bytes host, std::uint64_t space)
{
    auto device = devices_.find(host);
    const auto unit = device == devices_.end() ? units_.end() : units_.find({device->second, space});
    if (unit != units_.end())
        return unit->second;
    if (units_.size() == IoLog::unitLimit) {
        leaveOut();
        return std::nullopt;
    }
    if (device == devices_.end()) {
        device = devices_.emplace(host, static_cast<std::uint16_t>(devices_.size())).first;
        log_.devices.push_back({.name = std::string(host)});
    }
    log_.deviceOfUnit.push_back(device->second);
    return units_.emplace(std::pair(device->second, space), static_cast<std::uint16_t>(units_.size())).first->second;
}

Io& CommandPairing::send(std::uint64_t id, const Io& io)
{
    open_[id] = static_cast<Row>(log_.rows.size());
    return log_.rows.emplace_back(io);
}

Io* CommandPairing::find(std::uint64_t id)
{
    const auto found = open_.find(id);
    return found == open_.end() ? nullptr : &log_.rows[found->second];
}

Io* CommandPairing::close(std::uint64_t id)
{
    const auto found = open_.extract(id);
    return found ? &log_.rows[found.mapped()] : nullptr;
}

void CommandPairing::finish(Context& context, std::string_view id, std::string_view title,
                            std::string (*nameOfCode)(std::uint16_t))
{
    std::array<std::optional<IoKind>, codeLimit> kinds;
    for (const Io& io : log_.rows)
        kinds[io.category] = io.kind;
    std::array<std::uint16_t, codeLimit> categories{};
    for (std::uint16_t code = 0; code < codeLimit; ++code) {
        categories[code] = static_cast<std::uint16_t>(log_.categories.size());
        if (kinds[code])
            log_.categories.push_back({nameOfCode(code), colorOf(*kinds[code])});
    }
    for (Io& io : log_.rows)
        io.category = categories[io.category];
    log_.finish(context.job);

    if (log_.repeatsAnotherLog)
        return;
    if (auto problem = log_.unpairedProblem(fmt::format("{}_unpaired", id), fmt::format("{} command", title)))
        context.addProblem(std::move(*problem));
    if (leftOut_ > 0) {
        context.addProblem({.kind = fmt::format("{}_not_understood", id),
                            .count = leftOut_,
                            .message = fmt::format("The {} tables and lanes leave out {} with missing fields, or of a "
                                                   "device past the first {}. The event table has them.",
                                                   title, counted(leftOut_, "event"), IoLog::unitLimit)});
    }
}

bool BlockSizes::wantsRequest(std::uint16_t unit)
{
    constexpr std::uint32_t mostTries = 1024;
    byUnit_.resize(std::max<std::size_t>(byUnit_.size(), unit + 1U));
    return byUnit_[unit].blockBytes == 0 && ++byUnit_[unit].tries <= mostTries;
}

void BlockSizes::addRequest(const Io& inBlocks, std::uint64_t offset, std::uint32_t size)
{
    if (!inBlocks.hasRange() || inBlocks.size == 0 || size % inBlocks.size != 0)
        return;
    const std::uint32_t bytes = size / inBlocks.size;
    if (bytes >= 512 && std::has_single_bit(bytes) && blocksToBytes(inBlocks.offset, bytes) == offset)
        byUnit_[inBlocks.unit].blockBytes = bytes;
}

void BlockSizes::convert(IoLog& log, Context& context, std::string_view problemKind)
{
    // File systems work in 4 KiB, so on 512-byte blocks nearly every length is a multiple of 8.
    std::vector<std::int64_t> votesForSectors(log.deviceOfUnit.size());
    byUnit_.resize(log.deviceOfUnit.size());
    bool isInferred = false;
    for (const Io& io : log.rows) {
        if (io.transfers() && io.hasRange() && byUnit_[io.unit].blockBytes == 0) {
            votesForSectors[io.unit] += io.size % 8 == 0 && io.offset % 8 == 0 ? 1 : -3;
            isInferred = true;
        }
    }
    for (Io& io : log.rows) {
        if (!io.transfers())
            continue;
        const std::uint32_t measured = byUnit_[io.unit].blockBytes;
        const std::uint32_t bytes = measured != 0 ? measured : votesForSectors[io.unit] > 0 ? 512 : 4096;
        io.offset = blocksToBytes(io.offset, bytes);
        io.size = blocksToBytes(io.size, bytes);
    }
    if (!isInferred)
        return;
    log.limits.whyRangesInferred =
        "The commands do not say how large a block is. It is taken to be 512 bytes where they "
        "come in multiples of 8 blocks, else 4,096. Record block:block_rq_issue and it is measured.";
    if (!log.repeatsAnotherLog)
        context.addProblem({.kind = std::string(problemKind), .message = log.limits.whyRangesInferred});
}

}  // namespace tracelane
