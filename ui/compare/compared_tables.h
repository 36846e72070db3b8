#pragma once

#include "core/document/conclusion.h"
#include "ui/compare/compared_side.h"
#include "ui/widgets/node_model.h"

#include <QWidget>

class QListWidget;

namespace tracelane::ui {

class LatestJob;
class NodeTree;

// The summary tables of two runs: a list of them, and the chosen one's rows, each with a line for every measure.
class ComparedTables : public QWidget {
    Q_OBJECT

public:
    explicit ComparedTables(QWidget* parent = nullptr);

    void setSides(const ComparedSides& sides);

signals:
    void concluded(const tracelane::Conclusion& conclusion);

private:
    std::vector<Node> tables_;
    QListWidget* list_;
    NodeTree* tree_;
    LatestJob* job_;
};

}  // namespace tracelane::ui
