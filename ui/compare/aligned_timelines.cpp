#include "ui/compare/aligned_timelines.h"

#include "core/view/indexed_lane.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/widgets/controls.h"

#include <QAbstractScrollArea>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSplitter>

namespace tracelane::ui {
namespace {

using Landmarks = std::vector<std::pair<QString, TimeNs>>;

TimeRange drawnRange(const ComparedSide& side)
{
    return side.time == TimeRange::all() ? side.presentation->mainRange : side.run().extent();
}

TimeRange shifted(TimeRange range, TimeNs by)
{
    return {std::clamp(range.start + by, -latestTime, latestTime), std::clamp(range.end + by, -latestTime, latestTime)};
}

// The run's start, the first mark of each kind, then the first event of each type.
Landmarks landmarksOf(const ComparedSide& side, const Job& job)
{
    const TimeRange range = drawnRange(side);
    Landmarks found{{QObject::tr("the start"), range.start}};
    for (const MarkSet& set : side.presentation->marks) {
        const auto first =
            std::ranges::find_if(set.marks, [&](const Mark& mark) { return range.contains(mark.range.start); });
        if (first != set.marks.end())
            found.emplace_back(QObject::tr("the first %1").arg(plainText(set.noun)), first->range.start);
    }
    const Trace& trace = side.presentation->document->trace();
    std::vector<EventIndex> firstOfType(trace.types().size(), noEvent);
    job.checkStop();
    for (EventIndex event = trace.firstAtOrAfter(range.end + 1), first = trace.firstAtOrAfter(range.start);
         event > first; --event)
        firstOfType[trace.typeId(event - 1)] = event - 1;
    // A text recording may not name an event's system.
    for (const EventIndex event : firstOfType) {
        if (event != noEvent) {
            const std::string& name = trace.type(event).name;
            found.emplace_back(QObject::tr("the first %1").arg(plainText(name.substr(name.find(':') + 1))),
                               trace.time(event));
        }
    }
    return found;
}

}  // namespace

AlignedTimelines::AlignedTimelines(const LaneLayout& lanes, QWidget* parent)
    : QWidget(parent), sessions_{new Session(this), new Session(this)}, captions_{new QLabel, new QLabel},
      choice_(new QComboBox), job_(new LatestJob(this))
{
    choice_->setObjectName("alignAt");
    choice_->setAccessibleName(tr("Align at"));
    choice_->setPlaceholderText(tr("the chosen events"));
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* bar = new QWidget;
    auto* barLayout = new QHBoxLayout(bar);
    barLayout->setContentsMargins(6, 3, 6, 3);
    barLayout->addWidget(makeLabel(tr("Align at")));
    barLayout->addWidget(choice_);
    barLayout->addWidget(makeQuietLabel(tr("or right-click an event in each timeline and choose Align Here")), 1);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    for (std::size_t side = 0; side < 2; ++side) {
        session(side).changeState([&](ViewState& state) { state.lanes = lanes; });
        splitter->addWidget(makeSide(side));
    }
    stackVertically(this, {bar, splitter})->setStretch(1, 1);

    const QList<QAbstractScrollArea*> views = splitter->findChildren<QAbstractScrollArea*>();
    for (const QAbstractScrollArea* from : views) {
        for (const QAbstractScrollArea* to : views)
            connect(from->verticalScrollBar(), &QScrollBar::actionTriggered, to,
                    [from, to] { to->verticalScrollBar()->setValue(from->verticalScrollBar()->sliderPosition()); });
    }
    connect(choice_, &QComboBox::activated, this, [this](int index) {
        anchors_ = choices_.at(static_cast<std::size_t>(index));
        align();
    });
}

// The timelines go before their sessions.
AlignedTimelines::~AlignedTimelines()
{
    delete findChild<QSplitter*>();
}

QWidget* AlignedTimelines::makeSide(std::size_t side)
{
    auto* panel = new TimelinePanel(session(side));
    // Both panels have the same shortcuts.
    for (QAction* action : panel->findChildren<QAction*>() + panel->actions())
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(panel, &TimelinePanel::contextMenuOpening, this, [this, side](QMenu* menu, Item item) {
        if (item && item.table->span) {
            menu->addAction(makeAction(menu, "alignHere", tr("A&lign Here"), {},
                                       [this, side, time = item.table->span(item.row).start] { alignAt(side, time); }));
        }
    });
    connect(sessions_[side], &Session::viewChanged, this, [this, side] { follow(side); });
    connect(sessions_[side], &Session::stateChanged, this, [this, side] {
        session(1 - side).changeState([&](ViewState& state) { state.lanes = session(side).peekState().lanes; });
    });
    captions_[side]->setTextFormat(Qt::RichText);
    captions_[side]->setContentsMargins(6, 2, 6, 2);
    auto* widget = new QWidget;
    stackVertically(widget, {captions_[side], panel})->setStretch(1, 1);
    return widget;
}

void AlignedTimelines::setSides(const ComparedSides& sides)
{
    sides_ = sides;
    choice_->clear();
    // Each timeline has half the height, which the CPUs' lanes would fill.
    if (std::ranges::any_of(sides[0].presentation->lanes,
                            [](const IndexedLanePtr& lane) { return lane->lane().group != cpuGroup; }))
        session(0).changeState(
            [](ViewState& state) { state.lanes.collapsedGroups.try_emplace(std::string(cpuGroup), true); });
    anchors_ = {drawnRange(sides[0]).start, drawnRange(sides[1]).start};
    align();
    job_->start([sides](const Job& job) { return std::array{landmarksOf(sides[0], job), landmarksOf(sides[1], job)}; },
                [this](const std::array<Landmarks, 2>& found) {
                    choices_.clear();
                    for (const auto& [title, time] : found[0]) {
                        if (const auto other = std::ranges::find(found[1], title, &Landmarks::value_type::first);
                            other != found[1].end()) {
                            choices_.push_back({time, other->second});
                            choice_->addItem(title);
                        }
                    }
                    choice_->setCurrentIndex(0);
                });
}

// Both timelines get the same whole range, counted from their anchors, so that they zoom out alike.
void AlignedTimelines::align()
{
    const QScopedValueRollback moving(isMoving_, true);
    const auto unite = [this](TimeRange before, TimeRange after) {
        return shifted(before, -anchors_[0]).united(shifted(after, -anchors_[1]));
    };
    const TimeRange whole = unite(sides_[0].presentation->mainRange, sides_[1].presentation->mainRange);
    const TimeRange compared = unite(drawnRange(sides_[0]), drawnRange(sides_[1]));
    for (std::size_t side = 0; side < 2; ++side) {
        auto widened = std::make_shared<Presentation>(*sides_[side].presentation);
        widened->mainRange = shifted(whole, anchors_[side]);
        session(side).setPresentation(std::move(widened), true);
        session(side).zoomTo(shifted(compared, anchors_[side]));
        session(side).changeState([&](ViewState& state) {
            state.bookmarks.clear();
            if (anchors_[side] != drawnRange(sides_[side]).start)
                state.bookmarks.push_back({{anchors_[side], anchors_[side]}, tr("aligned").toStdString()});
            if (sides_[side].time != TimeRange::all())
                state.bookmarks.push_back({sides_[side].time, tr("compared").toStdString()});
        });
        captions_[side]->setText(sideCaption(side, QString::fromStdString(sides_[side].run().label())));
    }
}

// The other timeline stays where it is.
void AlignedTimelines::alignAt(std::size_t side, TimeNs time)
{
    const TimeRange view = session(1 - side).view();
    anchors_[side] = time;
    choice_->setCurrentIndex(-1);
    align();
    session(1 - side).setView(view);
}

void AlignedTimelines::follow(std::size_t leader)
{
    if (isMoving_)
        return;
    const QScopedValueRollback moving(isMoving_, true);
    const std::size_t follower = 1 - leader;
    const TimeNs offset = anchors_[follower] - anchors_[leader];
    session(follower).setView(shifted(session(leader).view(), offset));
    session(leader).setView(shifted(session(follower).view(), -offset));  // The follower may have met its end.
}

}  // namespace tracelane::ui
