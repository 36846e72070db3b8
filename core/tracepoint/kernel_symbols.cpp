#include "core/tracepoint/kernel_symbols.h"

#include "core/base/text_scan.h"

#include <algorithm>

namespace tracelane {

namespace {

// The last symbol of the kernel or of a module has no neighbour to end it, so it is given up to two pages.
std::uint64_t sizeUpTo(const SymbolMap::Symbol& symbol, const SymbolMap::Symbol* next)
{
    constexpr std::uint64_t pageSize = 4096;
    const std::uint64_t guess = 2 * pageSize - symbol.address % pageSize;
    if (!next)
        return guess;
    const std::uint64_t gap = next->address - symbol.address;
    return next->module == symbol.module ? gap : std::min(gap, guess);
}

}  // namespace

SymbolMap::SymbolMap(std::vector<Symbol> symbols) : symbols_(std::move(symbols))
{
    // Of several names for one address, the kernel prints the first.
    std::ranges::stable_sort(symbols_, {}, &Symbol::address);
    const auto aliases = std::ranges::unique(symbols_, {}, &Symbol::address);
    symbols_.erase(aliases.begin(), aliases.end());
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
        Symbol& symbol = symbols_[index];
        if (symbol.size == 0)
            symbol.size = sizeUpTo(symbol, index + 1 < symbols_.size() ? &symbols_[index + 1] : nullptr);
    }
}

SymbolMap SymbolMap::fromKallsyms(Bytes text)
{
    scan::takePrefix(text, "\xef\xbb\xbf");
    std::vector<Symbol> symbols;
    while (!text.empty()) {
        std::string_view line = scan::takeLine(text);
        std::string_view addressText = scan::takeToken(line);
        const std::uint64_t address = scan::takeNumber<std::uint64_t>(addressText, 16).value_or(0);
        const std::string_view type = scan::takeToken(line);
        const std::string_view name = scan::takeToken(line);
        std::string_view module = scan::takeToken(line);
        // Absolute symbols are not addresses, and ARM's "$x" and "$d" only mark code and data.
        if (address == 0 || !addressText.empty() || type.size() != 1 || type == "A" || type == "a" || name.empty() ||
            name.starts_with('$'))
            continue;
        if (scan::takePrefix(module, "[") && module.ends_with(']'))
            module.remove_suffix(1);
        symbols.push_back({.address = address, .name = std::string(name), .module = std::string(module)});
    }
    return SymbolMap(std::move(symbols));
}

const SymbolMap::Symbol* SymbolMap::find(std::uint64_t address) const
{
    const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
    if (after == symbols_.begin())
        return nullptr;
    const Symbol& symbol = *std::prev(after);
    return address - symbol.address < symbol.size ? &symbol : nullptr;
}

std::map<std::uint64_t, std::string> parsePrintkFormats(Bytes text)
{
    std::map<std::uint64_t, std::string> strings;
    while (!text.empty()) {
        std::string_view line = scan::trimmed(scan::takeLine(text));
        scan::takePrefix(line, "0x");
        const auto address = scan::takeNumber<std::uint64_t>(line, 16);
        if (!address || !scan::takePrefix(line, " : \"") || !line.ends_with('"'))
            continue;
        line.remove_suffix(1);
        strings[*address] = scan::unescaped(line);
    }
    return strings;
}

}  // namespace tracelane
