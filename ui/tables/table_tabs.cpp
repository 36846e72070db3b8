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

TableTabs::TableTabs(Session& session, QWidget* summary, QWidget* parent)
    : QTabWidget(parent), session_(session), events_(new TablePage(session, "events"))
{
    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Tables"));
    tabs_.push_back({summary->objectName(), tr("Summary"), {}, adopt(summary)});
    tabs_.push_back({"events", tr("Events"), {}, adopt(events_)});
    tabs_.push_back({"plots", tr("Plots")});
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed)
            tabs_.push_back({qString(spec.name), menuText(spec.title), plainToolTip(plainText(spec.help))});
    }
    setCornerWidget(makeMenuButton("allTables", tr("More tables"), [this](QMenu& menu) { fillMenu(menu); }));
    updateTabs();

    for (const auto signal : {&Session::presentationChanged, &Session::presentationExtended, &Session::stateChanged})
        connect(&session, signal, this, &TableTabs::updateTabs);
    connect(this, &QTabWidget::currentChanged, this, [this] {
        if (!isUpdating_ && currentWidget())
            session_.changeState(
                [&](ViewState& state) { state.currentTable = currentWidget()->objectName().toStdString(); });
    });
}

QWidget* TableTabs::adopt(QWidget* page)
{
    page->setParent(this);
    page->hide();
    const auto* table = qobject_cast<TablePage*>(page);
    if (table = table ? table : page->findChild<TablePage*>(); table) {
        connect(table, &TablePage::cellMenuOpening, this, &TableTabs::cellMenuOpening);
        connect(table, &TablePage::message, this, &TableTabs::message);
        connect(table, &TablePage::copyRequested, this, &TableTabs::copyRequested);
    }
    return page;
}

void TableTabs::addPage(QWidget* page, const QString& title)
{
    tabs_.push_back({page->objectName(), title, {}, adopt(page)});
    added_ << page->objectName();
    updateTabs();
}

QWidget* TableTabs::pageOf(Tab& tab)
{
    if (!tab.page && tab.name == "plots")
        tab.page = adopt(new PlotsPage(session_));
    else if (!tab.page)
        tab.page = adopt(new TablePage(session_, tab.name.toStdString()));
    return tab.page;
}

TablePage& TableTabs::currentPage() const
{
    auto* page = qobject_cast<TablePage*>(currentWidget());
    if (auto* inner = currentWidget() ? currentWidget()->findChild<TablePage*>() : nullptr; inner && inner->isVisible())
        page = inner;
    return page ? *page : *events_;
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

std::vector<TableTabs::Tab> TableTabs::wantedTabs()
{
    constexpr qsizetype mostTabs = 6;
    std::vector<Tab> wanted{tabs_.front()};
    const auto add = [&](const QString& name, const QString& shortTitle = {}) {
        const auto found = std::ranges::find(tabs_, name, &Tab::name);
        if (found != tabs_.end() && std::ranges::count(wanted, name, &Tab::name) == 0)
            wanted.push_back({name, shortTitle.isEmpty() ? found->title : shortTitle, found->tip, pageOf(*found)});
    };
    const auto addIfFilled = [&](const QString& name, const QString& shortTitle) {
        if (rowsOf(name) > 0)
            add(name, shortTitle);
    };
    QString commands = "block-requests";
    for (const Tab& tab : tabs_) {
        const QString& name = tab.name;
        if (name.endsWith("-commands") && rowsOf(name) > (commands.endsWith("-commands") ? rowsOf(commands) : 0))
            commands = name;
    }
    addIfFilled("stalls", tr("Stalls"));
    addIfFilled(commands, commands.endsWith("-commands") ? tr("Commands") : tr("Requests"));
    addIfFilled("io-by-file", tr("Files"));
    add("events");
    if (session_.presentation() && session_.presentation()->isComplete && std::ssize(wanted) + added_.size() < mostTabs)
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
        if (tab.name == qString(session_.peekState().currentTable))
            front = place;
        ++place;
    }
    setCurrentIndex(front);
}

void TableTabs::fillMenu(QMenu& menu)
{
    auto* empty = new QMenu(tr("Empty in This Recording"), &menu);
    empty->setToolTipsVisible(true);
    for (const Tab& tab : tabs_) {
        const auto show = [this, name = tab.name] {
            session_.changeState([&](ViewState& state) { state.currentTable = name.toStdString(); });
            currentWidget()->setFocus();
        };
        const bool isTable = tab.page == events_ || Document::findSpec(tab.name.toStdString());
        const bool isEmpty = isTable && rowsOf(tab.name) == 0;
        (isEmpty ? *empty : menu).addAction(tab.title, this, show)->setToolTip(tab.tip);
    }
    menu.addSeparator();
    menu.addMenu(empty);
}

}  // namespace tracelane::ui
