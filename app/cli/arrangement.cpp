#include "app/cli/arrangement.h"

#include "app/cli/options.h"
#include "core/base/text.h"
#include "core/query/arrange.h"
#include "core/query/filter_names.h"

#include <fmt/format.h>
#include <sstream>

namespace tracelane::cli {
namespace {

Column namedColumn(const Table& table, const std::string& name, UnknownNames unknown)
{
    if (std::optional<Column> column = table.findColumn(name))
        return std::move(*column);
    if (!table.rowTypes.empty() && unknown == UnknownNames::MatchNothing)
        return {.name = name};
    throw UsageError(unknownNameMessage(table, name));
}

}  // namespace

void Arrangement::addParameters(Parameters& parameters)
{
    parameters.push_back({"--group-by", "COLUMN", "Count the rows for each value of this column"});
    parameters.back().take = [this](const std::string& name) { groupBy_ = name; };
    parameters.push_back({"--measure", "COLUMN", "Add each group's sum, mean and percentiles", Parameter::Kind::Many});
    parameters.back().take = [this](const std::string& name) { measures_.push_back(name); };
    parameters.push_back({"--sort", "COLUMN", "Order each recording's rows by this column"});
    parameters.back().take = [this](const std::string& name) { sortBy_ = name; };
    parameters.push_back(flagParameter("--descending", "Sort the largest first", descending_));
    parameters.push_back({"--limit", "N", "Keep the first N rows of each recording"});
    parameters.back().take = [this](const std::string& text) { limit_ = parseCount(text, UINT32_MAX); };
    parameters.push_back({"--columns", "A,B,...", "Print just these columns"});
    parameters.back().take = [this](const std::string& text) {
        std::istringstream names(text);
        for (std::string name; std::getline(names >> std::ws, name, ',');)
            columns_.push_back(name);
    };
}

std::vector<std::string> Arrangement::groupingAndSortColumns() const
{
    std::vector<std::string> names = measures_;
    for (const std::optional<std::string>& name : {groupBy_, sortBy_}) {
        if (name)
            names.push_back(*name);
    }
    return names;
}

Rows Arrangement::apply(const Rows& source, UnknownNames unknown, const Job& job) const
{
    if (descending_ && !sortBy_)
        throw UsageError("--descending needs --sort.");

    const std::size_t count = std::min(limit_, source.rows.size());
    std::shared_ptr<const BigVector<Row>> order;
    if (sortBy_) {
        const Column key = namedColumn(*source.table, *sortBy_, unknown);
        order = std::make_shared<const BigVector<Row>>(sortRows(key, source.rows, descending_, job));
    }

    Table plain{.name = source.table->name};
    for (const std::string& name : columns_)
        plain.columns.push_back(namedColumn(*source.table, name, unknown));
    if (columns_.empty())
        plain.columns = source.table->columns;

    for (Column& column : plain.columns)
        column.get = order ? column.get.ofRows(order) : column.get;
    const RowSet kept = order || count == 0 ? RowSet::all(count)
                                            : source.rows & RowSet::all(std::size_t{source.rows.at(count - 1)} + 1);
    // It keeps the table alive that its columns read from.
    const auto both = std::make_shared<const std::pair<Table, TablePtr>>(std::move(plain), source.table);
    return {TablePtr(both, &both->first), kept};
}

Rows Arrangement::grouped(const Rows& rows, UnknownNames unknown, const Job& job) const
{
    if (!measures_.empty() && !groupBy_)
        throw UsageError("--measure needs --group-by.");
    if (!groupBy_)
        return rows;

    std::vector<Column> measures;
    for (const std::string& name : measures_) {
        if (measures.emplace_back(namedColumn(*rows.table, name, unknown)).unit == Unit::Text)
            throw UsageError(fmt::format("--measure: {} holds text, which has no sum.", printable(name)));
    }
    const Column key = namedColumn(*rows.table, *groupBy_, unknown);
    const auto both = std::make_shared<const std::pair<Table, TablePtr>>(
        groupRows(*rows.table, rows.rows, key, measures, job), rows.table);
    return {TablePtr(both, &both->first), RowSet::all(both->first.rowCount)};
}

}  // namespace tracelane::cli
