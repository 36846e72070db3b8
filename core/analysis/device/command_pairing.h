#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/device/io_log.h"

#include <map>
#include <memory_resource>
#include <unordered_map>

namespace tracelane {

// Fills the log of a bus whose commands have an id while they are in flight.
class CommandPairing {
public:
    static constexpr std::uint16_t codeLimit = 1024;

    // Takes the limits from whether the two event types were recorded.
    CommandPairing(IoLog& log, std::string_view startType, std::string_view endType);

    // An address space of a host. None past IoLog::unitLimit, which counts as an event that was left out.
    [[nodiscard]] std::optional<std::uint16_t> unitOf(Bytes host, std::uint64_t space);

    // Until finish(), a row's category is the bus's own code for it, below codeLimit.
    // A command that is still open under the id has lost its completion.
    Io& send(std::uint64_t id, const Io& io);
    void addLoneEnd(const Io& io) { log_.rows.push_back(io); }

    [[nodiscard]] Io* find(std::uint64_t id);  // The open command, or null.
    Io* close(std::uint64_t id);               // The same, which is then no longer open.
    void leaveOut() { ++leftOut_; }

    // `id` starts the kinds of its problems, and `title` is as in "NVMe command".
    void finish(Context& context, std::string_view id, std::string_view title,
                std::string (*nameOfCode)(std::uint16_t));

private:
    IoLog& log_;
    std::pmr::unsynchronized_pool_resource pool_;
    std::pmr::unordered_map<std::uint64_t, Row> open_{&pool_};
    std::map<std::pair<std::uint16_t, std::uint64_t>, std::uint16_t> units_;  // By device and space.
    std::map<std::string, std::uint16_t, std::less<>> devices_;
    std::uint64_t leftOut_ = 0;
};

// Commands count in blocks and do not say how large one is. A block request for the same range tells.
class BlockSizes {
public:
    // Whether looking for the request of one more command is still worth it.
    [[nodiscard]] bool wantsRequest(std::uint16_t unit);
    void addRequest(const Io& inBlocks, std::uint64_t offset, std::uint32_t size);

    // Turns the ranges of the reads and writes from blocks into bytes, and says in the log's limits what was inferred.
    void convert(IoLog& log, Context& context, std::string_view problemKind);

private:
    struct Evidence {
        std::uint32_t blockBytes = 0;  // 0 while unknown.
        std::uint32_t tries = 0;
    };

    std::vector<Evidence> byUnit_;
};

// Mixes a value into an id.
[[nodiscard]] constexpr std::uint64_t mixedId(std::uint64_t id, std::uint64_t value)
{
    id = (id ^ value) * 0x9e37'79b9'7f4a'7c15;
    return id ^ id >> 29;
}

}  // namespace tracelane
