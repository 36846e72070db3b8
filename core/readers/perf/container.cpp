#include "core/readers/perf/container.h"

#include <fmt/format.h>

namespace tracelane::perf {
namespace {

constexpr std::size_t fileHeaderSize = 104;
constexpr std::size_t pipeHeaderSize = 16;
constexpr std::size_t sectionSize = 16;

Bytes readSection(ByteReader& reader)
{
    const std::uint64_t offset = reader.u64();
    return reader.at(offset).take(reader.u64());
}

// The bitmap is an array of the recorder's longs. On big-endian, the right width shows the host name as present.
std::vector<std::uint64_t> featureIds(ByteReader bitmap)
{
    const bool wide = (ByteReader(bitmap).u64() >> feature_id::hostName & 1) != 0;
    const std::uint64_t width = wide ? 64 : 32;
    std::vector<std::uint64_t> ids;
    for (std::uint64_t base = 0; base < 256; base += width) {
        for (std::uint64_t word = wide ? bitmap.u64() : bitmap.u32(); word != 0; word &= word - 1)
            ids.push_back(base + static_cast<std::uint64_t>(std::countr_zero(word)));
    }
    return ids;
}

void readFeatures(Container& container, const ByteReader& file)
{
    std::uint64_t entry = container.records.end;
    for (const std::uint64_t id : featureIds(file.at(72))) {
        try {
            ByteReader table = file.at(entry);
            container.features[id] = readSection(table);
        } catch (const Malformed&) {
            container.ending = Container::Ending::Cut;
        }
        entry += sectionSize;
    }
}

void readFileHeader(Container& container, Bytes bytes)
{
    if (bytes.size() < fileHeaderSize)
        throw Malformed("it is cut short inside its header");
    const ByteReader file(bytes, container.order);
    ByteReader header = file.at(16);
    const std::uint64_t entrySize = header.u64();
    if (entrySize < Attr::smallestSize + sectionSize || entrySize > bytes.size())
        throw Malformed(fmt::format("its header gives events a description of {} bytes", entrySize));
    try {
        for (ByteReader table(readSection(header), container.order); table.remaining() >= entrySize;) {
            const Bytes attr = table.take(entrySize - sectionSize);
            const std::uint64_t idsOffset = table.u64();
            container.attrs.add(attr, file.at(idsOffset).take(table.u64()), container.order);
        }
    } catch (const Malformed& malformed) {
        throw Malformed(fmt::format("its list of events is cut short or damaged ({})", malformed.what()));
    }

    const std::uint64_t start = header.u64();
    const std::uint64_t size = header.u64();
    if (start < fileHeaderSize || start > bytes.size())
        throw Malformed("it ends before its first record");
    if (size == 0 || size > bytes.size() - start) {
        container.ending = size == 0 ? Container::Ending::Killed : Container::Ending::Cut;
        container.records = {start, bytes.size()};
        return;
    }
    container.records = {start, start + size};
    readFeatures(container, file);
}

// The size of the attr at this position, if its ids are said to lie at `idsOffset`.
std::optional<std::uint32_t> salvageableAttr(Bytes file, std::size_t position, std::uint64_t idsOffset)
{
    if (position + 8 > file.size())
        return std::nullopt;
    const auto size = loadUnchecked<std::uint32_t>(file.data() + position + 4);
    const bool fits = size >= Attr::smallestSize && size <= 1024 && position + size + sectionSize <= file.size() &&
                      loadUnchecked<std::uint64_t>(file.data() + position + size) == idsOffset;
    return fits ? std::optional(size) : std::nullopt;
}

// simpleperf writes its header last, so a killed one leaves zeros there, followed by ids, attrs and records.
std::optional<std::size_t> firstAttrOfKilledSimpleperf(Bytes file)
{
    if (file.size() < fileHeaderSize || file.substr(0, fileHeaderSize).find_first_not_of('\0') != Bytes::npos)
        return std::nullopt;
    for (std::size_t position = fileHeaderSize; position < std::min<std::size_t>(file.size(), 1 << 22); position += 8) {
        if (salvageableAttr(file, position, fileHeaderSize))
            return position;
    }
    return std::nullopt;
}

void salvage(Container& container, Bytes bytes, std::size_t firstAttr)
{
    ByteReader table = ByteReader(bytes).at(firstAttr);
    std::uint64_t idsOffset = fileHeaderSize;
    while (const auto size = salvageableAttr(bytes, table.position(), idsOffset)) {
        const Bytes attr = table.take(*size);
        const Bytes ids = readSection(table);
        container.attrs.add(attr, ids, ByteOrder::Little);
        idsOffset += ids.size();
    }
    container.hasSimpleperfRecords = true;
    container.ending = Container::Ending::Killed;
    container.records = {table.position(), bytes.size()};
}

}  // namespace

bool looksLikePerfData(Bytes file)
{
    return file.starts_with("PERFILE2") || file.starts_with("2ELIFREP") || firstAttrOfKilledSimpleperf(file);
}

Container readContainer(Bytes file)
{
    Container container;
    if (const auto firstAttr = firstAttrOfKilledSimpleperf(file)) {
        salvage(container, file, *firstAttr);
        return container;
    }
    container.order = file.starts_with("2ELIFREP") ? ByteOrder::Big : ByteOrder::Little;
    container.isPipe = file.size() >= pipeHeaderSize && ByteReader(file, container.order).at(8).u64() == pipeHeaderSize;
    if (container.isPipe)
        container.records = {pipeHeaderSize, file.size()};
    else
        readFileHeader(container, file);
    return container;
}

}  // namespace tracelane::perf
