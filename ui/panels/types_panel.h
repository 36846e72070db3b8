#pragma once

#include "ui/session/session.h"

#include <QTimer>
#include <QTreeWidget>

namespace tracelane::ui {

// Each event type under its system, with its colour, its count and a check box that shows or hides it.
class TypesPanel : public QTreeWidget {
    Q_OBJECT

public:
    explicit TypesPanel(Session& session, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void rebuild();
    void showChecks();
    void showOnly(const QTreeWidgetItem* wanted);
    void storeChecks();

    Session& session_;
    std::vector<std::pair<std::string, QTreeWidgetItem*>> types_;
    QTimer store_;  // Ticking a system changes its types one by one.
};

}  // namespace tracelane::ui
