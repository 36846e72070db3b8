#include "core/readers/perf/symbol_files.h"

#include <protozero/pbf_reader.hpp>

namespace tracelane::perf {
namespace {

void readPlainSymbolFile(ByteReader reader, SymbolFiles& files)
{
    SymbolFile& file = files[std::string(reader.nulTerminated())];
    file.kind = static_cast<SymbolFile::Kind>(reader.u32());
    file.lowestAddress = reader.u64();
    std::vector<SymbolMap::Symbol> symbols;
    for (std::uint32_t left = reader.u32(); left > 0; --left)
        symbols.push_back({reader.u64(), reader.u32(), std::string(reader.nulTerminated()), {}});
    file.symbols = SymbolMap(std::move(symbols));
    if ((file.kind == SymbolFile::Kind::Elf || file.kind == SymbolFile::Kind::Module) && reader.remaining() >= 8)
        file.offsetOfLowestAddress = reader.u64();
}

constexpr std::uint32_t numberTag(std::uint32_t field)
{
    return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t bytesTag(std::uint32_t field)
{
    return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

SymbolMap::Symbol readProtobufSymbol(protozero::pbf_reader message)
{
    SymbolMap::Symbol symbol;
    while (message.next()) {
        if (message.tag_and_type() == numberTag(1))
            symbol.address = message.get_uint64();
        else if (message.tag_and_type() == numberTag(2))
            symbol.size = message.get_uint32();
        else if (message.tag_and_type() == bytesTag(3))
            symbol.name = message.get_string();
        else
            message.skip();
    }
    return symbol;
}

void readProtobufSymbolFile(Bytes bytes, SymbolFiles& files)
{
    SymbolFile file{.kind = SymbolFile::Kind::Kernel};
    std::string path;
    std::vector<SymbolMap::Symbol> symbols;
    for (protozero::pbf_reader message(bytes.data(), bytes.size()); message.next();) {
        switch (message.tag_and_type()) {
        case bytesTag(1):
            path = message.get_string();
            break;
        case numberTag(2):
            file.kind = static_cast<SymbolFile::Kind>(message.get_uint32());
            break;
        case numberTag(3):
            file.lowestAddress = message.get_uint64();
            break;
        case bytesTag(4):
            symbols.push_back(readProtobufSymbol(message.get_message()));
            break;
        case bytesTag(6):
        case bytesTag(7): {
            protozero::pbf_reader offset = message.get_message();
            file.offsetOfLowestAddress = offset.next(1, protozero::pbf_wire_type::varint) ? offset.get_uint64() : 0;
            break;
        }
        default:
            message.skip();
        }
    }
    file.symbols = SymbolMap(std::move(symbols));
    files[path] = std::move(file);
}

}  // namespace

SymbolFiles readSymbolFiles(const Container& container)
{
    SymbolFiles files;
    for (ByteReader reader(container.feature(feature_id::files), container.order); !reader.atEnd();)
        readPlainSymbolFile(ByteReader(reader.sized32(), container.order), files);
    try {
        for (ByteReader reader(container.feature(feature_id::files2), container.order); !reader.atEnd();)
            readProtobufSymbolFile(reader.sized32(), files);
    } catch (const protozero::exception& error) {
        throw Malformed(error.what());
    }
    return files;
}

}  // namespace tracelane::perf
