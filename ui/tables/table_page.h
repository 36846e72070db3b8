#pragma once

#include "ui/tables/arrangement.h"

#include <QWidget>

class QLabel;
class QMenu;
class QScrollBar;
class QToolButton;

namespace tracelane::ui {

class FindBar;
class LatestJob;
class Placeholder;
class Refresher;
class RowView;
class SelectionScope;
class TableHeader;

// One table's tab: its rows in the selection that match the filter, in step with the timeline.
class TablePage : public QWidget {
    Q_OBJECT

public:
    TablePage(Session& session, std::string tableName, QWidget* parent = nullptr);

    [[nodiscard]] const std::string& tableName() const { return name_; }
    [[nodiscard]] RowView& view() const { return *view_; }
    [[nodiscard]] TableHeader& header() const { return *header_; }
    [[nodiscard]] FindBar& findBar() const { return *findBar_; }

    void copy();  // The picked rows; else, with the focus, the one under the cursor; else all that are listed.

signals:
    void cellMenuOpening(QMenu* menu, tracelane::Item item, const QString& column);
    void message(const QString& text);
    void copyRequested(const tracelane::ui::RowList& rows, const std::vector<tracelane::Column>& columns);

private:
    QWidget* makeBar();
    void follow();
    void refresh();
    void present(Arranged arranged, const RowRequest& request);
    void showRows(RowList list);
    void describe(const Arranged& arranged, const RowRequest& request);
    void showHints();
    void applyState();
    void forget();
    void keepUntilRefreshed();

    [[nodiscard]] bool hasPlaces() const;
    void showCurrent();
    void showView();
    void activate(Row row);
    void openCellMenu(Row row, int column, const QPoint& globalPosition);

    Session& session_;
    std::string name_;
    const TableSpec* spec_;
    QScrollBar* rowBar_;
    RowView* view_;
    TableHeader* header_;
    FindBar* findBar_;
    QLabel* caption_;
    QLabel* hint_;
    QToolButton* showAll_;
    Placeholder* body_ = nullptr;
    SelectionScope* scope_;
    LatestJob* job_;
    Refresher* refresher_;
    TableLayout layout_;
    std::optional<Column> groupKey_;
    bool isLeading_ = false;  // The timeline is following this table.
};

}  // namespace tracelane::ui
