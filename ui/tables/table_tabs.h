#pragma once

#include "ui/tables/table_page.h"

#include <QTabWidget>

namespace tracelane::ui {

// A few tabs for what is asked most. Every other table is in the corner's menu, and has a tab while it is in front.
class TableTabs : public QTabWidget {
    Q_OBJECT

public:
    TableTabs(Session& session, QWidget* summary, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<TablePage*>& pages() const { return pages_; }
    [[nodiscard]] TablePage& currentPage() const;  // The event table while no table is in front.
    TablePage& showCurrentPage();
    void addPage(QWidget* page, const QString& title);  // It always has a tab.
    void fillMenu(QMenu& menu);

private:
    struct Tab {
        QWidget* page;
        QString title;
        QString tip;
    };

    [[nodiscard]] std::size_t rowsOf(const QString& name) const;
    [[nodiscard]] std::vector<Tab> wantedTabs() const;
    void updateTabs();

    Session& session_;
    std::vector<Tab> tabs_;
    std::vector<TablePage*> pages_;
    QStringList added_;
    bool isUpdating_ = false;
};

}  // namespace tracelane::ui
