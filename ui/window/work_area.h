#pragma once

#include "ui/session/session.h"

#include <QMainWindow>

namespace tracelane::ui {

class Inspector;
class StatisticsPanel;
class SummaryPage;
class TableTabs;
class TimelinePanel;

// The timeline and the panels around it.
class WorkArea : public QMainWindow {
    Q_OBJECT

public:
    explicit WorkArea(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] TimelinePanel& timeline() const { return *timeline_; }
    [[nodiscard]] SummaryPage& summary() const { return *summary_; }
    [[nodiscard]] TableTabs& tables() const { return *tables_; }
    [[nodiscard]] Inspector& inspector() const { return *inspector_; }
    [[nodiscard]] StatisticsPanel& statistics() const { return *statistics_; }

    // Show, hide, focus and rearrange the panels.
    [[nodiscard]] QList<QAction*> makeActions();

    void bringForward(QWidget& panel);
    void showFirstPanel();  // For a recording that has just opened: shows its worst finding, or else its statistics.

    [[nodiscard]] QByteArray savedLayout() const;  // Empty for the default one.

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addPanel(QWidget* panel, const QString& name, const QString& title);
    void arrangeByDefault();
    void adoptLayoutOfRelease1();
    void setDefaultSizes();
    void setMovable(bool movable);
    void follow(QWidget& panel);

    Session& session_;
    TimelinePanel* timeline_;
    SummaryPage* summary_;
    TableTabs* tables_;
    Inspector* inspector_;
    StatisticsPanel* statistics_;
    std::vector<QDockWidget*> docks_;  // Types, tables, inspector, statistics.
    bool isArranged_ = false;          // Sizes can be given only once the area has its own.
};

}  // namespace tracelane::ui
