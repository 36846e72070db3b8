#include "ui/tables/row_view.h"

#include "ui/session/latest_job.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace tracelane::ui {
namespace {

constexpr int cellPadding = 14;

class HighlightDelegate : public QStyledItemDelegate {
public:
    explicit HighlightDelegate(RowView& view) : QStyledItemDelegate(&view), view_(view) {}

    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->state.setFlag(QStyle::State_Selected, view_.isHighlighted(index.row()));
    }

    // Only a cell that is cut short, unknown or an estimate has more to say.
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override
    {
        const bool hasMore =
            index.isValid() && (sizeHint(option, index).width() > (option.rect & view->viewport()->rect()).width() ||
                                !static_cast<const PageModel*>(index.model())->hintOf(index).isEmpty());
        return QStyledItemDelegate::helpEvent(event, view, option, hasMore ? index : QModelIndex());
    }

private:
    RowView& view_;
};

}  // namespace

RowView::RowView(const Session& session, QScrollBar& rowBar, QWidget* parent)
    : QTableView(parent), page_(new PageModel(session, this)), rowBar_(rowBar), pickJob_(new LatestJob(this))
{
    setModel(page_);
    setItemDelegate(new HighlightDelegate(*this));
    setSelectionMode(NoSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollMode(ScrollPerPixel);
    setAutoScroll(false);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setFrameShape(QFrame::NoFrame);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    horizontalHeader()->setHighlightSections(false);
    connect(&rowBar_, &QScrollBar::valueChanged, this,
            [this](int value) { scrollToTop(static_cast<std::size_t>(value) * rowsPerBarStep()); });
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int section, int /*before*/, int width) {
        if (!isFitting_ && horizontalHeader()->underMouse() && static_cast<std::size_t>(section) < columns().size())
            widths_[columns()[static_cast<std::size_t>(section)].name] = width;
    });
}

void RowView::setList(RowList list, std::vector<Column> columns)
{
    pickJob_->cancel();
    const bool isSameTable = list.table == page_->list().table;
    const bool isSameList = isSameTable && list.order == page_->list().order && list.rows == page_->list().rows;
    if (!isSameTable) {
        cursor_ = anchor_ = std::nullopt;
        picked_ = {};
    }
    const int left = horizontalScrollBar()->value();
    page_->setList(std::move(list), std::move(columns));
    scrollToTop(isSameList ? topPosition() : 0);
    fitColumns();
    horizontalScrollBar()->setValue(left);
}

// Sampled across the list, so that the widths suit more than the first page.
void RowView::fitColumns()
{
    constexpr int widest = 420;
    const QScopedValueRollback fitting(isFitting_, true);
    QHeaderView& header = *horizontalHeader();
    const bool endsInText = !columns().empty() && columns().back().unit == Unit::Text;
    header.setStretchLastSection(false);
    std::vector<int> widths(columns().size());
    const std::size_t top = topPosition();
    for (const std::size_t first : {list().size() - std::min(list().size(), wholeRows()), list().size() / 2, top}) {
        page_->setPage(first, wholeRows() + 1);
        for (int column = 0; column < header.count(); ++column) {
            int& width = widths[static_cast<std::size_t>(column)];
            width = std::max({width, header.sectionSizeHint(column), sizeHintForColumn(column) + cellPadding});
        }
    }
    for (std::size_t column = 0; column < widths.size(); ++column) {
        const auto chosen = widths_.find(columns()[column].name);
        const int limit = endsInText && column + 1 == widths.size() ? 4 * widest : widest;
        header.resizeSection(static_cast<int>(column),
                             chosen != widths_.end() ? chosen->second : std::min(widths[column], limit));
    }
    showCursorCell();
}

// A number that is cut short would be misread.
void RowView::widenForNumbers()
{
    const QScopedValueRollback fitting(isFitting_, true);
    for (int column = 0; column < horizontalHeader()->count(); ++column) {
        const Column& described = columns()[static_cast<std::size_t>(column)];
        if (described.unit == Unit::Text || widths_.contains(described.name))
            continue;
        QString longest;
        for (int row = 0; row < page_->rowCount({}); ++row)
            longest = std::ranges::max(longest, page_->index(row, column).data().toString(), {}, &QString::size);
        if (fontMetrics().horizontalAdvance(longest) + cellPadding > columnWidth(column))
            setColumnWidth(column, sizeHintForColumn(column) + cellPadding);
    }
}

