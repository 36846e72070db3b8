#pragma once

#include "core/base/bytes.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tracelane {

// Addresses to function names.
class SymbolMap {
public:
    struct Symbol {
        std::uint64_t address = 0;
        std::uint64_t size = 0;  // 0: up to the next symbol.
        std::string name;
        std::string module;
    };

    SymbolMap() = default;
    explicit SymbolMap(std::vector<Symbol> symbols);  // In any order.

    // From the lines of /proc/kallsyms. Lines that are not symbols, and zero addresses, are left out.
    [[nodiscard]] static SymbolMap fromKallsyms(Bytes text);

    [[nodiscard]] const Symbol* find(std::uint64_t address) const;  // Its size is filled in.
    [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
    [[nodiscard]] bool empty() const { return symbols_.empty(); }

private:
    std::vector<Symbol> symbols_;
};

// What a recording knows about the kernel's addresses.
struct KernelSymbols {
    SymbolMap functions;
    std::map<std::uint64_t, std::string> strings;  // From printk_formats, unescaped.
};

[[nodiscard]] std::map<std::uint64_t, std::string> parsePrintkFormats(Bytes text);

}  // namespace tracelane
