#include "core/record/file_head.h"

#include <fmt/format.h>

namespace tracelane::record {
namespace {

using tracedat::Option;

constexpr std::size_t extentBytes = 20;
constexpr std::size_t lastOptionBytes = 14;
constexpr std::size_t sectionHeaderBytes = 16;

template <std::unsigned_integral Number>
std::string bytesOf(std::uint64_t value)
{
    return {reinterpret_cast<const char*>(&value), sizeof(Number)};
}

template <std::unsigned_integral Size>
std::string sized(Bytes bytes)
{
    return bytesOf<Size>(bytes.size()).append(bytes);
}

std::string withNul(Bytes text)
{
    return std::string(text) + '\0';
}

std::string idOf(Option id)
{
    return bytesOf<std::uint16_t>(static_cast<std::uint16_t>(id));
}

std::string option(Option id, Bytes data)
{
    return idOf(id) + sized<std::uint32_t>(data);
}

// Its flags say that it is not compressed, and its description is the first of the strings.
std::string sectionHeader(Option id, std::uint64_t size)
{
    return idOf(id) + bytesOf<std::uint16_t>(0) + bytesOf<std::uint32_t>(0) + bytesOf<std::uint64_t>(size);
}

std::string formatList(const std::vector<std::string>& formats)
{
    std::string list = bytesOf<std::uint32_t>(formats.size());
    for (const std::string& format : formats)
        list += sized<std::uint64_t>(format);
    return list;
}

std::vector<std::pair<Option, std::string>> sectionsOf(const FileDescription& file)
{
    std::string ftraceFormats = formatList({});
    std::string otherFormats = bytesOf<std::uint32_t>(file.formats.size() - file.formats.count("ftrace"));
    for (const auto& [system, formats] : file.formats) {
        if (system == "ftrace")
            ftraceFormats = formatList(formats);
        else
            otherFormats += withNul(system) + formatList(formats);
    }
    std::string names;
    for (const auto& [tid, name] : file.lastThreadNames) {
        if (!name.empty() && name.find('\n') == std::string::npos)
            names += fmt::format("{} {}\n", tid, name);
    }
    return {{Option::Headers, withNul("header_page") + sized<std::uint64_t>(file.headerPage) + withNul("header_event") +
                                  sized<std::uint64_t>(file.headerEvent)},
            {Option::FtraceFormats, ftraceFormats},
            {Option::EventFormats, otherFormats},
            {Option::Kallsyms, sized<std::uint32_t>(file.kallsyms)},
            {Option::PrintkFormats, sized<std::uint32_t>(file.printkFormats)},
            {Option::SavedNames, sized<std::uint64_t>(names)}};
}

}  // namespace

FileHead::FileHead(const FileDescription& description) : cpus_(description.cpus)
{
    constexpr Bytes clock = "mono";
    start_ = std::string(tracedat::magic) + withNul("7") + '\0' + static_cast<char>(description.page.abi.longSize) +
             bytesOf<std::uint32_t>(description.page.size) + withNul("none") + withNul("");
    const std::size_t optionsPointer = start_.size();
    start_ += bytesOf<std::uint64_t>(0);

    std::string options;
    for (const auto& [id, body] : sectionsOf(description)) {
        options += option(id, bytesOf<std::uint64_t>(start_.size()));
        start_ += sectionHeader(id, body.size()) + body;
    }
    start_ += sectionHeader(Option::Strings, 1) + '\0';
    options += option(Option::CpuCount, bytesOf<std::uint32_t>(cpus_.empty() ? 0 : cpus_.back() + 1));
    options += option(Option::Uname, withNul(description.uname));
    options += option(Option::Version, withNul("tracelane " TRACELANE_VERSION) + encodeNotes(description.notes));
    for (std::size_t index = 0; index < description.statistics.size(); ++index) {
        options += option(Option::CpuStatistics,
                          withNul(fmt::format("CPU: {}\n{}", cpus_.at(index), description.statistics[index])));
    }

    // The last option but one leads to the pages, and ends with the table.
    const std::string buffer = withNul("") + withNul(clock) + bytesOf<std::uint32_t>(description.page.size) +
                               bytesOf<std::uint32_t>(cpus_.size());
    const std::size_t bufferBytes = sizeof(std::uint64_t) + buffer.size() + cpus_.size() * extentBytes;
    options += idOf(Option::Buffer) + bytesOf<std::uint32_t>(bufferBytes);
    const std::size_t optionsBytes = options.size() + bufferBytes + lastOptionBytes;
    start_.replace(optionsPointer, sizeof(std::uint64_t), bytesOf<std::uint64_t>(start_.size()));
    start_ += sectionHeader(Option::Done, optionsBytes);
    const std::uint64_t pagesSection = start_.size() + optionsBytes;
    start_ += options + bytesOf<std::uint64_t>(pagesSection) + buffer;
    tableEnd_ = pagesSection + sectionHeaderBytes;
    size_ = (tableEnd_ + description.page.size - 1) / description.page.size * description.page.size;
}

std::string FileHead::table(const std::vector<tracedat::CpuExtent>& extents) const
{
    std::string table;
    std::uint64_t end = size_;
    for (const tracedat::CpuExtent& extent : extents) {
        table += bytesOf<std::uint32_t>(extent.cpu) + bytesOf<std::uint64_t>(extent.offset) +
                 bytesOf<std::uint64_t>(extent.size);
        end = std::max(end, extent.offset + extent.size);
    }
    return table + option(Option::Done, bytesOf<std::uint64_t>(0)) + sectionHeader(Option::Buffer, end - tableEnd_);
}

std::string FileHead::before(const std::vector<std::uint64_t>& sizes) const
{
    std::vector<tracedat::CpuExtent> extents;
    std::uint64_t offset = size_;
    for (std::size_t index = 0; index < cpus_.size(); ++index) {
        extents.push_back({cpus_[index], offset, sizes.at(index)});
        offset += sizes[index];
    }
    std::string head = start_ + table(extents);
    head.resize(size_);
    return head;
}

}  // namespace tracelane::record
