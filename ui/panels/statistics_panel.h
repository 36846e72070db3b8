#pragma once

#include "ui/panels/statistics_nodes.h"

#include <QWidget>

class QLabel;

namespace tracelane::ui {

class LatestJob;
class NodeTree;
class Placeholder;
class Refresher;

// The numbers for the selection, or for the whole recording while there is none.
class StatisticsPanel : public QWidget {
    Q_OBJECT

public:
    explicit StatisticsPanel(Session& session, QWidget* parent = nullptr);

    void setInFront(bool isInFront);  // It measures nothing while another tab covers it.

    // Puts them on the clipboard as text that says what was measured, ready for a bug report.
    void copyReport();

signals:
    void message(const QString& text);

private:
    void refresh();
    void start(LatestJob& job, const std::function<void(const QStringList&, std::vector<Node>)>& use);
    [[nodiscard]] QStringList scopeLines(std::optional<TimeRange> eventRange, bool isFiltered) const;

    Session& session_;
    QLabel* scope_;
    NodeTree* tree_;
    Placeholder* body_;
    LatestJob* job_;
    LatestJob* reportJob_;
    Refresher* refresher_;
};

}  // namespace tracelane::ui
