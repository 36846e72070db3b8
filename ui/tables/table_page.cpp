#include "ui/tables/table_page.h"

#include "ui/filter/filter_terms.h"
#include "ui/models/places.h"
#include "ui/models/selection_scope.h"
#include "ui/models/value_text.h"
#include "ui/session/debouncer.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/tables/find_bar.h"
#include "ui/tables/table_header.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/refresher.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>

namespace tracelane::ui {

TablePage::TablePage(Session& session, std::string tableName, QWidget* parent)
    : QWidget(parent), session_(session), name_(std::move(tableName)), spec_(Document::findSpec(name_)),
      rowBar_(new QScrollBar(Qt::Vertical)), view_(new RowView(session, *rowBar_)),
      header_(new TableHeader(session, name_, *view_)), findBar_(new FindBar(*view_)), caption_(makeQuietLabel()),
      hint_(makeQuietLabel()), showAll_(makeFlatButton("showAll", tr("Clear selection"))),
      scope_(new SelectionScope(session, this)), job_(new LatestJob(this)),
      refresher_(new Refresher(*this, [this] { refresh(); }))
{
    setObjectName(qString(name_));
    view_->setAccessibleName(spec_ ? plainText(spec_->title) : name_ == "events" ? tr("Events") : tr("Result"));
    rowBar_->setObjectName("rowBar");
    rowBar_->setAccessibleName(tr("Rows"));
    auto* grid = new QWidget;
    stackVertically(grid, {view_, rowBar_})->setDirection(QBoxLayout::LeftToRight);
    body_ = new Placeholder(grid);
    stackVertically(this, {makeBar(), body_})->setStretch(1, 1);
    setFocusProxy(view_);
    follow();
}

QWidget* TablePage::makeBar()
{
    caption_->setObjectName("caption");
    caption_->setMinimumWidth(1);
    showAll_->setForegroundRole(QPalette::Link);
    showAll_->hide();
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(6, 1, 2, 1);
    layout->setSpacing(4);
    QLabel* title = makeLabel(view_->accessibleName());
    makeBold(*title);
    hint_->setObjectName("hint");
    hint_->setMinimumWidth(1);
    hint_->setIndent(12);
    findBar_->hide();
    layout->addWidget(title);
    layout->addWidget(caption_);
    layout->addWidget(showAll_);
    layout->addWidget(hint_, 1);
    layout->addWidget(makeMenuButton("group", tr("Group"), [this](QMenu& menu) { header_->fillGroupMenu(menu); }));
    layout->addWidget(makeMenuButton("columns", tr("Columns"), [this](QMenu& menu) { header_->fillColumnMenu(menu); }));
    layout->addWidget(findBar_);
    return bar;
}

void TablePage::follow()
{
    connect(&session_, &Session::presentationChanged, this, [this] {
        if (session_.isLive() && session_.presentation() && isVisible())
            keepUntilRefreshed();
        else
            forget();
    });
    connect(&session_, &Session::presentationExtended, this, [this] {
        if (!view_->list().table)
            refresher_->request();
    });
    connect(&session_, &Session::matchesChanged, refresher_, &Refresher::request);
    connect(&session_, &Session::stateChanged, this, &TablePage::applyState);
    connect(&session_, &Session::madeTableChanged, this, [this](const std::string& name) {
        if (name == name_)
            forget();
    });
    connect(&session_, &Session::currentChanged, this, &TablePage::showCurrent);
    auto* afterMoving = new Debouncer(this, [this] { showView(); });
    connect(&session_, &Session::viewChanged, this, [this, afterMoving] {
        if (isLeading_ || !isVisible())
            afterMoving->cancel();
        else
            afterMoving->request();
    });
    connect(job_, &LatestJob::runningChanged, afterMoving, &Debouncer::cancel);  // New rows place themselves.
    connect(scope_, &SelectionScope::changed, refresher_, &Refresher::request);
    connect(scope_, &SelectionScope::changed, this, [this] { view_->setPicked({}); });
    connect(job_, &LatestJob::failed, body_, &Placeholder::showReason);
    connect(job_, &LatestJob::progressed, this, [this](const QString& stage, double fraction) {
        caption_->setText(tr("%1… %2%").arg(stage).arg(qRound(fraction * 100)));
    });
    connect(showAll_, &QToolButton::clicked, this, [this] { session_.setSelection({}); });
    connect(findBar_, &FindBar::message, this, &TablePage::message);
    connect(view_, &RowView::rowActivated, this, &TablePage::activate);
    connect(view_, &RowView::cellMenuRequested, this, &TablePage::openCellMenu);
    connect(view_, &RowView::pickedChanged, this, [this] {
        if (hasPlaces())
            scope_->pick(view_->list().table, view_->picked());
    });
    connect(view_, &RowView::cursorMoved, this, [this](Row row) {
        const QScopedValueRollback leading(isLeading_, true);
        if (const TablePtr shared = sharedTable(*session_.presentation(), view_->list().table.get()))
            session_.reveal({shared.get(), row});
    });
}

// Rows of a summary or of groups are made here and gone at the next refresh, so the session never sees them.
bool TablePage::hasPlaces() const
{
    const RowList& list = view_->list();
    return list.table && list.table->span && sharedTable(*session_.presentation(), list.table.get());
}

// A live view is replaced several times a second, and would blink.
void TablePage::keepUntilRefreshed()
{
    job_->cancel();
    refresher_->request();
}

void TablePage::forget()
{
    job_->cancel();
    groupKey_.reset();
    view_->setList({}, {});
    refresher_->request();
}

void TablePage::applyState()
{
    const TableLayout before = std::exchange(layout_, header_->layout());
    const bool sameRows = before.sortColumn == layout_.sortColumn && before.descending == layout_.descending &&
                          before.groupBy.empty() && layout_.groupBy.empty();
    if (before == layout_)
        view_->reread();
    else if (sameRows && view_->list().table)
        showRows(view_->list());
    else
        refresher_->request();
}

void TablePage::refresh()
{
    const PresentationPtr& presentation = session_.presentation();
    if (!presentation || !presentation->tables.contains(name_)) {
        caption_->clear();
        body_->showReason(tr("This table appears once the recording is analysed."));
        return;
    }
    layout_ = header_->layout();
    const RowRequest request(session_, name_, scope_->followed());
    job_->start([request, layout = layout_](const Job& job) { return arrangeRows(request, layout, job); },
                [this, request](Arranged arranged) { present(std::move(arranged), request); },
                LatestJob::Priority::OnScreen);
}

void TablePage::present(Arranged arranged, const RowRequest& request)
{
    describe(arranged, request);
    groupKey_ = std::move(arranged.groupKey);
    showRows(std::move(arranged.list));
    if (!view_->list().order)
        showView();
    // After a sort, the top of the list is what is wanted.
    const std::size_t top = view_->topPosition();
    showCurrent();
    if (view_->list().order)
        view_->scrollToTop(top);
}

void TablePage::showRows(RowList list)
{
    std::vector<Column> columns = shownColumns(*list.table, groupKey_ ? TableLayout() : layout_);
    view_->setList(std::move(list), std::move(columns));
    header_->showSortOrder();
    showHints();
}

void TablePage::showHints()
{
    QStringList titles;
    QStringList hints;
    for (const Column& column : view_->columns()) {
        if (!column.hint.empty()) {
            titles << plainText(column.title);
            hints << titles.last() + ": " + plainText(column.hint);
        }
    }
    const QString text =
        hints.size() > 1 ? tr("* The recording lacks events for: %1").arg(titles.join(", ")) : "* " + hints.value(0);
    hint_->setText(hints.isEmpty() ? QString() : fontMetrics().elidedText(text, Qt::ElideRight, width() / 2));
    hint_->setToolTip(plainToolTip(hints.join("\n\n")));
}

void TablePage::describe(const Arranged& arranged, const RowRequest& request)
{
    const Table& whole = *request.wholeTable();
    QStringList limits;
    if (request.followsSelection())
        limits << tr("in the selection");
    if (request.followsFilter())
        limits << (session_.filter().empty() ? tr("of the types ticked under Event types") : tr("matching the filter"));
    const QString limit = limits.join(tr(" and "));

    QString text = countText(whole.rowCount, whole.rowNoun);
    if (request.isSummary())
        text = limit.isEmpty()
                   ? tr("Summary of %1")
                         .arg(session_.isLive() ? tr("the time around the view") : tr("the whole recording"))
                   : tr("Summary of what is %1").arg(limit);
    else if (!limit.isEmpty())
        text = tr("%1 of %2 %3").arg(countText(arranged.sourceRows), text, limit);
    if (arranged.groupKey)
        text = tr("%1, in %2 by %3")
                   .arg(text, countText(arranged.list.size(), "group"), plainText(arranged.groupKey->title));
    caption_->setText(text);
    caption_->setToolTip(spec_ ? plainToolTip(plainText(spec_->help)) : QString());
    showAll_->setVisible(request.followsSelection());

    if (arranged.list.size() > 0)
        body_->showContent();
    else if (whole.rowCount > 0)
        body_->showReason(tr("There are no rows %1.").arg(limit));
    else
        body_->showReason(spec_ ? plainText(spec_->whyEmpty) : tr("The recording has no events."));
}

void TablePage::showCurrent()
{
    const Item item = session_.current();
    const Table* table = view_->list().table.get();
    if (isLeading_ || !hasPlaces())
        return;
    if (item.table == table)
        view_->setCursorRow(item.row);
    else
        view_->setCursorRow(table->eventsOf ? firstEvent(item) : std::nullopt);
}

void TablePage::showView()
{
    if (isLeading_ || !isVisible() || !hasPlaces())
        return;
    const RowList& list = view_->list();
    const TimeRange shown = session_.view();
    if (view_->cursorPosition() && list.table->span(*view_->cursorRow()).overlaps(shown))
        return;
    if (const std::optional<std::size_t> position = list.placeOfTime(shown.start))
        view_->scrollToTop(*position);
}

void TablePage::activate(Row row)
{
    const Table& table = *view_->list().table;
    if (groupKey_) {
        const Column key = *groupKey_;
        addFilterTerm(session_, equalityTerm(key, table.columns.front().get(row)));
        header_->changeLayout([](TableLayout& next) { next = {.columns = next.columns}; });
    } else if (table.span) {
        const QScopedValueRollback leading(isLeading_, true);
        zoomToRow(session_, {&table, row});
    }
}

void TablePage::openCellMenu(Row row, int column, const QPoint& globalPosition)
{
    QMenu* menu = makeContextMenu(this);
    // Its actions refer to the rows, which a refresh replaces.
    connect(view_->model(), &QAbstractItemModel::modelAboutToBeReset, menu, &QMenu::close);
    if (groupKey_)
        menu->addAction(tr("&Show This Group's Rows"), this, [this, row] { activate(row); });
    else
        emit cellMenuOpening(menu, {view_->list().table.get(), row},
                             qString(view_->columns()[static_cast<std::size_t>(column)].name));
    menu->addAction(view_->picked().size() > 1 ? tr("Copy &Rows") : tr("Copy &Row"), this, &TablePage::copy);
    menu->popup(globalPosition);
}

void TablePage::copy()
{
    RowList rows = view_->list();
    const std::optional<Row> cursor = view_->cursorRow();
    if (!view_->picked().empty())
        rows.rows = rows.rows & view_->picked();
    else if (view_->cursorPosition() && (view_->hasFocus() || scope_->followed().empty()))
        rows = {rows.presentation, rows.table, RowSet::range(*cursor, std::size_t{*cursor} + 1)};
    if (rows.size() > 0)
        emit copyRequested(rows, view_->columns());
}

}  // namespace tracelane::ui
