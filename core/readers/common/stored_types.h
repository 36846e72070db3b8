#pragma once

#include "core/trace/cached.h"

// How the index cache stores what a trace holds besides its events.
namespace tracelane {

TRACELANE_STORED(Thread, pid, tid, name, processName, life, process, lifeStart, firstEvent, lastEvent)
TRACELANE_STORED(Loss, cpu, range, count)
TRACELANE_STORED(StorageLayout, devices, paths)
TRACELANE_STORED(TraceInfo, fileName, format, recorder, kernel, device, commandLine, clock, cpuCount, wallClockOffset,
                 details, hasRawPayloads, countsTicks, isPreview, layout)
TRACELANE_STORED(SymbolMap::Symbol, address, size, name, module)
TRACELANE_STORED(KernelSymbols, functions, strings)
TRACELANE_STORED(SymbolTable::Entry, number, name)
TRACELANE_STORED(SymbolTable, entries, isFlags, separator)
TRACELANE_STORED(Field, name, cType, offset, size, elementSize, kind, location, isSigned, isDevice, isNumeric, order,
                 presenceBit, symbols)
TRACELANE_STORED(Abi, order, longSize)
TRACELANE_STORED(EventType, name, format, textReference, switchedOn, id, count, flagsField)

template <typename Archive>
void serialize(Archive& archive, SymbolMap& map)
{
    if constexpr (Archive::is_loading::value) {
        std::vector<SymbolMap::Symbol> symbols;
        archive(symbols);
        map = SymbolMap(std::move(symbols));
    } else {
        archive(map.symbols());
    }
}

template <typename Archive>
void serialize(Archive& archive, EventFormat& format)
{
    auto& [system, name, id, fields, abi, source, printer] = format;
    bool hasPrinter = printer != nullptr;
    archive(system, name, id, fields, abi, source, hasPrinter);
    if (Archive::is_loading::value && hasPrinter)
        printer = parseEventFormat(system, source, abi).printer;
}

// Both call use(archive).
[[nodiscard]] std::string storedBytes(const auto& use)
{
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    use(archive);
    return std::move(stream).str();
}

void restoreFrom(Bytes bytes, const auto& use)
{
    std::istringstream stream{std::string(bytes)};
    cereal::BinaryInputArchive archive(stream);
    use(archive);
}

}  // namespace tracelane
