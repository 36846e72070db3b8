#include "core/document/compare.h"

#include "app/cli/destination.h"
#include "app/cli/fail_if.h"
#include "app/cli/hints.h"
#include "app/cli/options.h"
#include "core/query/time_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane::cli {
namespace {

UsageError notComparable(const std::string& table, const Document& document, const Job& job)
{
    std::vector<std::string> names;
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed && isComparable(*document.table(spec.name, job)))
            names.push_back(spec.name);
    }
    return UsageError{fmt::format("The rows of {} cannot be matched between two runs.\nCompare a summary instead: {}.",
                                  table, fmt::join(names, ", "))};
}

class CompareCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"compare",
                "Compare two runs, and say what got better or worse",
                {"compare ufs-summary old.data new.data",
                 "compare ufs-summary old.data new.data --fail-if 'latency_p99_ns_verdict == worse'",
                 "compare fsync-summary perf.data perf.data --time-before ,40 --time-after 40,"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        using enum ExportFormat;
        const auto takeTime = [this](std::size_t side) {
            return [this, side](const std::string& text) { times_.at(side) = parseTimeRange(text); };
        };
        Parameters all{required({.names = "TABLE",
                                 .help = "The summary table to compare, such as ufs-summary",
                                 .take = [this](const std::string& word) { table_ = word; }}),
                       required(pathParameter("BEFORE", "", "The first recording", files_[0])),
                       required(pathParameter("AFTER", "", "The second recording. It may be the same file", files_[1])),
                       failIf_.parameter(),
                       formatParameter({Text, Csv, Jsonl}, options_.format),
                       outputParameter(target_)};
        addQuery(all, query_);
        all.push_back({.names = "--time-before",
                       .valueName = "FROM,TO",
                       .help = "Like --time, for BEFORE only",
                       .take = takeTime(0)});
        all.push_back({.names = "--time-after",
                       .valueName = "FROM,TO",
                       .help = "Like --time, for AFTER only",
                       .take = takeTime(1)});
        inputs_.addAnalysis(all);
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        const Job& job = console.job();
        const TableSpec* spec = knownTable(table_);
        const bool isOneFile = files_[0] == files_[1];
        Destination output(target_, inputs_.with({files_[0], isOneFile ? "" : files_[1]}), console);
        output.outlastReader(!failIf_.condition().empty());
        const DocumentPtr before = inputs_.open(files_[0], job);
        if (!spec || !isComparable(*before->table(table_, job)))
            throw notComparable(table_, *before, job);
        const DocumentPtr after = isOneFile ? before : inputs_.open(files_[1], job);

        const Rows rowsBefore = rowsOf(*before, times_[0], console);
        const Rows rowsAfter = rowsOf(*after, times_[1], console);
        const Comparison comparison(rowsBefore, rowsAfter, job);
        console.warn(before->trace().info().fileName, before->problems());
        if (!isOneFile)
            console.warn(after->trace().info().fileName, after->problems());
        if (comparison.rowCount() == 0)
            console.warn(fmt::format("Neither run has a row of {} to compare. {}", table_,
                                     before->table(table_, job)->rowCount == 0 ? spec->whyEmpty : ""));

        failIf_.judge(comparison, job);
        const Table shown = options_.format == ExportFormat::Text ? comparison.byMeasure() : comparison.wide();
        exportRows(shown, RowSet::all(shown.rowCount), options_, output, job);
        before->trace().checkUnchanged();
        after->trace().checkUnchanged();
        output.commit();

        Hints hints;
        const std::vector<std::string> filtered = namesIn(query_.filter);
        for (const auto& [document, rows] : {std::pair(before, rowsBefore), std::pair(after, rowsAfter)}) {
            hints.add(*document, table_, filtered, job);
            for (const Column& column : rows.table->columns) {
                const auto has = [&](const auto& some) {
                    return std::ranges::count(some, column.name, &Column::name) > 0;
                };
                if (!rows.rows.empty() && (has(comparison.measures()) || has(comparison.labels())))
                    hints.add(*document, column);
            }
        }
        hints.print(console, isOneFile ? 1 : 2);
        return failIf_.finish(console);
    }

private:
    [[nodiscard]] Rows rowsOf(const Document& document, std::optional<TimeRange> time, Console& console) const
    {
        return queryRows(document, table_, {query_.filter, time.value_or(query_.time)}, console);
    }

    std::string table_;
    std::array<std::filesystem::path, 2> files_;
    std::array<std::optional<TimeRange>, 2> times_;
    FailIf failIf_;
    std::filesystem::path target_;
    Inputs inputs_;
    Query query_;
    ExportOptions options_;
};

}  // namespace

CommandPtr makeCompareCommand()
{
    return std::make_unique<CompareCommand>();
}

}  // namespace tracelane::cli
