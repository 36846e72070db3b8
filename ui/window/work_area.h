#pragma once

#include "ui/session/session.h"

#include <QMainWindow>

namespace tracelane::ui {

class FindingsPanel;
class Inspector;
class StatisticsPanel;
class TableTabs;
class TimelinePanel;

// The timeline and the panels around it.
class WorkArea : public QMainWindow {
    Q_OBJECT

public:
    explicit WorkArea(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] TimelinePanel& timeline() const { return *timeline_; }
    [[nodiscard]] TableTabs& tables() const { return *tables_; }
    [[nodiscard]] Inspector& inspector() const { return *inspector_; }
    [[nodiscard]] StatisticsPanel& statistics() const { return *statistics_; }

    // Show, hide, focus and rearrange the panels.
    [[nodiscard]] QList<QAction*> makeActions();

    void bringForward(QWidget& panel);
    void showFirstPanel();  // For a recording that has just opened: shows its findings, or else its statistics.

    [[nodiscard]] QByteArray savedLayout() const;  // Empty for the default one.
    void restoreLayout(const QByteArray& saved);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QDockWidget* addPanel(QWidget* panel, const QString& name, const QString& title);
    void arrangeByDefault();
    void setMovable(bool movable);
    void follow(QWidget& panel);

    TimelinePanel* timeline_;
    TableTabs* tables_;
    Inspector* inspector_;
    StatisticsPanel* statistics_;
    FindingsPanel* findings_;
    std::vector<QDockWidget*> docks_;  // Types, tables, inspector, statistics, findings.
    QByteArray pendingLayout_;         // Sizes can be given only once the area has its own.
    bool isArranged_ = false;
    bool hasFindings_ = false;
};

}  // namespace tracelane::ui
