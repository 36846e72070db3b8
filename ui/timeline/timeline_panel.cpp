#include "ui/timeline/timeline_panel.h"

#include "ui/timeline/input/lane_gestures.h"
#include "ui/timeline/input/lane_keys.h"
#include "ui/timeline/input/navigate_actions.h"
#include "ui/timeline/input/view_actions.h"
#include "ui/timeline/views/color_legend.h"
#include "ui/timeline/views/overview.h"
#include "ui/timeline/views/ruler.h"
#include "ui/widgets/controls.h"

#include "ui/timeline/views/group_bar.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/png_file.h"
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace tracelane::ui {

struct TimelinePanel::Parts {
    Parts(Session& session, TimelinePanel& panel)
        : model(session), context(session, model, panel), store(session), overview(context), ruler(context),
          view(context, model, store), groupBar(model, view), legend(session, store), gestures(context, model, view),
          keys(context, model, view), viewing(context, model, view), navigating(context, panel)
    {
    }

    QList<QAction*> separated(std::initializer_list<QList<QAction*>> groups)
    {
        QList<QAction*> all;
        for (const QList<QAction*>& group : groups) {
            if (!all.empty())
                all << makeSeparator(&context);
            all += group;
        }
        return all;
    }

    LaneModel model;
    TimelineContext context;
    LaneStore store;
    Overview overview;
    Ruler ruler;
    LaneView view;
    GroupBar groupBar;
    ColorLegend legend;
    LaneGestures gestures;
    LaneKeys keys;
    ViewActions viewing;
    NavigateActions navigating;
    LatestJob saving;
    QList<QAction*> pictures;
};

TimelinePanel::TimelinePanel(Session& session, QWidget* parent)
    : QWidget(parent), parts_(std::make_unique<Parts>(session, *this))
{
    Parts& parts = *parts_;
    setObjectName("timeline");
    setAccessibleName(tr("Timeline"));
    stackVertically(this, {&parts.overview, &parts.ruler, &parts.view, &parts.legend, &parts.groupBar});
    for (QWidget* widget : std::initializer_list<QWidget*>{this, &parts.overview, &parts.ruler}) {
        widget->setFocusPolicy(Qt::ClickFocus);
        widget->setFocusProxy(&parts.view);
    }
    parts.view.setFocusPolicy(Qt::StrongFocus);

    parts.pictures = {makeAction(this, "copyPicture", tr("Copy Timeline as &Picture"), Qt::CTRL | Qt::SHIFT | Qt::Key_P,
                                 [this] { QGuiApplication::clipboard()->setImage(picture()); }),
                      makeAction(this, "savePicture", tr("Save Timeline as Pict&ure…"), {}, [this] { savePicture(); })};
    const auto enablePictures = [this, &session] {
        for (QAction* action : parts_->pictures)
            action->setEnabled(session.presentation() != nullptr);
    };
    enablePictures();
    connect(&session, &Session::presentationChanged, this, enablePictures);
    connect(&parts.saving, &LatestJob::failed, &session, &Session::failed);
    addActions(viewActions() + navigateActions() + pictureActions());

    connect(&parts.gestures, &LaneGestures::menuWanted, this, &TimelinePanel::openLaneMenu);
    connect(&parts.ruler, &Ruler::menuWanted, this, &TimelinePanel::openRulerMenu);
}

TimelinePanel::~TimelinePanel() = default;

QList<QAction*> TimelinePanel::viewActions() const
{
    const ViewActions& actions = parts_->viewing;
    return parts_->separated(
        {actions.zooming + actions.panning,
         QList{actions.laneMenu->menuAction(), actions.timeMenu->menuAction()} + actions.ofEvents});
}

QList<QAction*> TimelinePanel::navigateActions() const
{
    const NavigateActions& actions = parts_->navigating;
    return parts_->separated({actions.primarySteps + actions.otherSteps, actions.history + QList{actions.goToTime},
                              actions.markers, actions.bookmarks});
}

QList<QAction*> TimelinePanel::pictureActions() const
{
    return parts_->pictures;
}

QList<QAction*> TimelinePanel::toolBarActions() const
{
    return parts_->navigating.primarySteps + QList{parts_->viewing.zooming.back()};
}

QList<std::pair<QString, QString>> TimelinePanel::gestures()
{
    return {{tr("Ctrl+wheel, pinch"), tr("Zoom at the pointer")},
            {tr("Shift+wheel, middle drag, Alt+drag"), tr("Pan")},
            {tr("Click"), tr("Inspect an event or a span")},
            {tr("Double click"), tr("Zoom to the burst, then to the span")},
            {tr("Drag"), tr("Select a range on these lanes")},
            {tr("Drag on the ruler"), tr("Select a range on every lane")},
            {tr("Shift+click"), tr("Extend the range")},
            {tr("Ctrl+drag, Ctrl+click"), tr("Add a range or an item")},
            {tr("Click a burst on the ruler"), tr("Select it")},
            {tr("Click a lane's title"), tr("Select the lane; with Ctrl or Shift, several")},
            {tr("Drag a lane's title or lower edge"), tr("Move or resize the lane")},
            {tr("Up, Down"), tr("Previous or next lane")},
            {tr("Left, Right"), tr("Previous or next item on the lane")},
            {tr("Space"), tr("Open or close the group")}};
}

void TimelinePanel::showLane(const std::string& id)
{
    parts_->view.showLane(id);
}

QImage TimelinePanel::picture()
{
    TimelineContext& context = parts_->context;
    const std::optional<int> pointer = context.pointer();
    context.setPointer(std::nullopt);
    context.hideCard();
    const QImage image = grab(QRect(0, 0, parts_->view.viewport()->width(),
                                    parts_->groupBar.isVisible() ? parts_->groupBar.y() : height()))
                             .toImage();
    context.setPointer(pointer);
    return image;
}

void TimelinePanel::savePicture()
{
    askToSave(this, tr("Save the timeline as a picture"), tr("PNG pictures (*.png)"), "timeline.png",
              [this, image = picture()](const std::filesystem::path& path) {
                  const auto write = [image, path](const Job& /*job*/) {
                      writePng(image, path);
                      return true;
                  };
                  parts_->saving.start(write, [](bool /*isSaved*/) {});
              });
}

void TimelinePanel::openLaneMenu(QPoint position, Item item)
{
    Parts& parts = *parts_;
    QMenu* menu = makeContextMenu(this);
    if (mapFromGlobal(position).x() < parts.context.left() && !item) {
        menu->addActions(parts.viewing.laneMenu->actions());
    } else {
        emit contextMenuOpening(menu, item);
        menu->addSeparator();
        menu->addActions(parts.viewing.zooming.mid(2));
        menu->addSeparator();
        parts.navigating.addPlaceActions(*menu);
        menu->addSeparator();
        menu->addMenu(parts.viewing.laneMenu);
        menu->addAction(parts.pictures.front());
    }
    menu->popup(position);
}

void TimelinePanel::openRulerMenu(QPoint position, std::optional<std::size_t> bookmark)
{
    QMenu* menu = makeContextMenu(this);
    if (bookmark) {
        parts_->navigating.addBookmarkActions(*menu, *bookmark);
    } else {
        menu->addActions(parts_->viewing.timeMenu->actions());
        menu->addSeparator();
        menu->addAction(parts_->navigating.goToTime);
        parts_->navigating.addPlaceActions(*menu);
    }
    menu->popup(position);
}

void TimelinePanel::changeEvent(QEvent* event)
{
    if (parts_ && (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)) {
        parts_->context.restyle(*this);
        parts_->legend.refresh();
    }
    QWidget::changeEvent(event);
}

}  // namespace tracelane::ui
