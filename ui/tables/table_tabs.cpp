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
    addTab(pages_.emplace_back(new TablePage(session, "events")), tr("Events"));
    addTab(new PlotsPage(session), tr("Plots"));
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (!spec.listed)
            continue;
        const int tab = addTab(pages_.emplace_back(new TablePage(session, spec.name)), menuText(spec.title));
        setTabToolTip(tab, plainToolTip(plainText(spec.help)));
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

bool TableTabs::isEmpty(int tab) const
{
    const PresentationPtr& presentation = session_.presentation();
    const auto* page = qobject_cast<TablePage*>(widget(tab));
    if (!page || page == pages_.front())
        return false;
    return !presentation || !presentation->tables.contains(page->tableName()) ||
           presentation->tables.at(page->tableName())->rowCount == 0;
}

void TableTabs::updateTabs()
{
    const QScopedValueRollback updating(isUpdating_, true);
    const QString wanted = qString(session_.state().currentTable);
    int front = 0;
    for (int tab = 0; tab < count(); ++tab) {
        if (widget(tab)->objectName() == wanted)
            front = tab;
        if (const bool shown = tab == front || !isEmpty(tab); shown != isTabVisible(tab))
            setTabVisible(tab, shown);
    }
    setCurrentIndex(front);
}

void TableTabs::fillMenu(QMenu& menu)
{
    for (const bool empty : {false, true}) {
        for (int tab = 0; tab < count(); ++tab) {
            if (isEmpty(tab) != empty)
                continue;
            const std::string name = widget(tab)->objectName().toStdString();
            menu.addAction(empty ? tr("%1 (empty)").arg(tabText(tab)) : tabText(tab), this,
                           [this, name] {
                               session_.changeState([&](ViewState& state) { state.currentTable = name; });
                               currentWidget()->setFocus();
                           })
                ->setToolTip(tabToolTip(tab));
        }
        menu.addSeparator();
    }
}

}  // namespace tracelane::ui
