#include "core/readers/tracedat/header.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/readers/common/line_parsing.h"
#include "core/trace/oddities.h"

#include <array>
#include <cstdlib>
#include <deque>
#include <fmt/format.h>
#include <set>

namespace tracelane::tracedat {
namespace {

// Version 6 has these blocks in this order. Version 7 has each in a section that an option points to.
constexpr std::pair<Option, void (TracingData::*)(ByteReader&)> tracingBlocks[] = {
    {Option::Headers, &TracingData::readHeaders},
    {Option::FtraceFormats, &TracingData::readFtraceFormats},
    {Option::EventFormats, &TracingData::readEventFormats},
    {Option::Kallsyms, &TracingData::readKallsyms},
    {Option::PrintkFormats, &TracingData::readPrintkFormats},
    {Option::SavedNames, &TracingData::readSavedNames},
};

std::string_view contentOf(Option section)
{
    return section == Option::Kallsyms        ? "kernel symbols"
           : section == Option::SavedNames    ? "thread names"
           : section == Option::PrintkFormats ? "printk formats"
                                              : "event formats";
}

constexpr std::size_t tagBytes = 10;

// "[local] global counter"
std::string activeClock(Bytes clocks)
{
    scan::takeUntil(clocks, '[');
    return std::string(scan::takeUntil(clocks, ']').substr(0, 32));
}

class HeaderReader {
public:
    HeaderReader(Bytes file, const std::string& name)
        : file_(file), name_(name), unpackBudget_(unpackLimit(file.size()))
    {
    }

    Header read()
    {
        file_.skip(magic.size());
        const Bytes version = file_.nulTerminated();
        if (version != "6" && version != "7") {
            throw Error(name_, fmt::format("it is a trace.dat of version {}", printable(version.substr(0, 16))),
                        "Convert it with `trace-cmd convert --file-version 7`");
        }
        header_.version = version[0] - '0';
        Abi& abi = header_.tracing.abi;
        abi.order = file_.u8() != 0 ? ByteOrder::Big : ByteOrder::Little;
        abi.longSize = file_.u8() == 4 ? 4 : 8;
        file_.setOrder(abi.order);
        header_.tracing.pageSize = file_.u32();
        if (header_.version == 6)
            readVersion6();
        else
            readVersion7();
        return std::move(header_);
    }

private:
    void readVersion6()
    {
        for (const auto& [option, readBlock] : tracingBlocks)
            (header_.tracing.*readBlock)(file_);
        header_.cpuCount = file_.u32();
        if (ByteReader ahead = file_; ahead.take(tagBytes).starts_with("options")) {
            file_ = ahead;
            for (auto id = Option{file_.u16()}; id != Option::Done; id = Option{file_.u16()})
                takeOption(id, file_.sized32());
        }
        readCpuTable(file_, {});
        if (bufferOptions_.empty() && hasUnclaimedEnd())
            header_.damage = "it has data that its table gives to no CPU";
        try {
            for (ByteReader option : bufferOptions_) {
                const std::uint64_t offset = option.u64();
                readCpuTable(file_.at(offset), option.nulTerminated());
            }
        } catch (const Malformed&) {
            header_.damage = "an instance's data is missing";
        }
    }

    // Bytes added before the pages shift them, and then they can read as empty.
    [[nodiscard]] bool hasUnclaimedEnd() const
    {
        std::uint64_t end = 0;
        for (const Buffer& buffer : header_.buffers) {
            for (const CpuExtent& extent : buffer.cpus)
                end = std::max(end, saturatingSum(extent.offset, extent.size));
        }
        return end != 0 && end < file_.position() + file_.remaining();
    }

