#include "app/cli/fail_if.h"

#include "app/cli/console.h"
#include "app/cli/options.h"
#include "core/view/display.h"

#include <fmt/format.h>

namespace tracelane::cli {
namespace {

// "2 rows: READ_10; WRITE_10"
std::string describeRows(const RowSet& rows, const std::function<std::string(Row)>& titleOf)
{
    constexpr std::size_t mostNamed = 10;
    std::string titles;
    for (std::size_t at = 0; at < std::min(rows.size(), mostNamed); ++at) {
        if (const std::string title = titleOf(rows.at(at)); !title.empty())
            titles += (titles.empty() ? ": " : "; ") + title;
    }
    return counted(rows.size(), "row") + titles + (rows.size() > mostNamed && !titles.empty() ? " and more" : "");
}

std::string keysOfRow(const Table& table, Row row)
{
    std::string title;
    for (const Column& column : table.columns) {
        if (column.role == ColumnRole::Key || column.role == ColumnRole::DeviceKey)
            title += (title.empty() ? "" : ", ") + display(column.get(row), column.unit, column.symbols.get());
    }
    return title;
}

}  // namespace

Parameter FailIf::parameter()
{
    const auto take = [this](const std::string& text) {
        try {
            condition_ = Filter::parse(text);
        } catch (const FilterError& wrong) {
            throw filterUsageError(text, wrong);
        }
        // Most likely a variable that a script forgot to set, and a check that can never fail.
        if (condition_.empty())
            throw std::invalid_argument("the condition is empty");
    };
    return {.names = "--fail-if",
            .valueName = "EXPR",
            .help = "Exit with status 3 if a row matches this filter, or the data to test it is missing",
            .take = take};
}

void FailIf::judge(const Rows& rows, const std::string& file, const Job& job)
{
    note([&] { return applyGate(condition_, rows, job); }, file, [&](Row row) { return keysOfRow(*rows.table, row); });
}

void FailIf::judge(const Comparison& comparison, const Job& job)
{
    note([&] { return applyGate(condition_, comparison, job); }, "", [&](Row row) { return comparison.title(row); });
}

void FailIf::note(const std::function<GateResult()>& apply, const std::string& file,
                  const std::function<std::string(Row)>& titleOf)
{
    if (condition_.empty())
        return;
    const std::string start = file.empty() ? "--fail-if" : printable(file) + ": --fail-if";
    try {
        const GateResult result = apply();
        if (!result.matches.empty())
            failures_.push_back(fmt::format("{} matches {}.", start, describeRows(result.matches, titleOf)));
        else if (!result.passes())
            failures_.push_back(fmt::format("{} has nothing to judge, so it fails. {}", start, result.nothingToJudge));
        else if (!result.unjudged.empty())
            warnings_.push_back(fmt::format("{} could not judge {}.", start, describeRows(result.unjudged, titleOf)));
    } catch (const FilterError& wrong) {
        throw filterUsageError(condition_.text(), wrong);
    }
}

ExitStatus FailIf::finish(Console& console) const
{
    for (const std::string& warning : warnings_)
        console.warn(warning);
    for (const std::string& failure : failures_)
        console.error(failure);
    return failures_.empty() ? ExitStatus::Done : ExitStatus::ConditionMatched;
}

}  // namespace tracelane::cli
