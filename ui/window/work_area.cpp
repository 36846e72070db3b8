#include "ui/window/work_area.h"

#include "ui/inspector/inspector.h"
#include "ui/models/value_text.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/statistics_panel.h"
#include "ui/panels/types_panel.h"
#include "ui/session/settings.h"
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
    : QMainWindow(parent), timeline_(new TimelinePanel(session)), tables_(new TableTabs(session)),
      inspector_(new Inspector(session)), statistics_(new StatisticsPanel(session)),
      findings_(new FindingsPanel(session))
{
    setWindowFlags(Qt::Widget);
    setCentralWidget(timeline_);
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setDocumentMode(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setContextMenuPolicy(Qt::NoContextMenu);

    addPanel(new TypesPanel(session), "typesPanel", tr("Event types"));
    addPanel(tables_, "tablesPanel", tr("Tables"));
    addPanel(inspector_, "inspectorPanel", tr("Inspector"));
    addPanel(statistics_, "statisticsPanel", tr("Statistics"));
    QDockWidget* findings = addPanel(findings_, "findingsPanel", tr("Findings"));
    setMovable(false);
    arrangeByDefault();

    connect(findings_, &FindingsPanel::countChanged, this, [this, findings](std::size_t count) {
        hasFindings_ = count > 0;
        findings->setWindowTitle(hasFindings_ ? tr("Findings (%1)").arg(countText(count)) : tr("Findings"));
    });
    connect(&session, &Session::currentChanged, this, [this, &session] {
        if (session.current() && !findings_->isLeading())
            follow(*inspector_);
    });
    connect(&session, &Session::selectionChanged, this, [this, &session] {
        if (!session.selection().empty())
            follow(*statistics_);
    });
}

QDockWidget* WorkArea::addPanel(QWidget* panel, const QString& name, const QString& title)
{
    QDockWidget* dock = docks_.emplace_back(new QDockWidget(title, this));
    dock->setObjectName(name);
    dock->setWidget(panel);
    return dock;
}

void WorkArea::arrangeByDefault()
{
    const std::array areas{Qt::LeftDockWidgetArea, Qt::BottomDockWidgetArea, Qt::RightDockWidgetArea};
    for (std::size_t at = 0; at < docks_.size(); ++at) {
        docks_[at]->setFloating(false);
        addDockWidget(areas[std::min(at, areas.size() - 1)], docks_[at]);
        if (at >= areas.size())
            tabifyDockWidget(docks_[at - 1], docks_[at]);
        docks_[at]->show();
    }
    const int em = fontMetrics().horizontalAdvance('0');
    resizeDocks({docks_[0], docks_[2]},
                {std::clamp(width() / 7, 29 * em, 32 * em), std::clamp(width() / 4, 40 * em, 56 * em)}, Qt::Horizontal);
    resizeDocks({docks_[1]}, {height() * 3 / 10}, Qt::Vertical);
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
        showFirstPanel();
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
    follow(hasFindings_ ? static_cast<QWidget&>(*findings_) : *statistics_);
}

QByteArray WorkArea::savedLayout() const
{
    return isArranged_ ? saveState(Settings::version) : pendingLayout_;
}

void WorkArea::restoreLayout(const QByteArray& saved)
{
    pendingLayout_ = saved;
}

void WorkArea::showEvent(QShowEvent* /*event*/)
{
    if (std::exchange(isArranged_, true))
        return;
    if (!restoreState(pendingLayout_, Settings::version))
        arrangeByDefault();
    setMovable(false);
}

}  // namespace tracelane::ui
