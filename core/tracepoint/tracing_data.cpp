#include "core/tracepoint/tracing_data.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"
#include "core/tracepoint/field_parser.h"

namespace tracelane {

namespace {

void readSystemFormats(TracingData& data, std::string_view system, ByteReader& reader)
{
    constexpr std::size_t longestSystemName = 255;  // It is a folder's name, and every format keeps a copy.
    if (system.size() > longestSystemName)
        throw Malformed("the name of a tracepoint system is longer than any kernel allows");
    for (std::uint32_t left = reader.u32(); left > 0; --left) {
        const Bytes text = reader.sized64();
        if (data.formats.size() + data.unreadableFormats >= limits::eventTypes)
            throw Malformed("there are more tracepoint formats than any kernel has");
        try {
            data.formats.push_back(parseEventFormat(system, text, data.abi));
        } catch (const Malformed&) {
            ++data.unreadableFormats;
        }
    }
}

}  // namespace

void TracingData::readHeaders(ByteReader& reader)
{
    for (int block = 0; block < 2; ++block) {
        const Bytes name = reader.nulTerminated();
        const Bytes text = upToNul(reader.sized64());
        if (name == "header_page")
            pageHeader = parseFields(text.substr(0, limits::formatBytes), abi);
    }
    // The file's own long size is the recorder's, which can be a 32-bit program on a 64-bit kernel.
    for (const Field& field : pageHeader) {
        if (field.name == "commit" && (field.size == 4 || field.size == 8))
            abi.longSize = static_cast<std::uint8_t>(field.size);
    }
}

void TracingData::readFtraceFormats(ByteReader& reader)
{
    readSystemFormats(*this, "ftrace", reader);
}

void TracingData::readEventFormats(ByteReader& reader)
{
    for (std::uint32_t left = reader.u32(); left > 0; --left)
        readSystemFormats(*this, reader.nulTerminated(), reader);
}

void TracingData::readKallsyms(ByteReader& reader)
{
    symbols.functions = SymbolMap::fromKallsyms(reader.sized32());
}

void TracingData::readPrintkFormats(ByteReader& reader)
{
    symbols.strings = parsePrintkFormats(reader.sized32());
}

void TracingData::readSavedNames(ByteReader& reader)
{
    Bytes text = upToNul(reader.sized64());
    while (!text.empty()) {
        std::string_view line = scan::takeLine(text);
        const auto tid = scan::takeNumber<std::int32_t>(line);
        if (tid && scan::takePrefix(line, " ") && !line.empty() && line != "<...>")
            savedNames[*tid] = line;
    }
}

TracingData parseTracingData(Bytes bytes)
{
    constexpr Bytes magic = "\x17\x08\x44tracing";
    ByteReader reader(bytes);
    if (reader.take(magic.size()) != magic)
        throw Malformed("the tracepoint formats do not start with their magic number");
    const Bytes version = reader.nulTerminated();

    TracingData data;
    data.abi.order = reader.u8() != 0 ? ByteOrder::Big : ByteOrder::Little;
    data.abi.longSize = reader.u8() == 4 ? 4 : 8;
    reader.setOrder(data.abi.order);
    data.pageSize = reader.u32();
    data.readHeaders(reader);
    data.readFtraceFormats(reader);
    data.readEventFormats(reader);

    // Recorders stop after any of these blocks, and pad the whole to a multiple of 8 bytes.
    if (reader.remaining() >= sizeof(std::uint32_t))
        data.readKallsyms(reader);
    if (reader.remaining() >= sizeof(std::uint32_t))
        data.readPrintkFormats(reader);
    if (version != "0.5" && reader.remaining() >= sizeof(std::uint64_t))
        data.readSavedNames(reader);
    return data;
}

}  // namespace tracelane
