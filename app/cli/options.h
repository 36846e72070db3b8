#pragma once

#include "app/cli/command.h"
#include "core/document/source.h"
#include "core/export/table_export.h"

#include <optional>

// The options that several commands share.
namespace tracelane::cli {

// How recordings are read and analysed.
class Inputs {
public:
    void addReading(Parameters& parameters);   // --formats, --kallsyms and --jobs.
    void addAnalysis(Parameters& parameters);  // --rules, --burst-gap and --stall-min.

    // These recordings and every file that an option named: what the output must never replace.
    [[nodiscard]] std::vector<std::filesystem::path> with(std::vector<std::filesystem::path> recordings) const;

    // Reads the files that options named, unless it has already. Both throw Error.
    void prepare(const Job& job);
    [[nodiscard]] DocumentPtr open(const std::filesystem::path& recording, const Job& job);

    // For one look at a recording, or a pass over many: writing their indexes would cost more than it saves.
    void keepNoIndexes() { source_.cacheUse = CacheUse::Find; }

    [[nodiscard]] const AnalysisOptions& analysis() const { return source_.analysis; }

private:
    Source source_;  // Without a path.
    std::vector<std::filesystem::path> ruleFiles_;
    bool needsRules_ = false;
};

[[nodiscard]] unsigned parseCount(const std::string& text, unsigned most);  // Throws std::invalid_argument.

// --filter and --time.
void addQuery(Parameters& parameters, Query& query);

// The message, then the filter with the place marked.
[[nodiscard]] UsageError filterUsageError(std::string_view filterText, const FilterError& error);

// Document::query, which throws UsageError for a wrong filter and warns of a time range that misses the recording.
[[nodiscard]] Rows queryRows(const Document& document, std::string_view table, const Query& query, Console& console);
void warnIfOutside(const Trace& trace, TimeRange range, Console& console);

// The table of that name, which is null for "events". Throws UsageError, which suggests the nearest.
const TableSpec* knownTable(const std::string& name);

[[nodiscard]] Parameter recordingParameter(std::filesystem::path& path);
[[nodiscard]] Parameter recordingsParameter(std::vector<std::filesystem::path>& paths);
[[nodiscard]] Parameter outputParameter(std::filesystem::path& path);

// `take` gets the index of the value among the choices. The first is the default.
[[nodiscard]] Parameter choiceParameter(std::string names, std::vector<std::string> choices, const std::string& help,
                                        std::function<void(std::size_t)> take);

// --format. It sets the format to the first at once.
[[nodiscard]] Parameter formatParameter(std::vector<ExportFormat> formats, ExportFormat& format);

}  // namespace tracelane::cli