    void readCpuTable(ByteReader table, Bytes bufferName)
    {
        const Bytes tag = table.take(tagBytes);
        if (tag.starts_with("latency")) {
            ++header_.latencyBuffers;
            return;
        }
        if (!tag.starts_with("flyrecord"))
            throw Malformed("its table of CPU data is not where it belongs");
        Buffer buffer{.name = std::string(bufferName), .pageSize = header_.tracing.pageSize};
        for (std::uint32_t cpu = 0; cpu < *header_.cpuCount; ++cpu)
            addExtent(buffer, {cpu, table.u64(), table.u64()});
        if (hasClockText_ && table.remaining() >= sizeof(std::uint64_t)) {
            constexpr std::uint64_t longestClockText = 1024;
            if (const std::uint64_t size = table.u64();
                size <= std::min<std::uint64_t>(longestClockText, table.remaining()))
                buffer.clock = activeClock(table.take(size));
        }
        header_.buffers.push_back(std::move(buffer));
    }

    void addExtent(Buffer& buffer, CpuExtent extent)
    {
        constexpr std::size_t mostExtents = std::size_t{64} * limits::cpus;
        if (++extentCount_ > mostExtents)
            throw Malformed(fmt::format("it lists more than the limit of {} CPU buffers", mostExtents));
        if (extent.size != 0)
            buffer.cpus.push_back(extent);
    }

    void readVersion7()
    {
        header_.compression = file_.nulTerminated();
        if (header_.compression == "zstd" || header_.compression == "zlib") {
            header_.codec = header_.compression == "zstd" ? Codec::Zstd : Codec::Zlib;
        } else if (header_.compression != "none") {
            throw Error(name_, fmt::format("it is compressed with {}", printable(header_.compression.substr(0, 16))),
                        "Convert it with `trace-cmd convert --compression zstd`");
        }
        file_.nulTerminated();  // The compression library's version.

        try {
            readOptionSections(file_.u64());
            for (const ByteReader& option : bufferOptions_)
                readBufferOption(option);
        } catch (const Malformed&) {
            header_.damage = "a part of its table of contents is missing";
        }
        if (header_.buffers.empty() && header_.latencyBuffers == 0 && header_.damage)
            throw Malformed("it is cut short or damaged, and its table of CPU data, which comes last, is missing");

        for (const auto& [option, readBlock] : tracingBlocks) {
            if (const auto offset = sections_.find(option); offset != sections_.end()) {
                try {
                    const std::string section = readSection(offset->second, option);
                    ByteReader block(section, file_.order());
                    (header_.tracing.*readBlock)(block);
                } catch (const Malformed&) {
                    if (option == Option::Headers)
                        throw;
                    header_.damagedSections.emplace_back(contentOf(option));
                }
            }
        }
    }

    void readOptionSections(std::uint64_t offset)
    {
        for (std::set<std::uint64_t> visited; offset != 0;) {
            if (!visited.insert(offset).second)
                throw Malformed("its options form a loop");
            ByteReader options(optionSections_.emplace_back(readSection(offset, Option::Done)), file_.order());
            for (auto id = Option{options.u16()}; id != Option::Done; id = Option{options.u16()})
                takeOption(id, options.sized32());
            offset = ByteReader(options.sized32(), file_.order()).u64();
        }
    }

    // Leaves the reader at the section's size, and tells whether it is compressed.
    bool enterSection(ByteReader& section, Option id) const
    {
        if (Option{section.u16()} != id)
            throw Malformed("one of its sections is not where the options say");
        const bool isCompressed = (section.u16() & 1) != 0;
        if (isCompressed && !header_.codec)
            throw Malformed("a section is compressed, but it names no compression");
        section.u32();  // Its description.
        return isCompressed;
    }

    std::string readSection(std::uint64_t offset, Option id)
    {
        ByteReader section = file_.at(offset);
        const bool isCompressed = enterSection(section, id);
        ByteReader body(section.sized64(), file_.order());
        const std::uint64_t packedSize = isCompressed ? body.u32() : body.remaining();
        const std::uint64_t plainSize = isCompressed ? body.u32() : packedSize;
        if (plainSize > unpackBudget_)
            throw Malformed("its sections unpack to more than the limit for decompression");
        unpackBudget_ -= plainSize;
        const Bytes bytes = body.take(packedSize);
        return isCompressed ? unpackIntact(*header_.codec, bytes, name_, plainSize) : std::string(bytes);
    }

