#include "ui/widgets/node_tree.h"

#include "ui/widgets/controls.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QSortFilterProxyModel>

namespace tracelane::ui {

NodeTree::NodeTree(const QString& accessibleName, const QStringList& headers, QWidget* parent)
    : QTreeView(parent), model_(new NodeModel(headers, this)), found_(new QSortFilterProxyModel(this))
{
    found_->setSourceModel(model_);
    found_->setRecursiveFilteringEnabled(true);
    found_->setAutoAcceptChildRows(true);
    found_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(found_);
    setAccessibleName(accessibleName);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    padRows(*this);
    setIndentation(12);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setMinimumSectionSize(30);
    connect(this, &QTreeView::clicked, this, &NodeTree::follow);
}

void NodeTree::setNodes(std::vector<Node> nodes)
{
    model_->setNodes(std::move(nodes));
    arrange({});
}

void NodeTree::setSearch(const QString& text)
{
    found_->setFilterFixedString(text);
    arrange({});
}

// No column takes so much that the next is out of sight.
void NodeTree::fitColumns()
{
    const int widest = std::max(width() * 2 / 5, header()->defaultSectionSize());
    header()->setResizeContentsPrecision(200);
    for (int column = 0; column < header()->count(); ++column) {
        const int wanted = std::max(sizeHintForColumn(column), header()->sectionSizeHint(column));
        setColumnWidth(column, std::min(wanted + fontMetrics().averageCharWidth(), widest));
    }
}

void NodeTree::arrange(const QModelIndex& parent)
{
    for (int row = 0; row < found_->rowCount(parent); ++row) {
        const QModelIndex index = found_->index(row, 0, parent);
        const Node& node = *nodeAt(index);
        if (node.cells.size() == 1)
            setFirstColumnSpanned(row, parent, true);
        if (node.isOpen)
            expand(index);
        if (!node.children.empty() && (node.isOpen || node.cells.size() == 1))
            arrange(index);
    }
}

const Node* NodeTree::nodeAt(const QModelIndex& index) const
{
    return model_->nodeAt(found_->mapToSource(index));
}

void NodeTree::copy() const
{
    if (const Node* node = nodeAt(currentIndex()))
        QGuiApplication::clipboard()->setText(outline({node, 1}));
}

void NodeTree::follow(const QModelIndex& index)
{
    if (const Node* node = nodeAt(index); node && node->link)
        emit linkFollowed(node->link);
}

void NodeTree::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    emit currentNodeChanged(nodeAt(current));
}

void NodeTree::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        follow(currentIndex());
    else if (event->matches(QKeySequence::Copy))
        copy();
    else
        QTreeView::keyPressEvent(event);
}

void NodeTree::contextMenuEvent(QContextMenuEvent* event)
{
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const Node* node = nodeAt(byMouse ? indexAt(event->pos()) : currentIndex());
    if (!node)
        return;
    QMenu* menu = makeContextMenu(this);
    emit menuOpening(menu, *node);
    menu->addSeparator();
    menu->addAction(tr("&Copy"), menu, [text = outline({node, 1})] { QGuiApplication::clipboard()->setText(text); });
    menu->addAction(tr("Copy &All"), this, [this] { QGuiApplication::clipboard()->setText(outline(nodes())); });
    menu->popup(event->globalPos());
}

}  // namespace tracelane::ui
