#include "app/cli/arrangement.h"
#include "app/cli/destination.h"
#include "app/cli/fail_if.h"
#include "app/cli/hints.h"
#include "app/cli/options.h"
#include "app/cli/table_stack.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::cli {
namespace {

// With a recording, each table's number of rows too.
Table tableOfTables(const Document* document, const Job& job)
{
    struct Entry {
        std::string name;
        std::string help;
        std::size_t rows = 0;
    };
    std::vector<Entry> entries;
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed)
            entries.push_back({spec.name, spec.help, document ? document->table(spec.name, job)->rowCount : 0});
    }
    RecordTable<Entry> list(std::move(entries));
    list.add("table", "Table", Unit::Text, &Entry::name);
    if (document)
        list.add("rows", "Rows", Unit::Count, &Entry::rows);
    list.add("description", "Description", Unit::Text, &Entry::help);
    return list.table;
}

class ReportCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"report",
                "Print a table, such as stalls, io-by-file, phases or ufs-summary",
                {"report ufs-summary perf.data", "report --list perf.data",
                 "report ufs-commands perf.data --filter 'name == WRITE_10 && latency_ns > 2ms'",
                 "report ufs-commands perf.data --sort latency_ns --descending --limit 10",
                 "report ufs-commands perf.data --group-by comm --measure latency_ns",
                 "report ufs-summary perf.data --fail-if 'name == READ_10 && latency_p99_ns > 20ms'",
                 "report ufs-summary *.data --format csv -o summary.csv"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        using enum ExportFormat;
        const auto takeWord = [this](const std::string& word) { words_.push_back(word); };
        Parameters all{{.names = "TABLE", .help = "Which table; see --list", .take = takeWord},
                       {.names = "FILE",
                        .help = "The recordings, or - for standard input",
                        .kind = Parameter::Kind::Many,
                        .take = takeWord},
                       flagParameter("--list", "Name the tables, and count their rows in FILE", lists_),
                       failIf_.parameter(),
                       formatParameter({Text, Csv, Jsonl}, options_.format),
                       outputParameter(target_)};
        addQuery(all, query_);
        arrangement_.addParameters(all);
        inputs_.addAnalysis(all);
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        if (!lists_ && !words_.empty())
            spec_ = knownTable(words_.front());
        if (lists_ ? words_.size() > 1 : words_.size() < 2)
            throw UsageError(
                "Give a table and recordings, as in `report ufs-summary perf.data`, or `report --list FILE`.");
        if (lists_ && !failIf_.condition().empty())
            throw UsageError("--fail-if needs a table, not --list.");
        std::transform(words_.begin() + (lists_ ? 0 : 1), words_.end(), std::back_inserter(files_), pathFromText);

        Destination output(target_, inputs_.with(files_), console);
        output.outlastReader(!failIf_.condition().empty());
        inputs_.prepare(console.job());
        if (files_.size() > 1)
            return reportSeveral(output, console);
        const DocumentPtr document = files_.empty() ? nullptr : inputs_.open(files_.front(), console.job());
        const Rows rows = lists_ ? listTables(document.get(), console) : rowsOf(*document, console);
        exportRows(*rows.table, rows.rows, options_, output, console.job());
        if (document)
            document->trace().checkUnchanged();
        output.commit();
        hints_.print(console);
        return failIf_.finish(console);
    }

private:
    [[nodiscard]] static Rows listTables(const Document* document, Console& console)
    {
        const auto table = std::make_shared<const Table>(tableOfTables(document, console.job()));
        if (document)
            console.warn(document->trace().info().fileName, document->problems());
        return {table, RowSet::all(table->rowCount)};
    }

    [[nodiscard]] Rows rowsOf(const Document& document, Console& console)
    {
        const std::string& file = document.trace().info().fileName;
        const Rows rows = queryRows(document, words_.front(), query_, console);
        console.warn(file, document.problems());
        if (rows.rows.empty() && spec_ && !spec_->whyEmpty.empty() && options_.format == ExportFormat::Text &&
            document.table(spec_->name, console.job())->rowCount == 0)
            console.error(fmt::format("{}: {} has no rows. {}", printable(file), spec_->name, spec_->whyEmpty));
        const Rows groups = arrangement_.grouped(rows, query_.unknownNames, console.job());
        failIf_.judge(groups, files_.size() > 1 ? file : "", console.job());
        Rows printed = arrangement_.apply(groups, query_.unknownNames, console.job());
        noteHints(document, printed, console.job());
        return printed;
    }

    void noteHints(const Document& document, const Rows& printed, const Job& job)
    {
        if (!printed.rows.empty()) {
            for (const Column& column : printed.table->columns)
                hints_.add(document, column);
        }
        for (const std::vector<std::string>& names :
             {namesIn(query_.filter), namesIn(failIf_.condition()), arrangement_.groupingAndSortColumns()})
            hints_.add(document, words_.front(), names, job);
    }

    [[nodiscard]] std::optional<std::string> whyFilterCannotMatch(const Document& document, const Job& job) const
    {
        try {
            if (!query_.filter.empty())
                static_cast<void>(document.query(words_.front(), {query_.filter}, job, PickedRows()));
            return std::nullopt;
        } catch (const FilterError& wrong) {
            return filterUsageError(query_.filter.text(), wrong).what();
        }
    }

    // A recording is let go before the next is opened, and one that cannot be read does not stop the rest.
    [[nodiscard]] ExitStatus reportSeveral(Output& output, Console& console)
    {
        query_.unknownNames = UnknownNames::MatchNothing;
        TableStack stack(options_, output);
        std::size_t failures = 0;
        std::optional<std::string> filterMistake = "";  // Stays only if the filter suits none of the recordings.
        inputs_.keepNoIndexes();
        for (const std::filesystem::path& file : files_) {
            DocumentPtr document;
            Rows rows;
            try {
                document = inputs_.open(file, console.job());
                rows = rowsOf(*document, console);
                if (filterMistake)
                    filterMistake = whyFilterCannotMatch(*document, console.job());
                document->trace().checkUnchanged();
            } catch (const Error& failure) {
                console.error(failure.what());
                ++failures;
                continue;
            }
            stack.add(pathText(file), rows, console.job());
            document->trace().checkUnchanged();
        }
        if (failures < files_.size()) {
            stack.finish(console.job());
            output.commit();
            if (filterMistake)
                console.warn(*filterMistake);
        }
        hints_.print(console, files_.size() - failures);
        const ExitStatus judged = failIf_.finish(console);
        if (failures == 0)
            return judged;
        console.error(fmt::format("{} of {} recordings could not be read.", failures, files_.size()));
        return ExitStatus::InputOrOutputFailed;
    }

    std::vector<std::string> words_;  // The table, unless this is a list, then the files.
    std::vector<std::filesystem::path> files_;
    const TableSpec* spec_ = nullptr;
    std::filesystem::path target_;
    bool lists_ = false;
    Inputs inputs_;
    Query query_;
    Arrangement arrangement_;
    FailIf failIf_;
    Hints hints_;
    ExportOptions options_;
};

}  // namespace

CommandPtr makeReportCommand()
{
    return std::make_unique<ReportCommand>();
}

}  // namespace tracelane::cli
