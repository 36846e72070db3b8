#pragma once

#include "core/trace/problems.h"

#include <string_view>

// Kernels count `lba` in 512-byte sectors or in logical blocks, and the event does not say which.
namespace tracelane {

inline constexpr std::uint32_t sectorBytes = 512;
inline constexpr std::uint32_t assumedBlockBytes = 4096;

// What the layout of ufshcd_command says about it.
enum class LbaLayout : std::uint8_t { Sectors, Either, Blocks };

// What the READ_10 and WRITE_10 commands of a logical unit show.
class LbaEvidence {
public:
    void addCdb(std::uint64_t lba, std::uint32_t bytes, std::uint64_t cdbLba, std::uint32_t cdbBlocks);
    void addRequest(std::uint64_t lba, std::uint64_t sector);
    void addCommand(std::uint64_t lba, std::uint32_t bytes);

    [[nodiscard]] bool wantsCdb() const { return cdbUnit_ == 0; }
    [[nodiscard]] bool wantsRequest() const { return cdbUnit_ == 0 && requestUnit_ == 0; }

    // Takes in another unit's, for what is the same on all the units of a host.
    void merge(const LbaEvidence& other);

    enum class Rule : std::uint8_t { Cdb, Request, Layout, Values, ValuesOverLayout, LayoutOverValues, Guess };

    struct Verdict {
        std::uint32_t lbaBytes = assumedBlockBytes;
        std::uint32_t blockBytes = assumedBlockBytes;
        bool blockIsAssumed = true;
        Rule rule = Rule::Guess;

        auto operator<=>(const Verdict&) const = default;
        [[nodiscard]] bool isDoubtful() const { return rule >= Rule::ValuesOverLayout; }
        [[nodiscard]] Problem problem(std::string_view host) const;
    };

    // `host` is the merged evidence of all the host's units; `kernel` is its release, or empty.
    [[nodiscard]] Verdict decide(const LbaEvidence& host, LbaLayout layout, std::string_view kernel) const;

private:
    [[nodiscard]] std::optional<bool> measuredSectors() const;
    [[nodiscard]] std::pair<bool, Rule> inferSectors(LbaLayout layout, std::string_view kernel) const;

    std::uint32_t blockBytes_ = 0;  // 0 while unknown, as are the units.
    std::uint32_t cdbUnit_ = 0;
    std::uint32_t requestUnit_ = 0;
    std::uint64_t blockSteps_ = 0;
    std::uint64_t sectorSteps_ = 0;
    bool unaligned_ = false;
    std::uint64_t previousLba_ = 0;
    std::uint32_t previousBytes_ = 0;
};

}  // namespace tracelane