std::size_t RowView::wholeRows() const
{
    return static_cast<std::size_t>(std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize()));
}

std::size_t RowView::rowsPerBarStep() const
{
    return list().size() / (INT_MAX / 2) + 1;
}

void RowView::scrollToTop(std::size_t position)
{
    const std::size_t last = list().size() - std::min(list().size(), wholeRows());
    const std::size_t step = rowsPerBarStep();
    page_->setPage(std::min(position, last), wholeRows() + 1);
    const QSignalBlocker quiet(rowBar_);
    rowBar_.setRange(0, static_cast<int>((last + step - 1) / step));
    rowBar_.setPageStep(static_cast<int>(wholeRows()));
    rowBar_.setValue(static_cast<int>((topPosition() + step - 1) / step));
    rowBar_.setEnabled(last > 0);
    widenForNumbers();
    showCursorCell();
}

void RowView::updateGeometries()
{
    QTableView::updateGeometries();
    verticalScrollBar()->setRange(0, 0);
    // Queued, since Qt also calls this while the model is changing.
    QMetaObject::invokeMethod(this, [this] { scrollToTop(topPosition()); }, Qt::QueuedConnection);
}

void RowView::bringIntoView(std::size_t position, bool centred)
{
    if (position >= topPosition() && position < topPosition() + wholeRows())
        return;
    const std::size_t above = centred ? wholeRows() / 2 : position < topPosition() ? 0 : wholeRows() - 1;
    scrollToTop(position - std::min(position, above));
}

std::optional<std::size_t> RowView::cursorPosition() const
{
    return cursor_ && list().rows.contains(*cursor_) ? std::optional(list().placeOf(*cursor_)) : std::nullopt;
}

void RowView::setCursorRow(std::optional<Row> row)
{
    if (row != cursor_)
        cursor_ = anchor_ = row;
    if (row && (!list().order || list().rows.contains(*row)))
        bringIntoView(list().placeOf(*row), true);
    showCursorCell();
}

// Qt's current index is what screen readers and the focus frame follow.
void RowView::showCursorCell()
{
    QModelIndex cell;
    for (int row = 0; cursor_ && row < page_->rowCount({}); ++row) {
        if (list().at(topPosition() + static_cast<std::size_t>(row)) == *cursor_)
            cell = page_->index(row, std::min(cursorColumn_, page_->columnCount({}) - 1));
    }
    selectionModel()->setCurrentIndex(cell, QItemSelectionModel::NoUpdate);
    viewport()->update();
}

bool RowView::isHighlighted(int pageRow) const
{
    const Row row = list().at(topPosition() + static_cast<std::size_t>(pageRow));
    return picked_.empty() ? row == cursor_ : picked_.contains(row);
}

void RowView::setPicked(RowSet rows)
{
    picked_ = std::move(rows);
    viewport()->update();
}

void RowView::pick(RowSet rows)
{
    pickJob_->cancel();
    setPicked(std::move(rows));
    emit pickedChanged();
}

void RowView::pickRange(std::size_t from, std::size_t to, bool adding)
{
    constexpr std::size_t quickRows = 100'000;
    const auto work = [rows = list(), first = std::min(from, to), last = std::max(from, to),
                       kept = adding ? picked_ : RowSet()](const Job&) { return kept | rows.between(first, last); };
    if (list().size() <= quickRows)
        pick(work({}));
    else
        pickJob_->start(work, [this](RowSet rows) { pick(std::move(rows)); });
}

void RowView::selectAll()
{
    pick(list().rows);
}

void RowView::goTo(std::size_t position, Qt::KeyboardModifiers modifiers)
{
    const Row row = list().at(position);
    const bool adding = modifiers.testFlag(Qt::ControlModifier);
    const std::optional<Row> previous = std::exchange(cursor_, row);
    bringIntoView(position, !isDragging_ && !hasFocus());
    showCursorCell();
    if (modifiers.testFlag(Qt::ShiftModifier) && anchor_ && list().rows.contains(*anchor_)) {
        pickRange(list().placeOf(*anchor_), position, adding);
        return;
    }
    anchor_ = row;
    if (adding) {
        const RowSet one = RowSet::range(row, std::size_t{row} + 1);
        const bool keepsCursor = picked_.empty() && previous && list().rows.contains(*previous);
        const RowSet before = keepsCursor ? RowSet::range(*previous, std::size_t{*previous} + 1) : picked_;
        pick(picked_.contains(row) ? before - one : before | one);
        return;
    }
    if (!picked_.empty() || pickJob_->isRunning())
        pick({});
    emit cursorMoved(row);
}

