#pragma once

#include "ui/tables/table_page.h"

#include <QTabWidget>

namespace tracelane::ui {

// A few tabs for what is asked most. Every other table is in the corner's menu, and has a tab while it is in front.
class TableTabs : public QTabWidget {
    Q_OBJECT

public:
    TableTabs(Session& session, QWidget* summary, QWidget* parent = nullptr);

    [[nodiscard]] TablePage& currentPage() const;  // The event table while no table is in front.
    TablePage& showCurrentPage();
    void addPage(QWidget* page, const QString& title);  // It always has a tab.
    void fillMenu(QMenu& menu);

signals:
    // Those of every table in it.
    void cellMenuOpening(QMenu* menu, tracelane::Item item, const QString& column);
    void message(const QString& text);
    void copyRequested(const tracelane::ui::RowList& rows, const std::vector<tracelane::Column>& columns);

private:
    struct Tab {
        QString name;
        QString title;
        QString tip;
        QWidget* page = nullptr;  // Made when it first has a tab.
    };

    QWidget* adopt(QWidget* page);
    QWidget* pageOf(Tab& tab);

    [[nodiscard]] std::size_t rowsOf(const QString& name) const;
    [[nodiscard]] std::vector<Tab> wantedTabs();
    void updateTabs();

    Session& session_;
    std::vector<Tab> tabs_;
    TablePage* events_;
    QStringList added_;
    bool isUpdating_ = false;
};

}  // namespace tracelane::ui
