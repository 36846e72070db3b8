#pragma once

#include "ui/models/row_list.h"
#include "ui/session/session.h"

namespace tracelane::ui {

// What a panel shows of one table, taken from the session on the UI thread so that a job can work it out.
class RowRequest {
public:
    enum class Filtered { No, Yes };

    // An empty selection stands for every row. The session has a presentation, which has this table.
    RowRequest(const Session& session, std::string tableName, Selection selection, Filtered filtered = Filtered::Yes);

    // A summary is made again from the rows of its source that are selected and match.
    [[nodiscard]] RowList resolve(const Job& job) const;

    [[nodiscard]] const TablePtr& wholeTable() const { return table_; }
    [[nodiscard]] PickedTime pickedTime() const { return selectedTime(selection_); }
    [[nodiscard]] bool isSummary() const { return spec_ && spec_->summarise; }
    [[nodiscard]] bool followsSelection() const;
    [[nodiscard]] bool followsFilter() const { return matches_.has_value() || !filter_.empty(); }

private:
    [[nodiscard]] RowSet narrowed(const Table& table, const Job& job) const;

    PresentationPtr presentation_;
    std::string name_;
    const TableSpec* spec_;
    TablePtr table_;
    Selection selection_;
    std::optional<RowSet> matches_;  // Of the table, or of a summary's source.
    Filter filter_;                  // Only for a summary that it fits.
};

// The tables of operations that have rows: commands, requests, fsyncs.
[[nodiscard]] std::vector<std::string> operationTables(const Presentation& presentation);

}  // namespace tracelane::ui
