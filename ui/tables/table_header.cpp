#include "ui/tables/table_header.h"

#include "core/view/event_table.h"
#include "ui/session/made_lanes.h"
#include "ui/session/plain_text.h"
#include "ui/tables/arrangement.h"
#include "ui/widgets/controls.h"

#include <QHeaderView>
#include <QMenu>

namespace tracelane::ui {

TableHeader::TableHeader(Session& session, std::string tableName, RowView& view)
    : QObject(&view), session_(session), name_(std::move(tableName)), view_(view)
{
    QHeaderView* header = view.horizontalHeader();
    header->setSectionsClickable(true);
    header->setSectionsMovable(true);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header, &QHeaderView::sectionClicked, this, [this](int section) {
        const Column column = view_.columns().at(static_cast<std::size_t>(section));
        changeLayout([&](TableLayout& next) { cycleSort(next, column); });
        showSortOrder();
    });
    connect(header, &QHeaderView::sectionMoved, this, [this](int /*section*/, int from, int to) { move(from, to); });
    connect(header, &QHeaderView::customContextMenuRequested, this, &TableHeader::openMenu);
}

TableLayout TableHeader::layout() const
{
    return session_.state().tables[name_];
}

void TableHeader::changeLayout(const std::function<void(TableLayout&)>& change)
{
    session_.changeState([&](ViewState& state) { change(state.tables[name_]); });
}

TablePtr TableHeader::table() const
{
    const PresentationPtr& presentation = session_.presentation();
    return presentation && presentation->tables.contains(name_) ? presentation->tables.at(name_) : nullptr;
}

void TableHeader::showSortOrder()
{
    const TableLayout current = layout();
    const std::vector<Column>& columns = view_.columns();
    const auto sorted = std::ranges::find(columns, current.sortColumn, &Column::name);
    view_.horizontalHeader()->setSortIndicator(sorted == columns.end() ? -1
                                                                       : static_cast<int>(sorted - columns.begin()),
                                               current.descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    view_.horizontalHeader()->setSortIndicatorShown(sorted != columns.end());
}

// The layout holds the order, so the header's own is put back.
void TableHeader::move(int from, int to)
{
    {
        const QSignalBlocker quiet(view_.horizontalHeader());
        view_.horizontalHeader()->moveSection(to, from);
    }
    const TablePtr whole = table();
    if (!whole || !layout().groupBy.empty())
        return;
    changeLayout([&](TableLayout& next) {
        next.columns = shownColumnNames(*whole, next);
        if (std::max(from, to) >= std::ssize(next.columns))
            return;
        const std::string moved = next.columns[static_cast<std::size_t>(from)];
        next.columns.erase(next.columns.begin() + from);
        next.columns.insert(next.columns.begin() + to, moved);
    });
}

void TableHeader::fillWithColumns(QMenu& menu, const std::function<bool(const std::string&)>& isChecked,
                                  const std::function<void(const std::string&, bool)>& choose)
{
    constexpr int mostTypes = 60;
    const TablePtr whole = table();
    const auto add = [&](QMenu& to, const std::string& title, const std::string& name) {
        QAction* action = to.addAction(menuText(title), this, [choose, name](bool checked) { choose(name, checked); });
        action->setCheckable(true);
        action->setChecked(isChecked(name));
    };
    for (const Column& column : whole->columns)
        add(menu, column.title, column.name);
    menu.addSeparator();
    int types = 0;
    for (const RowType& type : whole->rowTypes) {
        if (type.rowCount == 0 || type.columns.empty() || ++types > mostTypes)
            continue;
        QMenu* fields = menu.addMenu(menuText(type.name));
        for (const Column& field : type.columns) {
            if (!field.name.starts_with("common_"))
                add(*fields, field.name, fieldColumnName(field.name));
        }
    }
}

void TableHeader::fillColumnMenu(QMenu& menu)
{
    if (!table())
        return;
    menu.addAction(tr("Default Columns"), this,
                   [this] { changeLayout([](TableLayout& next) { next.columns.clear(); }); });
    menu.addSeparator();
    const std::vector<std::string> shown = shownColumnNames(*table(), layout());
    fillWithColumns(
        menu, [&](const std::string& name) { return std::ranges::count(shown, name) > 0; },
        [this](const std::string& name, bool checked) {
            if (const TablePtr whole = table())
                changeLayout([&](TableLayout& next) { showColumn(*whole, next, name, checked); });
        });
}

void TableHeader::fillSortMenu(QMenu& menu)
{
    for (const Column& column : view_.columns()) {
        QAction* action = menu.addAction(menuText(column.title), this, [this, name = column.name, unit = column.unit] {
            changeLayout([&](TableLayout& next) { cycleSort(next, {.name = name, .unit = unit}); });
        });
        action->setCheckable(true);
        action->setChecked(layout().sortColumn == column.name);
    }
}

void TableHeader::groupBy(const std::string& column)
{
    changeLayout([&](TableLayout& next) { next = {.columns = next.columns, .groupBy = column}; });
}

void TableHeader::fillGroupMenu(QMenu& menu)
{
    if (!table())
        return;
    const std::string key = layout().groupBy;
    menu.addAction(tr("No Grouping"), this, [this] { groupBy({}); })->setEnabled(!key.empty());
    menu.addSeparator();
    fillWithColumns(
        menu, [&](const std::string& name) { return name == key; },
        [this](const std::string& name, bool checked) { groupBy(checked ? name : std::string()); });
}

void TableHeader::openMenu(const QPoint& point)
{
    QMenu* menu = makeContextMenu(&view_);
    connect(&session_, &Session::presentationChanged, menu, &QMenu::close);
    const int section = view_.horizontalHeader()->logicalIndexAt(point);
    if (section >= 0 && layout().groupBy.empty()) {
        const Column& column = view_.columns().at(static_cast<std::size_t>(section));
        menu->addAction(tr("&Group by %1").arg(menuText(column.title)), this,
                        [this, name = column.name] { groupBy(name); });
        if (const TablePtr whole = table(); whole && whole->span) {
            menu->addAction(tr("Show %1 as a &Lane").arg(menuText(column.title)), this,
                            [this, whole, name = column.name] { session_.madeLanes().add(whole, name); })
                ->setObjectName("laneFromColumn");
        }
        menu->addAction(tr("&Hide %1").arg(menuText(column.title)), this, [this, name = column.name] {
            if (const TablePtr whole = table())
                changeLayout([&](TableLayout& next) { showColumn(*whole, next, name, false); });
        });
    } else {
        menu->addAction(tr("No &Grouping"), this, [this] { groupBy({}); });
    }
    fillColumnMenu(*menu->addMenu(tr("&Columns")));
    menu->popup(view_.horizontalHeader()->viewport()->mapToGlobal(point));
}

}  // namespace tracelane::ui
