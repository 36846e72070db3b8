#pragma once

#include "ui/tables/table_page.h"

#include <QTabWidget>

namespace tracelane::ui {

// The event table, the plots, and a tab for each table that has rows. The empty ones are in the corner's menu.
class TableTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit TableTabs(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<TablePage*>& pages() const { return pages_; }
    [[nodiscard]] TablePage& currentPage() const;  // The event table while the plots are in front.
    TablePage& showCurrentPage();
    void addPage(QWidget* page, const QString& title);
    void fillMenu(QMenu& menu);

private:
    struct Tab {
        QWidget* page;
        QString title;
        QString tip;
    };

    [[nodiscard]] bool isEmpty(const Tab& tab) const;
    void updateTabs();

    Session& session_;
    std::vector<Tab> tabs_;
    std::vector<TablePage*> pages_;
    bool isUpdating_ = false;
};

}  // namespace tracelane::ui
