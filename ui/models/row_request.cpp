#include "ui/models/row_request.h"

namespace tracelane::ui {

RowRequest::RowRequest(const Session& session, std::string tableName, Selection selection, Filtered filtered)
    : presentation_(session.presentation()), name_(std::move(tableName)), spec_(Document::findSpec(name_)),
      table_(presentation_->tables.at(name_)), selection_(std::move(selection))
{
    if (filtered == Filtered::No)
        return;
    if (!isSummary()) {
        matches_ = session.matches(*table_);
        return;
    }
    // The summary has been made, so its source is at hand.
    const TablePtr source = presentation_->document->table(spec_->source);
    if (session.filter().partition(*source).second.fits(*table_))
        filter_ = session.filter();
    else
        matches_ = session.matches(*source);
}

bool RowRequest::followsSelection() const
{
    return !selection_.empty() && (isSummary() || table_->span || selection_.table == table_);
}

RowSet RowRequest::narrowed(const Table& table, const Job& job) const
{
    const RowSet rows =
        followsSelection() ? selectedRows(*presentation_, selection_, table, job) : RowSet::all(table.rowCount);
    return matches_ ? rows & *matches_ : rows;
}

RowList RowRequest::resolve(const Job& job) const
{
    if (!isSummary())
        return {presentation_, table_, narrowed(*table_, job)};
    if (!followsSelection() && !followsFilter())
        return {presentation_, table_, RowSet::all(table_->rowCount)};
    const Document& document = *presentation_->document;
    Rows found = document.query(name_, {.filter = filter_}, job,
                                PickedRows{narrowed(*document.table(spec_->source, job), job), pickedTime()});
    return {presentation_, std::move(found.table), std::move(found.rows)};
}

std::vector<std::string> operationTables(const Presentation& presentation)
{
    std::vector<std::string> names;
    for (const TableSpec& spec : Document::tableSpecs()) {
        const auto found = presentation.tables.find(spec.name);
        if (found != presentation.tables.end() && found->second->operation && found->second->rowCount > 0)
            names.push_back(spec.name);
    }
    for (const auto& [name, table] : presentation.tables) {
        if (isMadeByUser(*table) && table->operation)
            names.push_back(name);
    }
    return names;
}

}  // namespace tracelane::ui
