#include "app/cli/hints.h"

#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane::cli {
namespace {

void addOnce(std::vector<std::string>& names, const std::string& name)
{
    if (std::ranges::count(names, name) == 0)
        names.push_back(name);
}

// "a, b, c, d and 3 more"
std::string shortList(std::span<const std::string> names)
{
    constexpr std::size_t mostNamed = 5;
    if (names.size() <= mostNamed)
        return fmt::format("{}", fmt::join(names, ", "));
    return fmt::format("{} and {} more", fmt::join(names.first(mostNamed - 1), ", "), names.size() - mostNamed + 1);
}

}  // namespace

void Hints::add(const Document& document, const Column& column)
{
    if (column.hint.empty())
        return;
    auto reason = std::ranges::find_if(reasons_, [&](const Reason& known) {
        return known.hint == column.hint && known.isEstimate == column.isEstimate;
    });
    if (reason == reasons_.end())
        reason = reasons_.insert(reason, {column.hint, column.isEstimate});
    addOnce(reason->columns, column.name);
    addOnce(reason->files, document.trace().info().fileName);
}

void Hints::add(const Document& document, std::string_view table, std::span<const std::string> names, const Job& job)
{
    const TableSpec* spec = Document::findSpec(table);
    const TablePtr source = document.table(spec && spec->summarise ? spec->source : table, job);
    for (const std::string& name : names) {
        const Column* column = source->declaredColumn(name);
        if (!column)
            column = document.table(table, job)->declaredColumn(name);
        if (column)
            add(document, *column);
    }
}

void Hints::print(Console& console, std::size_t recordingCount) const
{
    for (const Reason& reason : reasons_) {
        const std::string where = reason.files.size() < recordingCount ? " in " + shortList(reason.files) : "";
        console.error(printable(fmt::format("note: {}{}: {}. {}", reason.isEstimate ? "Estimated" : "Not fully known",
                                            where, shortList(reason.columns), reason.hint)));
    }
}

}  // namespace tracelane::cli
