#include "ui/tables/table_tabs.h"

#include "ui/models/value_text.h"
#include "ui/plots/plots_page.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"

#include <QMenu>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QToolButton>

namespace tracelane::ui {

TableTabs::TableTabs(Session& session, QWidget* summary, QWidget* parent) : QTabWidget(parent), session_(session)
{
    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Tables"));
    tabs_.push_back({summary, tr("Summary"), {}});
    tabs_.push_back({pages_.emplace_back(new TablePage(session, "events")), tr("Events"), {}});
    tabs_.push_back({new PlotsPage(session), tr("Plots"), {}});
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed) {
            tabs_.push_back({pages_.emplace_back(new TablePage(session, spec.name)), menuText(spec.title),
                             plainToolTip(plainText(spec.help))});
        }
    }
    for (const Tab& tab : tabs_) {
        tab.page->setParent(this);
        tab.page->hide();
    }
    setCornerWidget(makeMenuButton("allTables", tr("More tables"), [this](QMenu& menu) { fillMenu(menu); }));
    updateTabs();

    connect(&session, &Session::presentationChanged, this, &TableTabs::updateTabs);
    connect(&session, &Session::stateChanged, this, &TableTabs::updateTabs);
    connect(this, &QTabWidget::currentChanged, this, [this] {
        if (!isUpdating_ && currentWidget())
            session_.changeState(
                [&](ViewState& state) { state.currentTable = currentWidget()->objectName().toStdString(); });
    });
}

void TableTabs::addPage(QWidget* page, const QString& title)
{
    page->setParent(this);
    page->hide();
    tabs_.push_back({page, title, {}});
    added_ << page->objectName();

    // A table inside it is served by whatever serves the event table.
    if (const auto* table = page->findChild<TablePage*>()) {
        connect(table, &TablePage::cellMenuOpening, pages_.front(), &TablePage::cellMenuOpening);
        connect(table, &TablePage::message, pages_.front(), &TablePage::message);
        connect(table, &TablePage::copyRequested, pages_.front(), &TablePage::copyRequested);
    }
    updateTabs();
}

TablePage& TableTabs::currentPage() const
{
    auto* page = qobject_cast<TablePage*>(currentWidget());
    if (auto* inner = currentWidget() ? currentWidget()->findChild<TablePage*>() : nullptr; inner && inner->isVisible())
        page = inner;
    return page ? *page : *pages_.front();
}

TablePage& TableTabs::showCurrentPage()
{
    if (!currentPage().isVisible())
        setCurrentWidget(&currentPage());
    return currentPage();
}

std::size_t TableTabs::rowsOf(const QString& name) const
{
    const PresentationPtr& shown = session_.presentation();
    if (!shown || !shown->tables.contains(name.toStdString()))
        return 0;
    const Table& table = *shown->tables.at(name.toStdString());
    return table.isBlank() ? 0 : table.rowCount;
}

std::vector<TableTabs::Tab> TableTabs::wantedTabs() const
{
    constexpr qsizetype mostTabs = 6;
    std::vector<Tab> wanted{tabs_.front()};
    const auto add = [&](const QString& name, const QString& shortTitle = {}) {
        const auto isNamed = [&](const Tab& tab) { return tab.page->objectName() == name; };
        const auto found = std::ranges::find_if(tabs_, isNamed);
        if (found != tabs_.end() && std::ranges::none_of(wanted, isNamed))
            wanted.push_back({found->page, shortTitle.isEmpty() ? found->title : shortTitle, found->tip});
    };
    const auto addIfFilled = [&](const QString& name, const QString& shortTitle) {
        if (rowsOf(name) > 0)
            add(name, shortTitle);
    };
    QString commands = "block-requests";
    for (const Tab& tab : tabs_) {
        const QString name = tab.page->objectName();
        if (name.endsWith("-commands") && rowsOf(name) > (commands.endsWith("-commands") ? rowsOf(commands) : 0))
            commands = name;
    }
    addIfFilled("stalls", tr("Stalls"));
    addIfFilled(commands, commands.endsWith("-commands") ? tr("Commands") : tr("Requests"));
    addIfFilled("io-by-file", tr("Files"));
    add("events");
    if (std::ssize(wanted) + added_.size() < mostTabs)
        add("plots");
    for (const QString& name : added_)
        add(name);
    add(qString(session_.peekState().currentTable));
    return wanted;
}

// Tabs are removed, not hidden: with its last tab hidden, Qt's tab bar scrolls the others out of sight.
void TableTabs::updateTabs()
{
    const QScopedValueRollback updating(isUpdating_, true);
    const std::vector<Tab> wanted = wantedTabs();
    for (int place = count() - 1; place >= 0; --place) {
        if (std::ranges::count(wanted, widget(place), &Tab::page) == 0)
            removeTab(place);
    }
    int front = 0;
    for (int place = 0; const Tab& tab : wanted) {
        if (widget(place) != tab.page) {
            removeTab(indexOf(tab.page));
            setTabToolTip(insertTab(place, tab.page, tab.title), tab.tip);
        }
        if (tabText(place) != tab.title)
            setTabText(place, tab.title);
        if (tab.page->objectName() == qString(session_.peekState().currentTable))
            front = place;
        ++place;
    }
    setCurrentIndex(front);
}

void TableTabs::fillMenu(QMenu& menu)
{
    auto* empty = new QMenu(tr("Without Rows"), &menu);
    empty->setToolTipsVisible(true);
    for (const Tab& tab : tabs_) {
        const QString name = tab.page->objectName();
        const auto show = [this, name] {
            session_.changeState([&](ViewState& state) { state.currentTable = name.toStdString(); });
            currentWidget()->setFocus();
        };
        const bool isEmpty = qobject_cast<TablePage*>(tab.page) && rowsOf(name) == 0;
        (isEmpty ? *empty : menu).addAction(tab.title, this, show)->setToolTip(tab.tip);
    }
    menu.addSeparator();
    menu.addMenu(empty);
}

}  // namespace tracelane::ui
