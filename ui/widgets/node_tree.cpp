#include "ui/widgets/node_tree.h"

#include "ui/widgets/controls.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QSortFilterProxyModel>

namespace tracelane::ui {

namespace {

bool hasCell(const std::vector<Node>& nodes, int column)
{
    return std::ranges::any_of(nodes, [column](const Node& node) {
        return node.cells.size() > column || (node.isOpen && hasCell(node.children, column));
    });
}

}  // namespace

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

// The first two columns fit the view between them. Those that no line fills are hidden.
void NodeTree::fitColumns()
{
    fitsColumns_ = true;
    header()->setResizeContentsPrecision(200);
    const auto wanted = [this](int column) { return sizeHintForColumn(column) + fontMetrics().averageCharWidth(); };
    const int room = viewport()->width();
    const int first = std::min(wanted(0), std::max(room * 9 / 20, room - wanted(1)));
    setColumnWidth(0, first);
    setColumnWidth(1, std::min(wanted(1), room - first));
    for (int column = 2; column < header()->count(); ++column) {
        setColumnHidden(column, !hasCell(nodes(), column));
        setColumnWidth(column, std::max(wanted(column), header()->sectionSizeHint(column)));
    }
    doItemsLayout();
    updateGeometry();
}

void NodeTree::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    if (fitsColumns_ && event->size().width() != event->oldSize().width())
        fitColumns();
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
