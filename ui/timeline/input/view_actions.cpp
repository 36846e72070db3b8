#include "ui/timeline/input/view_actions.h"

#include "ui/session/made_lanes.h"
#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/timeline/input/lane_keys.h"
#include "ui/timeline/model/navigation.h"
#include "ui/widgets/controls.h"

#include <QActionGroup>
#include <QMenu>

namespace tracelane::ui {

ViewActions::ViewActions(TimelineContext& context, LaneModel& model, LaneView& view)
    : QObject(&view), timeMenu(new QMenu(tr("&Time"), &view)), laneMenu(new QMenu(tr("&Lanes"), &view)),
      context_(context), session_(context.session()), model_(model), view_(view)
{
    timeMenu->menuAction()->setObjectName("timeMenu");
    laneMenu->menuAction()->setObjectName("laneMenu");
    addZooming();
    addTimeDisplays();
    addLaneActions();
    addLayoutActions();
    hideUnmatched_ =
        makeAction(this, "hideUnmatched", tr("&Hide What the Filter Does Not Match"), Qt::Key_H,
                   [this](bool on) { session_.changeState([on](ViewState& state) { state.hideUnmatched = on; }); });
    hideUnmatched_->setCheckable(true);
    colorByType_ = makeAction(this, "colorByType", tr("&Colour Events by Type"), {},
                              [this] { session_.changeState([](ViewState& state) { state.colorBy.clear(); }); });
    ofEvents = {hideUnmatched_, colorByType_};
    connect(&session_, &Session::stateChanged, this, &ViewActions::follow);
    connect(view.selectionModel(), &QItemSelectionModel::currentChanged, this, &ViewActions::follow);
    follow();
}

void ViewActions::addZooming()
{
    const auto step = [this](const char* name, const QString& text, Qt::Key key) {
        return makeAction(this, name, text, key, [this, key] { stepView(context_, key); });
    };
    zooming = {
        step("zoomIn", tr("Zoom &In"), Qt::Key_W), step("zoomOut", tr("Zoom &Out"), Qt::Key_S),
        makeAction(this, "zoomToSelection", tr("Zoom to &Selection"), Qt::Key_F, [this] { zoomToChosen(session_); }),
        makeAction(this, "zoomToAll", tr("Zoom to &Whole Recording"), Qt::Key_0, [this] { zoomHome(session_); })};
    zooming[0]->setShortcuts({Qt::Key_W, Qt::Key_Plus, Qt::Key_Equal});
    zooming[1]->setShortcuts({Qt::Key_S, Qt::Key_Minus});
    for (int at = 0; const char* name : {"zoom-in", "zoom-out", "zoom-selection", "zoom-all"})
        zooming[at++]->setIcon(icon(name));
    zooming[2]->setIconText(tr("Zoom to selection"));
    zooming[3]->setIconText(tr("Show all"));
    panning = {step("panLeft", tr("Pan Left"), Qt::Key_A), step("panRight", tr("Pan Right"), Qt::Key_D)};
}

void ViewActions::addTimeDisplays()
{
    auto* group = new QActionGroup(this);
    const auto add = [&](const char* name, const QString& text, TimeDisplay display) {
        QAction* action = makeAction(this, name, text, {}, [this, display] {
            session_.changeState([display](ViewState& state) { state.timeDisplay = display; });
        });
        action->setCheckable(true);
        action->setData(static_cast<int>(display));
        timeMenu->addAction(group->addAction(action));
    };
    add("timeFromStart", tr("From the &Start"), TimeDisplay::FromStart);
    add("timeOnTraceClock", tr("On the &Recording's Clock"), TimeDisplay::TraceClock);
    add("timeOnWallClock", tr("As the Time of &Day"), TimeDisplay::WallClock);
}

void ViewActions::addLaneActions()
{
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key, auto change) {
        QAction* action = makeAction(this, name, text, key, [this, change] {
            if (const LaneNode* node = view_.currentNode()) {
                change(*node);
                view_.scrollTo(view_.currentIndex());
            }
        });
        ofLane_ << action;
        return action;
    };
    const auto resize = [this](const LaneNode& node, double factor) {
        if (const int height = view_.visualRect(model_.indexOf(&node)).height(); height > 0 && !node.isGroup())
            model_.setHeight(node, qRound(height * factor));
    };
    pin_ = add("pinLane", tr("&Pin to Top"), Qt::Key_P, [this](const LaneNode& node) { model_.togglePinned(node); });
    pin_->setCheckable(true);
    hide_ = add("hideLane", tr("&Hide"), Qt::SHIFT | Qt::Key_H, [this](const LaneNode& node) { model_.hide(node); });
    add("moveLaneUp", tr("Move &Up"), Qt::ALT | Qt::Key_Up,
        [this](const LaneNode& node) { model_.move(node, node.row - 1); });
    add("moveLaneDown", tr("Move &Down"), Qt::ALT | Qt::Key_Down,
        [this](const LaneNode& node) { model_.move(node, node.row + 1); });
    add("growLane", tr("&Taller"), Qt::Key_T, [resize](const LaneNode& node) { resize(node, 1.5); });
    add("shrinkLane", tr("&Shorter"), Qt::SHIFT | Qt::Key_T, [resize](const LaneNode& node) { resize(node, 1 / 1.5); });
    laneMenu->addActions(ofLane_);
}

