#pragma once

#include "ui/tables/row_view.h"

class QMenu;

namespace tracelane::ui {

// What a user does to one table's columns: sort, move, choose, group. Each is a change of its TableLayout.
class TableHeader : public QObject {
public:
    TableHeader(Session& session, std::string tableName, RowView& view);

    [[nodiscard]] TableLayout layout() const;
    void changeLayout(const std::function<void(TableLayout&)>& change);

    void showSortOrder();
    void fillColumnMenu(QMenu& menu);
    void fillSortMenu(QMenu& menu);
    void fillGroupMenu(QMenu& menu);

private:
    [[nodiscard]] TablePtr table() const;
    void fillWithColumns(QMenu& menu, const std::function<bool(const std::string&)>& isChecked,
                         const std::function<void(const std::string&, bool)>& choose);
    void groupBy(const std::string& column);
    void move(int from, int to);
    void openMenu(const QPoint& point);

    Session& session_;
    std::string name_;
    RowView& view_;
};

}  // namespace tracelane::ui
