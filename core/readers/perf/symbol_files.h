#pragma once

#include "core/readers/perf/container.h"
#include "core/tracepoint/kernel_symbols.h"

namespace tracelane::perf {

// The symbols of one binary that simpleperf's samples hit.
struct SymbolFile {
    enum class Kind : std::uint32_t { Kernel = 0, Module = 1, Elf = 2, Dex = 3 };

    Kind kind = Kind::Elf;
    std::uint64_t lowestAddress = 0;
    std::optional<std::uint64_t> offsetOfLowestAddress;  // In the file; for a module, in memory.
    SymbolMap symbols;
};

using SymbolFiles = std::map<std::string, SymbolFile, std::less<>>;  // By path.

// Throws Malformed.
[[nodiscard]] SymbolFiles readSymbolFiles(const Container& container);

}  // namespace tracelane::perf