    void readBufferOption(ByteReader option)
    {
        ByteReader section = file_.at(option.u64());
        Buffer buffer{.name = std::string(option.nulTerminated()),
                      .clock = std::string(option.nulTerminated()),
                      .pageSize = option.u32(),
                      .isCompressed = enterSection(section, Option::Buffer)};
        for (std::uint32_t left = option.u32(); left > 0; --left)
            addExtent(buffer, {option.u32(), option.u64(), option.u64()});
        header_.buffers.push_back(std::move(buffer));
    }

    // The text of per_cpu/cpuN/stats under "CPU: N". Those of an instance follow "Buffer: NAME".
    void takeStatistics(Bytes text)
    {
        CpuStatistics unowned;
        for (CpuStatistics* cpu = &unowned; !text.empty();) {
            Bytes line = scan::takeLine(text);
            const Bytes key = scan::takeUntil(line, ':');
            const std::uint64_t number = scan::toNumber(scan::trimmed(line)).value_or(0);
            if (key == "Buffer")
                statisticsBuffer_ = scan::trimmed(line);
            else if (key == "CPU" && number < limits::cpus)
                cpu = &header_.statistics[{statisticsBuffer_, static_cast<std::uint32_t>(number)}];
            else if (key == "overrun")
                cpu->overwritten = number;
            else if (key == "commit overrun" || key == "dropped events")
                cpu->dropped = saturatingSum(cpu->dropped, number);
            else if (key == "read events")
                cpu->read = number;
        }
    }

    void takeOption(Option id, Bytes bytes)
    {
        ByteReader data(bytes, file_.order());
        const auto number = [&] {
            return static_cast<std::uint64_t>(std::strtoll(std::string(bytes.substr(0, 32)).c_str(), nullptr, 0));
        };
        switch (id) {
        case Option::Date:
            header_.hasDate = true;
            header_.time.offset += number() * 1000;
            break;
        case Option::Offset:
            header_.time.offset += number();
            break;
        case Option::TscToNanoseconds:
            header_.time.multiplier = data.u32();
            header_.time.shift = std::min(data.u32(), 127U);
            break;
        case Option::TimeShift:
            header_.hasGuestTimeShift = true;
            break;
        case Option::CpuStatistics:
            takeStatistics(upToNul(bytes));
            break;
        case Option::Buffer:
            bufferOptions_.push_back(data);
            break;
        case Option::BufferText:
            ++header_.latencyBuffers;
            break;
        case Option::TraceClock:
            hasClockText_ = true;
            break;
        case Option::Uname:
            header_.uname = upToNul(bytes);
            break;
        case Option::Version:
            header_.recorderVersion = upToNul(bytes);
            header_.notes = decodeNotes(bytes.substr(std::min(bytes.size(), header_.recorderVersion.size() + 1)));
            break;
        case Option::CpuCount:
            if (header_.version == 7)
                header_.cpuCount = data.u32();
            break;
        default:
            if (id >= Option::Headers && id <= Option::SavedNames)
                sections_[id] = data.u64();
        }
    }

    ByteReader file_;
    const std::string& name_;
    std::uint64_t unpackBudget_;
    Header header_;
    std::string statisticsBuffer_;
    bool hasClockText_ = false;
    std::size_t extentCount_ = 0;
    std::map<Option, std::uint64_t> sections_;
    std::deque<std::string> optionSections_;  // What bufferOptions_ read from.
    std::vector<ByteReader> bufferOptions_;
};

}  // namespace

std::string unpackIntact(Codec codec, Bytes packed, const std::string& name, std::uint64_t plainSize)
{
    // trace-cmd writes zstd without checksums, but no compressor leaves so many zeros in a row.
    static constexpr std::array<char, 256> zeros{};
    constexpr std::size_t step = zeros.size();
    for (std::size_t at = 0; at + step <= packed.size(); at += step) {
        if (packed.substr(at, step) == Bytes(zeros.data(), step))
            throw Malformed("compressed data has a hole of zeros");
    }
    return decompress(codec, packed, name, plainSize);
}

Header readHeader(Bytes file, const std::string& name)
{
    return HeaderReader(file, name).read();
}

}  // namespace tracelane::tracedat
