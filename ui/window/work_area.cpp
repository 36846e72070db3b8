#include "ui/window/work_area.h"

#include "ui/inspector/inspector.h"
#include "ui/models/places.h"
#include "ui/panels/statistics_panel.h"
#include "ui/panels/types_panel.h"
#include "ui/session/settings.h"
#include "ui/summary/summary_page.h"
#include "ui/tables/table_tabs.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/widgets/controls.h"

#include <QDockWidget>

namespace tracelane::ui {
namespace {

QDockWidget& dockOf(const QWidget& panel)
{
    return *static_cast<QDockWidget*>(panel.parentWidget());
}

}  // namespace

WorkArea::WorkArea(Session& session, QWidget* parent)
    : QMainWindow(parent), session_(session), timeline_(new TimelinePanel(session)), summary_(new SummaryPage(session)),
      tables_(new TableTabs(session, summary_)), inspector_(new Inspector(session)),
      statistics_(new StatisticsPanel(session))
{
    setWindowFlags(Qt::Widget);
    setCentralWidget(timeline_);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setDocumentMode(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setContextMenuPolicy(Qt::NoContextMenu);

    addPanel(new TypesPanel(session), "typesPanel", tr("Event types"));
    addPanel(tables_, "tablesPanel", tr("Tables"));
    addPanel(inspector_, "inspectorPanel", tr("Inspector"));
    addPanel(statistics_, "statisticsPanel", tr("Statistics"));
    connect(&dockOf(*statistics_), &QDockWidget::visibilityChanged, statistics_, &StatisticsPanel::setInFront);
    setMovable(false);
    arrangeByDefault();

    connect(&session, &Session::stateChanged, this, [this, front = std::string()]() mutable {
        const std::string& wanted = session_.peekState().currentTable;
        if (std::exchange(front, wanted) != wanted && !wanted.empty() && isArranged_)
            bringForward(*tables_);
    });
    connect(&session, &Session::currentChanged, this, [this, &session] {
        if (session.current())
            follow(*inspector_);
    });
    connect(&session, &Session::selectionChanged, this, [this, &session] {
        if (!session.selection().empty())
            follow(*statistics_);
    });
}

void WorkArea::addPanel(QWidget* panel, const QString& name, const QString& title)
{
    QDockWidget* dock = docks_.emplace_back(new QDockWidget(title, this));
    dock->setObjectName(name);
    dock->setWidget(panel);
}

void WorkArea::arrangeByDefault()
{
    for (QDockWidget* dock : docks_) {
        dock->setFloating(false);
        addDockWidget(dock->widget() == tables_ ? Qt::BottomDockWidgetArea : Qt::RightDockWidgetArea, dock);
        dock->show();
    }
    tabifyDockWidget(&dockOf(*inspector_), &dockOf(*statistics_));
    tabifyDockWidget(&dockOf(*statistics_), docks_.front());
    dockOf(*inspector_).raise();
    setDefaultSizes();
}

// The side is narrow enough for the lanes' data to have 65% of the width, from 1366 pixels up.
void WorkArea::setDefaultSizes()
{
    setCorner(Qt::BottomRightCorner, Qt::BottomDockWidgetArea);
    resizeDocks({&dockOf(*inspector_)}, {std::clamp(window()->width() / 5, 220, 420)}, Qt::Horizontal);
    resizeDocks({&dockOf(*tables_)}, {window()->height() * 3 / 10}, Qt::Vertical);
}

// Release 1.0 had the event types on the left and a wide side panel. What a user closed or moved stays so.
void WorkArea::adoptLayoutOfRelease1()
{
    QDockWidget* types = docks_.front();
    QDockWidget& inspector = dockOf(*inspector_);
    if (dockWidgetArea(types) == Qt::LeftDockWidgetArea && !types->isFloating() && !inspector.isFloating())
        tabifyDockWidget(&inspector, types);
    setDefaultSizes();
}

// A title bar is only a handle, and takes room, so it is there while the panels are being moved.
void WorkArea::setMovable(bool movable)
{
    for (QDockWidget* dock : docks_) {
        const std::unique_ptr<QWidget> old(dock->titleBarWidget());
        QWidget* none = movable || dock->isFloating() ? nullptr : new QWidget;
        if (none)
            stackVertically(none, {});
        dock->setTitleBarWidget(none);
    }
}

QList<QAction*> WorkArea::makeActions()
{
    QList<QAction*> made;
    for (QDockWidget* dock : docks_) {
        QAction* toggle = made.emplace_back(dock->toggleViewAction());
        toggle->setObjectName(dock->objectName() + "Shown");
        toggle->setShortcut(QStringLiteral("Ctrl+%1").arg(made.size()));
        connect(toggle, &QAction::triggered, dock, &QDockWidget::raise);
    }
    made << makeSeparator(this);
    made.emplace_back(makeAction(this, "movePanels", tr("&Move Panels"), {}, [this](bool on) { setMovable(on); }))
        ->setCheckable(true);
    made << makeAction(this, "resetPanels", tr("&Reset Panels"), {}, [this, move = made.last()] {
        arrangeByDefault();
        setMovable(move->isChecked());
        follow(*inspector_);
    });
    return made;
}

void WorkArea::bringForward(QWidget& panel)
{
    dockOf(panel).show();
    dockOf(panel).raise();
}

// A panel that the user has closed stays closed.
void WorkArea::follow(QWidget& panel)
{
    if (!dockOf(panel).isHidden() && !dockOf(panel).isFloating())
        dockOf(panel).raise();
}

void WorkArea::showFirstPanel()
{
    follow(worstFinding(*session_.presentation()) ? static_cast<QWidget&>(*inspector_) : *statistics_);
}

QByteArray WorkArea::savedLayout() const
{
    return isArranged_ ? saveState(Settings::version) : Settings().panels();
}

void WorkArea::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(isArranged_, true))
        return;
    const Settings settings;
    arrangeByDefault();
    if (!restoreState(settings.panels(), Settings::version) && restoreState(settings.panelsOfRelease1(), 1))
        adoptLayoutOfRelease1();
    setMovable(false);
}

}  // namespace tracelane::ui