std::optional<std::size_t> RowView::positionAt(const QPoint& point) const
{
    const int row = rowAt(point.y());
    return row < 0 ? std::nullopt : std::optional(topPosition() + static_cast<std::size_t>(row));
}

std::size_t RowView::clamped(std::int64_t position) const
{
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(position, 0, static_cast<std::int64_t>(list().size()) - 1));
}

std::optional<std::int64_t> RowView::stepOf(int key) const
{
    const auto page = static_cast<std::int64_t>(wholeRows());
    const auto all = static_cast<std::int64_t>(list().size());
    const std::map<int, std::int64_t> steps = {{Qt::Key_Up, -1},         {Qt::Key_Down, 1},    {Qt::Key_PageUp, -page},
                                               {Qt::Key_PageDown, page}, {Qt::Key_Home, -all}, {Qt::Key_End, all},
                                               {Qt::Key_Left, 0},        {Qt::Key_Right, 0}};
    return steps.contains(key) ? std::optional(steps.at(key)) : std::nullopt;
}

// While the table has the focus, its keys are not the window's shortcuts.
bool RowView::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if ((stepOf(key->key()) && !key->modifiers().testFlag(Qt::AltModifier)) ||
            key->matches(QKeySequence::SelectAll))
            event->accept();
    }
    return QTableView::event(event);
}

void RowView::keyPressEvent(QKeyEvent* event)
{
    const std::optional<std::int64_t> step = stepOf(event->key());
    const std::optional<std::size_t> position = cursorPosition();
    if (event->matches(QKeySequence::SelectAll)) {
        selectAll();
    } else if (position && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit rowActivated(*cursor_);
    } else if (!step || list().size() == 0) {
        event->ignore();
    } else if (*step == 0) {
        cursorColumn_ =
            std::clamp(cursorColumn_ + (event->key() == Qt::Key_Left ? -1 : 1), 0, page_->columnCount({}) - 1);
        showCursorCell();
        scrollTo(page_->index(0, cursorColumn_));
    } else {
        const std::int64_t move = !position && std::abs(*step) == 1 ? 0 : *step;
        goTo(clamped(static_cast<std::int64_t>(position.value_or(topPosition())) + move),
             event->modifiers() & Qt::ShiftModifier);
    }
}

void RowView::wheelEvent(QWheelEvent* event)
{
    const bool isSideways = std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y()) ||
                            event->modifiers().testFlag(Qt::ShiftModifier);
    QCoreApplication::sendEvent(isSideways ? horizontalScrollBar() : &rowBar_, event);
}

void RowView::mousePressEvent(QMouseEvent* event)
{
    const std::optional<std::size_t> position = positionAt(event->position().toPoint());
    if (!position || event->button() != Qt::LeftButton)
        return;
    cursorColumn_ = std::max(0, columnAt(event->position().toPoint().x()));
    isDragging_ = true;
    goTo(*position, event->modifiers());
}

void RowView::mouseMoveEvent(QMouseEvent* event)
{
    if (!isDragging_ || list().size() == 0)
        return;
    const double rows = std::floor(event->position().y() / verticalHeader()->defaultSectionSize());
    const std::size_t position = clamped(static_cast<std::int64_t>(topPosition()) + static_cast<std::int64_t>(rows));
    if (list().at(position) != cursor_)
        goTo(position, event->modifiers() | Qt::ShiftModifier);
}

void RowView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    isDragging_ = false;
}

void RowView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto position = positionAt(event->position().toPoint()); position && event->button() == Qt::LeftButton)
        emit rowActivated(list().at(*position));
}

void RowView::contextMenuEvent(QContextMenuEvent* event)
{
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const std::optional<std::size_t> position = byMouse ? positionAt(event->pos()) : cursorPosition();
    const int column = byMouse ? columnAt(event->pos().x()) : cursorColumn_;
    if (!position || column < 0 || column >= page_->columnCount({}))
        return;
    cursorColumn_ = column;
    const Row row = list().at(*position);
    if (!picked_.contains(row) && row != cursor_)
        goTo(*position);
    emit cellMenuRequested(row, column, event->globalPos());
}

}  // namespace tracelane::ui
