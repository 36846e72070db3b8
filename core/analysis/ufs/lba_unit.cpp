#include "core/analysis/ufs/lba_unit.h"

#include "core/base/text.h"

#include <bit>
#include <charconv>
#include <fmt/format.h>
#include <tuple>
#include <utility>

namespace tracelane {
namespace {

bool isBlockSize(std::uint64_t bytes)
{
    return bytes >= sectorBytes && bytes <= (1U << 20) && std::has_single_bit(bytes);
}

// Whether the release is one that counts in blocks. None if it cannot be read.
std::optional<bool> releaseCountsBlocks(std::string_view kernel)
{
    const char* end = kernel.data() + kernel.size();
    std::pair<unsigned, unsigned> release;
    const auto [dot, error] = std::from_chars(kernel.data(), end, release.first);
    if (error != std::errc() || dot == end || std::from_chars(dot + 1, end, release.second).ec != std::errc())
        return std::nullopt;
    return release >= std::pair(5U, 14U);
}

std::string_view reasonFor(LbaEvidence::Rule rule)
{
    switch (rule) {
    case LbaEvidence::Rule::Cdb:
        return "as the commands' CDBs show";
    case LbaEvidence::Rule::Request:
        return "as the matching block requests show";
    case LbaEvidence::Rule::Layout:
        return "going by the event's layout and the kernel's release, if that is known";
    case LbaEvidence::Rule::Values:
        return "going by the values of lba";
    case LbaEvidence::Rule::ValuesOverLayout:
        return "going by the values of lba, though the event's layout suggests otherwise";
    case LbaEvidence::Rule::LayoutOverValues:
        return "going by the event's layout, though the values of lba suggest otherwise";
    case LbaEvidence::Rule::Guess:
        break;
    }
    return "which is a guess: nothing in the recording tells";
}

}  // namespace

void LbaEvidence::addCdb(std::uint64_t lba, std::uint32_t bytes, std::uint64_t cdbLba, std::uint32_t cdbBlocks)
{
    if (cdbBlocks == 0 || bytes % cdbBlocks != 0 || !isBlockSize(bytes / cdbBlocks))
        return;
    blockBytes_ = bytes / cdbBlocks;
    if (lba > 0 && lba == cdbLba)
        cdbUnit_ = blockBytes_;
    else if (lba > 0 && lba == cdbLba * (blockBytes_ / sectorBytes))
        cdbUnit_ = sectorBytes;
}

void LbaEvidence::addRequest(std::uint64_t lba, std::uint64_t sector)
{
    if (lba > 0 && sector % lba == 0 && sector / lba <= UINT32_MAX && isBlockSize(sector / lba * sectorBytes))
        requestUnit_ = static_cast<std::uint32_t>(sector / lba * sectorBytes);
}

void LbaEvidence::addCommand(std::uint64_t lba, std::uint32_t bytes)
{
    if (previousBytes_ >= assumedBlockBytes) {
        blockSteps_ += lba - previousLba_ == previousBytes_ / assumedBlockBytes ? 1 : 0;
        sectorSteps_ += lba - previousLba_ == previousBytes_ / sectorBytes ? 1 : 0;
    }
    unaligned_ |= lba % (assumedBlockBytes / sectorBytes) != 0;
    previousLba_ = lba;
    previousBytes_ = bytes;
}

void LbaEvidence::merge(const LbaEvidence& other)
{
    blockBytes_ = blockBytes_ != 0 ? blockBytes_ : other.blockBytes_;
    cdbUnit_ = cdbUnit_ != 0 ? cdbUnit_ : other.cdbUnit_;
    requestUnit_ = requestUnit_ != 0 ? requestUnit_ : other.requestUnit_;
    blockSteps_ += other.blockSteps_;
    sectorSteps_ += other.sectorSteps_;
    unaligned_ |= other.unaligned_;
}

std::optional<bool> LbaEvidence::measuredSectors() const
{
    const std::uint32_t unit = cdbUnit_ != 0 ? cdbUnit_ : requestUnit_;
    return unit != 0 ? std::optional(unit == sectorBytes) : std::nullopt;
}

std::pair<bool, LbaEvidence::Rule> LbaEvidence::inferSectors(LbaLayout layout, std::string_view kernel) const
{
    // A stride of eight blocks looks like a step in sectors, so it takes many of them to doubt a layout.
    constexpr std::uint64_t convincingSteps = 8;
    const bool lookLikeSectors = !unaligned_ && sectorSteps_ > blockSteps_;
    const bool lookLikeBlocks = unaligned_ || blockSteps_ > sectorSteps_;
    const bool surelySectors = lookLikeSectors && blockSteps_ == 0 && sectorSteps_ >= convincingSteps;

    if (layout == LbaLayout::Blocks)
        return {false, surelySectors ? Rule::LayoutOverValues : Rule::Layout};
    if (layout == LbaLayout::Sectors) {
        const bool contradicted = lookLikeBlocks && blockSteps_ >= sectorSteps_;
        return {!contradicted, contradicted ? Rule::ValuesOverLayout : Rule::Layout};
    }
    // Text has no release. Of the kernels with this layout only 5.12 and 5.13 count sectors, and no phone has those.
    if (releaseCountsBlocks(kernel).value_or(true))
        return {surelySectors, surelySectors ? Rule::ValuesOverLayout : Rule::Layout};
    if (lookLikeSectors || lookLikeBlocks)
        return {lookLikeSectors, Rule::Values};
    return {true, Rule::Guess};
}

LbaEvidence::Verdict LbaEvidence::decide(const LbaEvidence& host, LbaLayout layout, std::string_view kernel) const
{
    Verdict verdict;
    for (const std::uint32_t size : {blockBytes_, requestUnit_ > sectorBytes ? requestUnit_ : 0, host.blockBytes_,
                                     host.requestUnit_ > sectorBytes ? host.requestUnit_ : 0}) {
        if (size != 0 && std::exchange(verdict.blockIsAssumed, false))
            verdict.blockBytes = size;
    }

    const LbaEvidence& witness = measuredSectors() ? *this : host;
    bool inSectors = false;
    if (const auto measured = witness.measuredSectors()) {
        inSectors = *measured;
        verdict.rule = witness.cdbUnit_ != 0 ? Rule::Cdb : Rule::Request;
    } else {
        std::tie(inSectors, verdict.rule) = host.inferSectors(layout, kernel);
    }
    verdict.lbaBytes = inSectors ? sectorBytes : verdict.blockBytes;
    return verdict;
}

Problem LbaEvidence::Verdict::problem(std::string_view host) const
{
    std::string message = fmt::format("On {}, lba counts {}, {}.", printable(host),
                                      lbaBytes == blockBytes ? "logical blocks" : "512-byte sectors", reasonFor(rule));
    message += blockIsAssumed ? fmt::format(" Blocks are assumed to be {} bytes; record ufs:ufshcd_upiu too and they "
                                            "are measured.",
                                            blockBytes)
                              : fmt::format(" Blocks are {} bytes.", blockBytes);
    return {.kind = "ufs_lba_unit",
            .severity = isDoubtful() ? Severity::Warning : Severity::Note,
            .message = std::move(message)};
}

}  // namespace tracelane
