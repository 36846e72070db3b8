#include "core/tracepoint/print/nvme_command.h"

#include "core/base/digits.h"

#include <fmt/format.h>
#include <iterator>

namespace tracelane::print {

namespace {

constexpr std::size_t nvmeWordBytes = 24;

}  // namespace

bool appendNvmeCommand(std::string& out, std::uint64_t opcode, Bytes words)
{
    constexpr std::uint64_t write = 0x01;
    constexpr std::uint64_t read = 0x02;
    constexpr std::uint64_t writeZeroes = 0x08;
    constexpr std::uint64_t datasetManagement = 0x09;
    constexpr std::uint64_t zoneAppend = 0x7d;
    if (words.size() < nvmeWordBytes)
        return false;
    const ByteReader reader(words, ByteOrder::Little);
    if (opcode == read || opcode == write || opcode == writeZeroes || opcode == zoneAppend) {
        fmt::format_to(std::back_inserter(out), "slba={}, len={}, ctrl={:#x}, dsmgmt={}, reftag={}", reader.at(0).u64(),
                       reader.at(8).u16(), reader.at(10).u16(), reader.at(12).u32(), reader.at(16).u32());
    } else if (opcode == datasetManagement) {
        fmt::format_to(std::back_inserter(out), "nr={}, attributes={}", reader.at(0).u32(), reader.at(4).u32());
    } else {
        appendNvmeWords(out, words);
    }
    return true;
}

bool appendNvmeWords(std::string& out, Bytes words)
{
    if (words.size() < nvmeWordBytes)
        return false;
    appendHexPairs(out += "cdw10=", words.substr(0, nvmeWordBytes), " ");
    return true;
}

}  // namespace tracelane::print
