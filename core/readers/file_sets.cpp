#include "core/readers/file_sets.h"

#include "core/readers/common/line_parsing.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace tracelane {
namespace {

struct NumberedFile {
    Bytes stem;
    std::uint32_t number = 0;

    auto operator<=>(const NumberedFile&) const = default;
};

// "sda.blktrace.3", also with a compressor's ending.
std::optional<NumberedFile> asBlktraceFile(Bytes name)
{
    constexpr Bytes infix = ".blktrace.";
    const std::size_t at = name.rfind(infix);
    Bytes rest = at == Bytes::npos ? Bytes() : name.substr(at + infix.size());
    const auto cpu = scan::takeNumber<std::uint32_t>(rest);
    const bool isPacked = rest == ".gz" || rest == ".zst" || rest == ".xz" || rest == ".bz2" || rest == ".lz4";
    if (!cpu || !(rest.empty() || isPacked))
        return std::nullopt;
    return NumberedFile{name.substr(0, at + infix.size()), *cpu};
}

// "data.3", one ring buffer's.
std::optional<NumberedFile> asPerfPart(Bytes name)
{
    const auto number = scan::takePrefix(name, "data.") ? scan::toNumber<std::uint32_t>(name) : std::nullopt;
    return number ? std::optional(NumberedFile{"data.", *number}) : std::nullopt;
}

}  // namespace

bool mayLeadFileSet(std::string_view name)
{
    return name == "data" || asBlktraceFile(name);
}

std::vector<std::string> fileSetOf(std::span<const std::string> names, std::string_view picked)
{
    const std::optional<NumberedFile> device = asBlktraceFile(picked);
    const bool isPerf = picked == "data" || (picked.empty() && std::ranges::count(names, "data") > 0);
    if (!isPerf && !device && !picked.empty())
        return {std::string(picked)};

    std::map<NumberedFile, Bytes> inOrder;  // A packed copy beside its original counts once.
    for (const std::string& name : names) {
        const std::optional<NumberedFile> file = isPerf ? asPerfPart(name) : asBlktraceFile(name);
        if (file && (!device || file->stem == device->stem))
            inOrder.emplace(*file, name);
    }
    std::vector<std::string> set(isPerf ? 1 : 0, "data");
    for (const auto& [file, name] : inOrder)
        set.emplace_back(name);
    return set;
}

std::string missingFromFileSet(std::span<const std::string> set)
{
    NumberedFile expected;
    for (const std::string& name : set) {
        const std::optional<NumberedFile> file = asBlktraceFile(name);
        if (!file)
            break;
        if (file->stem != expected.stem)
            expected = {file->stem, 0};
        if (file->number != expected.number++)
            return fmt::format("{}{}", expected.stem, expected.number - 1);
    }
    return "";
}

}  // namespace tracelane
