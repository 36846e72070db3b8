#pragma once

#include "ui/widgets/node_model.h"

#include <QTreeView>

class QSortFilterProxyModel;

namespace tracelane::ui {

// Shows a tree of nodes.
class NodeTree : public QTreeView {
    Q_OBJECT

public:
    NodeTree(const QString& accessibleName, const QStringList& headers, QWidget* parent = nullptr);

    void setNodes(std::vector<Node> nodes);
    void setSearch(const QString& text);  // Keeps the nodes that hold the text, with their parents and children.
    void fitColumns();                    // Now, and whenever its width changes.

    [[nodiscard]] const Node* nodeAt(const QModelIndex& index) const;
    [[nodiscard]] const std::vector<Node>& nodes() const { return model_->nodes(); }

    void copy() const;  // The current node and its children.

signals:
    void currentNodeChanged(const tracelane::ui::Node* node);
    void linkFollowed(tracelane::Item item);
    void menuOpening(QMenu* menu, const tracelane::ui::Node& node);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange(const QModelIndex& parent);
    void follow(const QModelIndex& index);

    NodeModel* model_;
    QSortFilterProxyModel* found_;
    bool fitsColumns_ = false;
};

}  // namespace tracelane::ui
