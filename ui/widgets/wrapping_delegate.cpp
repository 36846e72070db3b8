#include "ui/widgets/wrapping_delegate.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextLayout>
#include <QTreeView>
#include <QtMath>

namespace tracelane::ui {
namespace {

class WrappingDelegate : public QStyledItemDelegate {
public:
    explicit WrappingDelegate(QTreeView& tree) : QStyledItemDelegate(&tree), tree_(tree) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem cell = option;
        initStyleOption(&cell, index);
        QTextLayout text;
        const int lines = wrap(text, cell, index);
        return {QStyledItemDelegate::sizeHint(option, index).width(),
                std::max(lines, 1) * option.fontMetrics.height() + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem cell = option;
        initStyleOption(&cell, index);
        QTextLayout text;
        const int lines = wrap(text, cell, index);
        cell.text.clear();
        tree_.style()->drawControl(QStyle::CE_ItemViewItem, &cell, painter, &tree_);
        painter->save();
        painter->setPen(cell.palette.color(cell.state.testFlag(QStyle::State_Selected) ? QPalette::HighlightedText
                                                                                       : QPalette::Text));
        const QPoint corner = cell.rect.topLeft() + QPoint(margin, padding);
        for (int at = 0; at < lines; ++at) {
            const QTextLine line = text.lineAt(at);
            const QString rest = text.text().mid(line.textStart(), at + 1 < lines ? line.textLength() : -1);
            painter->setFont(cell.font);
            painter->drawText(corner + QPoint(0, at * option.fontMetrics.height() + option.fontMetrics.ascent()),
                              at + 1 < mostLines
                                  ? rest
                                  : painter->fontMetrics().elidedText(rest, Qt::ElideRight, qFloor(line.width())));
        }
        painter->restore();
    }

private:
    static constexpr int margin = 3;
    static constexpr int padding = 2;
    static constexpr int mostLines = 6;

    [[nodiscard]] int roomFor(const QModelIndex& index) const
    {
        if (index.column() > 1)
            return QWIDGETSIZE_MAX / 4;  // These columns are as wide as their text.
        if (index.column() == 1)
            return tree_.columnWidth(1);
        int room =
            tree_.isFirstColumnSpanned(index.row(), index.parent()) ? tree_.viewport()->width() : tree_.columnWidth(0);
        for (QModelIndex level = index; level.isValid(); level = level.parent())
            room -= tree_.indentation();
        return room;
    }

    // Returns the number of lines.
    int wrap(QTextLayout& text, const QStyleOptionViewItem& cell, const QModelIndex& index) const
    {
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        text.setTextOption(wrapping);
        text.setFont(cell.font);
        text.setText(QString(cell.text).replace('_', QStringLiteral("_\u200b")));  // A long name breaks at these.
        text.beginLayout();
        for (QTextLine line; text.lineCount() < mostLines && (line = text.createLine()).isValid();)
            line.setLineWidth(std::max(1, roomFor(index) - 2 * margin));
        text.endLayout();
        return text.lineCount();
    }

    QTreeView& tree_;
};

}  // namespace

void wrapLines(QTreeView& tree)
{
    tree.setUniformRowHeights(false);
    tree.setItemDelegate(new WrappingDelegate(tree));
}

}  // namespace tracelane::ui
