#pragma once

#include "app/cli/command.h"
#include "core/document/document.h"

#include <optional>

namespace tracelane::cli {

// --group-by, --measure, --sort, --descending, --limit and --columns, which apply in that order.
class Arrangement {
public:
    void addParameters(Parameters& parameters);

    // The rows after --group-by, and then a plain table of just those rows and columns that are to be printed.
    // Both throw UsageError for a column that the table lacks, except that with
    // MatchNothing a field that this recording lacks is unknown in every row.
    [[nodiscard]] Rows grouped(const Rows& rows, UnknownNames unknown, const Job& job) const;
    [[nodiscard]] Rows apply(const Rows& rows, UnknownNames unknown, const Job& job) const;

    [[nodiscard]] std::vector<std::string> groupingAndSortColumns() const;

private:
    std::optional<std::string> groupBy_;
    std::vector<std::string> measures_;
    std::optional<std::string> sortBy_;
    bool descending_ = false;
    std::size_t limit_ = SIZE_MAX;
    std::vector<std::string> columns_;
};

}  // namespace tracelane::cli
