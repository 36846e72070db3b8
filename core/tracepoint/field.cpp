#include "core/tracepoint/field.h"

#include "core/base/digits.h"

#include <algorithm>

namespace tracelane {

namespace {

// The kernel takes a flag with no bits to be always set.
void appendFlags(std::string& out, const SymbolTable& table, std::uint64_t value, bool withEmptyFlags)
{
    std::string_view before;
    for (const SymbolTable::Entry& flag : table.entries) {
        if (value == 0)
            return;
        if ((value & flag.value) != flag.value || (flag.value == 0 && !withEmptyFlags))
            continue;
        value &= ~flag.value;
        out += before;
        out += flag.name;
        before = table.separator;
    }
    if (value != 0)
        appendPrefixedHex(out += before, value);
}

}  // namespace

std::string SymbolTable::nameOf(std::uint64_t value) const
{
    if (!isFlags || value == 0) {
        const auto found = std::ranges::find(entries, value, &Entry::value);
        return found == entries.end() ? std::string() : found->name;
    }
    std::string names;
    const auto isSet = [value](const Entry& flag) { return flag.value != 0 && (value & flag.value) == flag.value; };
    if (std::ranges::any_of(entries, isSet))
        appendFlags(names, *this, value, false);
    return names;
}

std::optional<std::uint64_t> SymbolTable::valueOf(std::string_view name) const
{
    if (const auto found = std::ranges::find(entries, name, &Entry::name); found != entries.end())
        return found->value;
    if (!isFlags || separator.empty())
        return std::nullopt;
    std::uint64_t bits = 0;
    for (std::size_t start = 0; start <= name.size();) {
        const std::size_t end = std::min(name.find(separator, start), name.size());
        const auto flag = std::ranges::find(entries, name.substr(start, end - start), &Entry::name);
        if (flag == entries.end())
            return std::nullopt;
        bits |= flag->value;
        start = end + separator.size();
    }
    return bits;
}

void SymbolTable::append(std::string& out, std::uint64_t value) const
{
    if (!isFlags) {
        const auto found = std::ranges::find(entries, value, &Entry::value);
        if (found == entries.end() || found->name.empty())
            appendPrefixedHex(out, value);
        else
            out += found->name;
        return;
    }
    appendFlags(out, *this, value, true);
}

}  // namespace tracelane
