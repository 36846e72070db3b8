#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sql/sql_query.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::cli {
namespace {

// The message, then the line of the query with the place marked.
UsageError sqlUsageError(std::string_view query, const SqlError& error)
{
    if (error.length == 0)
        return UsageError{error.what()};
    const std::string_view before = query.substr(0, error.position);
    const std::size_t lineStart = before.rfind('\n') + 1;
    const std::string_view rest = query.substr(lineStart);
    const std::string message = fmt::format("Line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                                            characterCount(before.substr(lineStart)) + 1, error.what());
    return filterUsageError(rest.substr(0, rest.find_first_of("\r\n")),
                            FilterError(message, error.position - lineStart, error.length));
}

class SqlCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"sql",
                "Run a SQL query over the tables and events of one or more recordings",
                {"sql 'SELECT name, count(*), percentile(latency_ns, 99) AS p99_ns FROM ufs_commands GROUP BY name' "
                 "perf.data",
                 "sql 'SELECT * FROM tables' perf.data",
                 "sql \"SELECT * FROM columns WHERE table_name = 'ufshcd_command'\" perf.data",
                 "sql 'SELECT file, max(latency_ns) FROM ufs_commands GROUP BY file' a.data b.data --format csv"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        using enum ExportFormat;
        Parameters all{required({.names = "QUERY",
                                 .help = "One SELECT, in SQLite's dialect",
                                 .take = [this](const std::string& text) { text_ = text; }}),
                       recordingsParameter(files_), formatParameter({Text, Csv, Jsonl}, options_.format),
                       outputParameter(target_)};
        inputs_.addAnalysis(all);
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        Destination output(target_, inputs_.with(files_), console);
        if (files_.size() > 1)
            inputs_.keepNoIndexes();
        inputs_.prepare(console.job());
        Recordings recordings = recordingsOfFiles(console);
        try {
            write(recordings, output, console);
        } catch (const SqlError& wrong) {
            if (failures_ < files_.size()) {
                recordings.leaveLatest();  // Its problems may say why a table or a field is missing.
                throw sqlUsageError(text_, wrong);
            }
        }
        if (failures_ == 0)
            return ExitStatus::Done;
        console.error(fmt::format("{} of {} recordings could not be read.", failures_, files_.size()));
        return ExitStatus::InputOrOutputFailed;
    }

private:
    [[nodiscard]] Recordings recordingsOfFiles(Console& console)
    {
        std::vector<Recordings::File> files;
        for (const std::filesystem::path& file : files_) {
            std::error_code missing;
            files.push_back({pathText(file), file != "-" && !std::filesystem::is_other(file, missing)});
        }
        const auto open = [this, &console](std::size_t index) -> DocumentPtr {
            try {
                return inputs_.open(files_[index], console.job());
            } catch (const Error& failure) {
                if (files_.size() == 1)
                    throw;
                console.error(failure.what());
                ++failures_;
                return nullptr;
            }
        };
        const auto warn = [this, &console](std::size_t index, const Document& document) {
            Problems fresh = document.problems();
            std::erase_if(fresh,
                          [&](const Problem& problem) { return !warned_.emplace(index, problem.message).second; });
            console.warn(document.trace().info().fileName, fresh);
        };
        return {std::move(files), open, warn};
    }

    void write(Recordings& recordings, Output& output, Console& console)
    {
        constexpr std::size_t bytesAtATime = std::size_t{4} << 20;
        static_cast<void>(recordings.at(0));  // Even a query that names no table tells of a file that is wrong.
        SqlQuery query(text_, recordings, console.job());
        std::vector<std::size_t> widths;
        options_.columnWidths = &widths;
        do {
            const Table rows = query.fetch(bytesAtATime);
            exportRows(rows, RowSet::all(rows.rowCount), options_, output, {console.job().stop});
            options_.header = false;
        } while (!query.isDone());
        recordings.leaveLatest();
        output.commit();
        for (const std::string& note : query.notes())
            console.warn(note);
    }

    std::string text_;
    std::vector<std::filesystem::path> files_;
    std::filesystem::path target_;
    Inputs inputs_;
    ExportOptions options_;
    std::size_t failures_ = 0;
    std::set<std::pair<std::size_t, std::string>> warned_;
};

}  // namespace

CommandPtr makeSqlCommand()
{
    return std::make_unique<SqlCommand>();
}

}  // namespace tracelane::cli
