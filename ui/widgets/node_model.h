#pragma once

#include "core/view/table.h"
#include "ui/theme/theme.h"

#include <QAbstractItemModel>
#include <unordered_map>

namespace tracelane::ui {

// A line of the inspector, the statistics or the catalogue. Its text is plain.
struct Node {
    QStringList cells;  // A single cell spans the line.
    QString help;
    bool isHeading = false;
    bool isOpen = false;
    std::optional<Tone> tone;  // Of a line that judges.

    Item link;  // Where a click leads.

    // The item and the column that this line shows, and its bytes if the item is an event.
    Item item;
    std::string column;
    std::optional<ByteRange> bytes;

    std::vector<Node> children;
};

// The nodes as indented, aligned text.
[[nodiscard]] QString outline(std::span<const Node> nodes);

class NodeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit NodeModel(QStringList headers, QObject* parent = nullptr);

    void setNodes(std::vector<Node> nodes);
    [[nodiscard]] const std::vector<Node>& nodes() const { return root_.children; }
    [[nodiscard]] const Node* nodeAt(const QModelIndex& index) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void adopt(const Node& parent);

    QStringList headers_;
    Node root_;
    std::unordered_map<const Node*, const Node*> parents_;  // Of the nodes that have children.
};

}  // namespace tracelane::ui