void ViewActions::addLayoutActions()
{
    laneMenu->addSeparator();
    laneMenu->addAction(
        makeAction(this, "expandLanes", tr("&Expand All"), {}, [this] { model_.setAllCollapsed(false); }));
    laneMenu->addAction(
        makeAction(this, "collapseLanes", tr("&Collapse All"), {}, [this] { model_.setAllCollapsed(true); }));
    hiddenMenu_ = laneMenu->addMenu(tr("Show Hidde&n"));
    hiddenMenu_->setObjectName("hiddenLanes");
    hiddenMenu_->menuAction()->setObjectName("hiddenLanesMenu");
    connect(hiddenMenu_, &QMenu::aboutToShow, this, &ViewActions::fillHiddenMenu);
    laneMenu->addAction(makeAction(this, "resetLanes", tr("&Reset Lanes"), {},
                                   [this] { session_.changeState([](ViewState& state) { state.lanes = {}; }); }));
}

void ViewActions::fillHiddenMenu()
{
    hiddenMenu_->clear();
    hiddenMenu_->addAction(tr("&All"), this,
                           [this] { session_.changeState([](ViewState& state) { state.lanes.hidden.clear(); }); });
    hiddenMenu_->addSeparator();
    for (const auto& [id, title] : model_.hiddenTitles()) {
        hiddenMenu_->addAction(menuText(title), this, [this, shown = id] {
            session_.changeState([&](ViewState& state) { state.lanes.hidden.erase(shown); });
        });
    }
}

void ViewActions::follow()
{
    const ViewState& state = session_.peekState();
    const PresentationPtr& presentation = session_.presentation();
    for (QAction* action : zooming + panning + ofEvents + laneMenu->actions())
        action->setEnabled(presentation != nullptr);
    for (QAction* action : timeMenu->actions()) {
        const auto display = static_cast<TimeDisplay>(action->data().toInt());
        action->setEnabled(presentation && TimeFormat(display, presentation->document->trace()).display() == display);
        action->setChecked(display == session_.timeFormat().display());
    }
    const LaneNode* node = view_.currentNode();
    for (QAction* action : ofLane_)
        action->setEnabled(node && node != model_.pinnedGroup());
    hide_->setText(node && node->lane && node->lane->lane().group == MadeLanes::group ? tr("&Remove") : tr("&Hide"));
    pin_->setEnabled(node && !node->isGroup() && !node->isThreadDetail());
    pin_->setChecked(node && node->parent == model_.pinnedGroup());
    hiddenMenu_->menuAction()->setEnabled(!model_.hiddenTitles().empty());
    hideUnmatched_->setChecked(state.hideUnmatched);
    colorByType_->setEnabled(!state.colorBy.empty());
}

}  // namespace tracelane::ui
