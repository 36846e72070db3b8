#include "ui/widgets/node_model.h"

#include "ui/widgets/controls.h"

#include <QFont>
#include <QGuiApplication>
#include <QPalette>

namespace tracelane::ui {
namespace {

void appendOutline(QString& text, std::span<const Node> nodes, qsizetype indent)
{
    qsizetype nameWidth = 0;
    for (const Node& node : nodes) {
        if (node.cells.size() > 1)
            nameWidth = std::max(nameWidth, node.cells.first().size());
    }
    for (const Node& node : nodes) {
        QStringList cells = node.cells;
        cells.first() = cells.first().leftJustified(nameWidth);
        cells.removeAll(QString());
        text += QString(indent, ' ') + cells.join(QStringLiteral("  ")).trimmed() + '\n';
        appendOutline(text, node.children, indent + 2);
    }
}

}  // namespace

QString outline(std::span<const Node> nodes)
{
    QString text;
    appendOutline(text, nodes, 0);
    return text;
}

NodeModel::NodeModel(QStringList headers, QObject* parent) : QAbstractItemModel(parent), headers_(std::move(headers)) {}

void NodeModel::setNodes(std::vector<Node> nodes)
{
    beginResetModel();
    root_.children = std::move(nodes);
    parents_.clear();
    adopt(root_);
    endResetModel();
}

void NodeModel::adopt(const Node& parent)
{
    for (const Node& child : parent.children) {
        if (!child.children.empty()) {
            parents_[&child] = &parent;
            adopt(child);
        }
    }
}

// An index points at its node's parent.
const Node* NodeModel::nodeAt(const QModelIndex& index) const
{
    if (!index.isValid())
        return nullptr;
    return &static_cast<const Node*>(index.constInternalPointer())->children[static_cast<std::size_t>(index.row())];
}

QModelIndex NodeModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, parent.isValid() ? nodeAt(parent) : &root_);
}

QModelIndex NodeModel::parent(const QModelIndex& child) const
{
    const auto* node = static_cast<const Node*>(child.constInternalPointer());
    if (!child.isValid() || node == &root_)
        return {};
    const Node* above = parents_.at(node);
    return createIndex(static_cast<int>(node - above->children.data()), 0, above);
}

int NodeModel::rowCount(const QModelIndex& parent) const
{
    if (parent.column() > 0)
        return 0;
    return static_cast<int>((parent.isValid() ? *nodeAt(parent) : root_).children.size());
}

int NodeModel::columnCount(const QModelIndex& /*parent*/) const
{
    return static_cast<int>(headers_.size());
}

QVariant NodeModel::data(const QModelIndex& index, int role) const
{
    const Node* node = nodeAt(index);
    if (!node)
        return {};
    if (role == Qt::DisplayRole)
        return node->cells.value(index.column());
    if (role == Qt::ToolTipRole) {
        QStringList lines = node->cells + QStringList{node->help};
        lines.removeAll(QString());
        return plainToolTip(lines.join('\n'));
    }
    if (role == Qt::FontRole && node->isHeading && index.column() == 0) {
        QFont font;
        font.setBold(true);
        return font;
    }
    if (role == Qt::ForegroundRole && node->link)
        return QGuiApplication::palette().link();
    if (role == Qt::ForegroundRole && index.column() > 1)
        return QGuiApplication::palette().placeholderText();
    return {};
}

QVariant NodeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? QVariant(headers_.value(section)) : QVariant();
}

}  // namespace tracelane::ui
