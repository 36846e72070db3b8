#include "ui/record/live_view.h"

#include "core/base/text.h"
#include "core/document/source.h"
#include "core/record/recorder.h"
#include "core/view/indexed_lane.h"

#include <QScopedValueRollback>

namespace tracelane::ui {
namespace {

constexpr std::chrono::milliseconds liveRefreshInterval{200};

// IOPS and throughput are what one watches, so their group starts open. Empty if there is none.
std::string busiestRateGroup(const Presentation& presentation)
{
    const IndexedLane* busiest = nullptr;
    for (const IndexedLanePtr& lane : presentation.lanes) {
        // A bus comes before its disks, which have about as many requests, and keeps the lead.
        if (lane->lane().kind == LaneKind::Rate && (!busiest || lane->items().size() > busiest->items().size() * 2))
            busiest = lane.get();
    }
    return busiest ? busiest->lane().group : std::string();
}

}  // namespace

LiveView::LiveView(Shell& window, std::shared_ptr<record::Recording> recording, std::filesystem::path file)
    : window_(window), session_(window.session()), recording_(std::move(recording)), file_(std::move(file))
{
    connect(&timer_, &QTimer::timeout, this, &LiveView::refresh);
    timer_.start(liveRefreshInterval);
    connect(&job_, &LatestJob::failed, this, [this](const QString& text) {
        timer_.stop();
        window_.showMessage(text, Shell::Tone::Failure);
    });
    connect(&session_, &Session::viewChanged, this, &LiveView::noteView);
    connect(&session_, &Session::presentationChanged, this, &LiveView::notePresentation);
    // A refresh would take away what the user has just picked.
    const auto holdStill = [this] {
        if (isShown() && !isRefreshing_ && (session_.current() || !session_.selection().empty()))
            setFollowing(false);
    };
    connect(&session_, &Session::currentChanged, this, holdStill);
    connect(&session_, &Session::selectionChanged, this, holdStill);
    connect(&window, &Shell::opened, this, [this] {
        if (stage_ == Stage::Opening)
            stage_ = window_.currentPath() == file_ ? Stage::Shown : Stage::Replaced;
        session_.setLive(isShown());
        emit changed();
    });
}

LiveView::~LiveView()
{
    session_.setLive(false);
}

void LiveView::setFollowing(bool follows)
{
    if (std::exchange(isFollowing_, follows) == follows)
        return;
    job_.cancel();
    emit changed();
}

void LiveView::notePresentation()
{
    if (isShown() && (!session_.presentation() || window_.currentPath() != file_ ||
                      session_.presentation()->document->trace().info().fileName != pathText(file_))) {
        stage_ = Stage::Replaced;
        session_.setLive(false);
        job_.cancel();
        emit changed();
    }
}

// Zooming about the end goes on following it. Any other move stops.
void LiveView::noteView()
{
    if (!isShown() || isRefreshing_ || !isFollowing_)
        return;
    const TimeRange view = session_.view();
    if (view.contains(loaded_.end) && view.duration() != followedLength_)
        followedLength_ = std::max<TimeNs>(view.duration(), 100'000'000);
    else
        setFollowing(false);
}

void LiveView::openFirst(TimeRange recorded)
{
    job_.start(
        [recording = recording_, recorded, file = file_, rules = session_.peekState().rules](const Job& job) {
            return openDocument(
                {.path = file, .analysis = {.rules = rules}, .bytes = recording->stretch(recorded, job)}, job);
        },
        [this](DocumentPtr document) {
            stage_ = Stage::Opening;
            window_.showDocument(std::move(document), {.path = file_});
        });
}

void LiveView::refresh()
{
    const record::Recording::Totals totals = recording_->totals();
    const TimeRange recorded{totals.range.start, totals.range.end - record::watchedDelay};
    if (job_.isRunning() || window_.isLoading() || totals.events == 0 || recorded.duration() <= 0)
        return;
    if (stage_ == Stage::Waiting)
        openFirst(recording_->affordable(recorded));
    if (!isShown())
        return;

    // The margins hold the other ends of what reaches into the view, and let a short pan find its events ready.
    const TimeRange view = isFollowing_ ? TimeRange{recorded.end - followedLength_, recorded.end} : session_.view();
    const auto recordedPart = [&](TimeNs margin) {
        return TimeRange{std::clamp(view.start - margin, recorded.start, recorded.end),
                         std::clamp(view.end + margin, recorded.start, recorded.end)};
    };
    const TimeRange visible = recording_->affordable(recordedPart(0));
    const bool isInspecting = session_.current() && visible.overlaps(loaded_) && loaded_.contains(visible.start);
    if (!isFollowing_ && (loaded_.united(visible) == loaded_ || isInspecting))
        return;
    const TimeNs margin = std::max<TimeNs>(1'000'000'000, isFollowing_ ? 0 : view.duration() / 2);
    const Refresh next{.recorded = recorded,
                       .stretch = recording_->affordable(recordedPart(margin)).united(visible),
                       .viewLength = isFollowing_ ? followedLength_ : 0};
    job_.start(
        [recording = recording_, next, file = file_,
         options = session_.presentation()->document->options()](const Job& job) {
            const Source source{.path = file, .analysis = options, .bytes = recording->stretch(next.stretch, job)};
            auto presentation = std::make_shared<Presentation>(*present(openDocument(source, job), job));
            // Left until they are shown, the lanes would be blank for a moment at every refresh.
            for (const IndexedLanePtr& lane : presentation->lanes)
                lane->summarise(job);
            // The user can then pan over all that is recorded, and the lanes grow from the left at first.
            presentation->mainRange =
                next.recorded.united({next.recorded.start, next.recorded.start + next.viewLength});
            return PresentationPtr(std::move(presentation));
        },
        [this, next](PresentationPtr presentation) { show(next, std::move(presentation)); });
}

void LiveView::show(const Refresh& refresh, PresentationPtr presentation)
{
    if (window_.isLoading())
        return;
    const QScopedValueRollback refreshing(isRefreshing_, true);
    const TimeNs end = std::max(refresh.recorded.end, refresh.recorded.start + refresh.viewLength);
    const TimeRange view = isFollowing_ ? TimeRange{end - refresh.viewLength, end} : session_.view();
    loaded_ = refresh.stretch;
    session_.setPresentation(std::move(presentation), true);
    session_.setView(view);
    if (const std::string group = busiestRateGroup(*session_.presentation()); !group.empty())
        session_.changeState([&](ViewState& state) { state.lanes.collapsedGroups.try_emplace(group, false); });
}

}  // namespace tracelane::ui
