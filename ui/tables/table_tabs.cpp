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

TableTabs::TableTabs(Session& session, QWidget* parent) : QTabWidget(parent), session_(session)
{
    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Tables"));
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
    setCornerWidget(makeMenuButton("allTables", tr("All tables"), [this](QMenu& menu) { fillMenu(menu); }));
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
    updateTabs();
}

TablePage& TableTabs::currentPage() const
{
    auto* page = qobject_cast<TablePage*>(currentWidget());
    return page ? *page : *pages_.front();
}

TablePage& TableTabs::showCurrentPage()
{
    setCurrentWidget(&currentPage());
    return currentPage();
}

bool TableTabs::isEmpty(const Tab& tab) const
{
    const PresentationPtr& presentation = session_.presentation();
    const auto* page = qobject_cast<TablePage*>(tab.page);
    if (!page || page == pages_.front())
        return false;
    return !presentation || !presentation->tables.contains(page->tableName()) ||
           presentation->tables.at(page->tableName())->isBlank();
}

// Tabs are removed, not hidden: with its last tab hidden, Qt's tab bar scrolls the others out of sight.
void TableTabs::updateTabs()
{
    const QScopedValueRollback updating(isUpdating_, true);
    const QString wanted = qString(session_.peekState().currentTable);
    int front = 0;
    int place = 0;
    for (const Tab& tab : tabs_) {
        const bool isWanted = tab.page->objectName() == wanted;
        const bool isThere = widget(place) == tab.page;
        if (isWanted || !isEmpty(tab)) {
            if (!isThere)
                setTabToolTip(insertTab(place, tab.page, tab.title), tab.tip);
            front = isWanted ? place : front;
            ++place;
        } else if (isThere) {
            removeTab(place);
        }
    }
    setCurrentIndex(front);
}

void TableTabs::fillMenu(QMenu& menu)
{
    for (const bool empty : {false, true}) {
        for (const Tab& tab : tabs_) {
            if (isEmpty(tab) != empty)
                continue;
            const auto show = [this, name = tab.page->objectName().toStdString()] {
                session_.changeState([&](ViewState& state) { state.currentTable = name; });
                currentWidget()->setFocus();
            };
            menu.addAction(empty ? tr("%1 (empty)").arg(tab.title) : tab.title, this, show)->setToolTip(tab.tip);
        }
        menu.addSeparator();
    }
}

}  // namespace tracelane::ui
