#include "ui/session/session.h"

#include "core/document/matches.h"
#include "ui/session/latest_job.h"
#include "ui/session/made_lanes.h"

namespace tracelane::ui {
namespace {

constexpr std::size_t longestHistory = 200;

TimeRange withinClock(TimeRange range)
{
    const auto [start, end] = std::minmax(range.start, range.end);
    return {std::clamp(start, -latestTime / 2, latestTime), std::clamp(end, -latestTime / 2, latestTime)};
}

// With a part of its length added at each end; an instant gets a microsecond around it.
TimeRange withMargin(TimeRange range, TimeNs parts)
{
    range = withinClock(range);
    const TimeNs margin = range.duration() == 0 ? 500 : range.duration() / parts + 1;
    return withinClock({range.start - margin, range.end + margin});
}

// Slides a view inside the limits, or cuts it if it is longer than they are.
TimeRange confinedView(TimeRange view, TimeRange limits)
{
    view = withinClock(view);
    if (view.duration() > limits.duration())
        view = {std::clamp(view.start, limits.start, limits.end), std::clamp(view.end, limits.start, limits.end)};
    const TimeNs length = std::min(std::max(view.duration(), Session::shortestView), limits.duration());
    const TimeNs start = std::clamp(view.start, limits.start, limits.end - length);
    return {start, start + length};
}

// An instant is shown with its nearest events around it.
TimeRange surroundings(const Trace& trace, TimeRange span)
{
    constexpr std::size_t neighbours = 30;
    if (span.duration() > 0 || trace.size() == 0)
        return withMargin(span, 1);
    const std::size_t at = trace.firstAtOrAfter(span.start);
    const TimeNs before = span.start - trace.times()[at - std::min(at, neighbours)];
    const TimeNs after = trace.times()[std::min(at + neighbours, trace.size() - 1)] - span.start;
    const TimeNs reach = std::max<TimeNs>(at < neighbours ? after : std::min(before, after), 1000);
    return {span.start - reach, span.start + reach};
}

}  // namespace

struct Session::Data {
    PresentationPtr presentation;
    std::shared_ptr<const std::vector<Task>> processes;
    bool isLive = false;
    ViewState state;
    Filter filter;
    Matches matches;
    RowSet hits;
    Selection selection;
    Item current;
    std::vector<Link> links;
    std::vector<TimeRange> back;
    std::vector<TimeRange> forward;
    std::optional<TimeRange> wantedView;  // Asked for, but perhaps beyond the part of the file that is read so far.
    MadeLanes* madeLanes = nullptr;
    LatestJob matchJob;
    LatestJob linkJob;
};

Session::Session(QObject* parent) : QObject(parent), data_(std::make_unique<Data>())
{
    data_->madeLanes = new MadeLanes(*this);
    connect(&data_->matchJob, &LatestJob::failed, this, &Session::failed);
    connect(&data_->linkJob, &LatestJob::failed, this, &Session::failed);
}

Session::~Session() = default;

const PresentationPtr& Session::presentation() const
{
    return data_->presentation;
}

void Session::setPresentation(PresentationPtr presentation, bool keepView)
{
    Data& data = *data_;
    const bool showedAll = data.presentation && view().start <= homeView().start && view().end >= homeView().end;
    if (!keepView) {
        data.state = {};
        data.filter = {};
        data.selection.areas.clear();
        data.back.clear();
        data.forward.clear();
        data.wantedView.reset();
    }
    const std::optional<TimeRange> kept = data.wantedView || showedAll ? data.wantedView : data.state.view;
    data.selection = {.areas = std::move(data.selection.areas)};
    data.current = {};
    data.links.clear();
    data.linkJob.cancel();
    data.matches = {};
    data.hits = {};
    PresentationPtr old = std::exchange(data.presentation, std::move(presentation));
    auto oldProcesses = std::exchange(data.processes, nullptr);
    if (data.presentation)
        data.processes = {data.presentation, &data.presentation->processes};
    data.state.view = data.presentation ? std::optional(confinedView(kept.value_or(homeView()), viewLimits())) : kept;
    if (data.presentation && data.presentation->isComplete)
        data.wantedView.reset();
    refreshMatches();

    emit presentationChanged();
    emit stateChanged();
    emit viewChanged();
    emit selectionChanged();
    emit currentChanged();
    emit linksChanged();
    emit matchesChanged();
    releaseInBackground(std::move(oldProcesses));
    releaseInBackground(std::move(old));
}

void Session::extendPresentation(PresentationPtr presentation)
{
    PresentationPtr old = std::exchange(data_->presentation, std::move(presentation));
    if (data_->presentation->isComplete) {
        data_->wantedView.reset();
        findLinks();
    }
    refreshMatches();
    emit presentationExtended();
    releaseInBackground(std::move(old));
}

std::shared_ptr<const std::vector<Task>> Session::processes() const
{
    return data_->processes;
}

bool Session::isLive() const
{
    return data_->isLive;
}

void Session::setLive(bool isLive)
{
    data_->isLive = isLive;
}

void Session::setMadeTable(const TablePtr& table)
{
    auto next = std::make_shared<Presentation>(*data_->presentation);
    TablePtr old = std::exchange(next->tables[table->name], table);
    if (old && data_->current.table == old.get())
        setCurrent({});
    if (old && data_->selection.table == old)
        setSelection({});
    data_->matches.rows.erase(old.get());
    data_->presentation = std::move(next);
    refreshMatches();
    emit madeTableChanged(table->name);
    releaseInBackground(std::move(old));
}

TimeRange Session::view() const
{
    return data_->state.view.value_or(homeView());
}

TimeRange Session::homeView() const
{
    return data_->presentation ? confinedView(withMargin(data_->presentation->mainRange, 100), viewLimits())
                               : TimeRange{0, 1};
}

TimeRange Session::viewLimits() const
{
    if (!data_->presentation)
        return withinClock(TimeRange::all());
    const TimeRange limits =
        withMargin(data_->presentation->document->trace().range().united(data_->presentation->mainRange), 10);
    return {std::clamp(limits.start, limits.end - latestTime, limits.end - shortestView), limits.end};
}

void Session::setView(TimeRange view)
{
    const bool isFinal = data_->presentation && data_->presentation->isComplete;
    data_->wantedView = isFinal ? std::nullopt : std::optional(view);
    const TimeRange next = confinedView(view, viewLimits());
    if (std::exchange(data_->state.view, next) != next)
        emit viewChanged();
}

void Session::rememberView()
{
    std::vector<TimeRange>& back = data_->back;
    if (back.empty() || back.back() != view())
        back.push_back(view());
    if (back.size() > longestHistory)
        back.erase(back.begin());
    data_->forward.clear();
}

void Session::zoomTo(TimeRange range)
{
    const TimeRange wanted = withMargin(range, 20);
    if (confinedView(wanted, viewLimits()) != view())
        rememberView();
    setView(wanted);
}

void Session::travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to)
{
    while (!from.empty() && from.back() == view())
        from.pop_back();
    if (from.empty())
        return;
    const TimeRange next = from.back();
    from.pop_back();
    to.push_back(view());
    setView(next);
}

void Session::goBack()
{
    travel(data_->back, data_->forward);
}

void Session::goForward()
{
    travel(data_->forward, data_->back);
}

bool Session::canGoBack() const
{
    return std::ranges::any_of(data_->back, [this](TimeRange earlier) { return earlier != view(); });
}

bool Session::canGoForward() const
{
    return !data_->forward.empty();
}

const Selection& Session::selection() const
{
    return data_->selection;
}

void Session::setSelection(Selection selection)
{
    if (selection.empty() && data_->selection.empty())
        return;
    data_->selection = std::move(selection);
    emit selectionChanged();
}

Item Session::current() const
{
    return data_->current;
}

void Session::setCurrent(Item item)
{
    if (std::exchange(data_->current, item) == item)
        return;
    findLinks();
    emit currentChanged();
}

void Session::findLinks()
{
    data_->linkJob.cancel();
    if (!std::exchange(data_->links, {}).empty())
        emit linksChanged();
    const PresentationPtr& shown = data_->presentation;
    if (!data_->current || !shown || !shown->isComplete)
        return;
    // A summary made for a selection belongs to its view and may be gone before a worker looks at it; it has no links.
    if (!data_->current.table->span && !sharedTable(*shown, data_->current.table))
        return;
    data_->linkJob.start(
        [document = shown->document, item = data_->current](const Job& job) {
            std::vector<Link> found = document->links(item, job);
            const Item owner = found.empty() && item.table->eventsOf ? document->owner(item.row, job) : Item();
            return owner ? document->links(owner, job) : found;
        },
        [this](std::vector<Link> found) {
            data_->links = std::move(found);
            emit linksChanged();
        });
}

void Session::reveal(Item item)
{
    setCurrent(item);
    if (!item || !item.table->span || !data_->presentation)
        return;
    constexpr TimeNs smallestPart = 100;  // Of the view, for a span to be made out.
    const TimeRange span = item.table->span(item.row);
    const TimeRange around = surroundings(data_->presentation->document->trace(), span);
    const TimeRange now = view();
    const bool isTooSmall = (span.duration() > 0 ? span : around).duration() < now.duration() / smallestPart;
    if (isTooSmall || span.duration() > now.duration()) {
        zoomTo(around);
    } else if (!now.contains(span.start) || !now.contains(span.end)) {
        rememberView();
        const TimeNs slack = (now.duration() - span.duration()) / 2;
        setView({span.start - slack, span.start - slack + now.duration()});
    }
    emit revealed();
}

const std::vector<Link>& Session::links() const
{
    return data_->links;
}

ViewState Session::state() const
{
    return data_->state;
}

const ViewState& Session::peekState() const
{
    return data_->state;
}

void Session::setState(const ViewState& state)
{
    ViewState next = state;
    const std::optional<TimeRange> wanted = std::exchange(next.view, data_->state.view);
    const bool movesView = wanted && wanted != next.view;
    if (next != data_->state) {
        const bool changesMatches = next.filter != data_->state.filter || next.hiddenTypes != data_->state.hiddenTypes;
        const bool changesClock = next.timeDisplay != data_->state.timeDisplay;
        if (next.filter != data_->state.filter)
            data_->filter = Filter::parse(next.filter);
        data_->state = std::move(next);
        if (changesMatches)
            refreshMatches();
        emit stateChanged();
        if (changesClock)
            emit timeDisplayChanged();
    }
    if (movesView)
        setView(*wanted);
}

void Session::refreshMatches()
{
    data_->matchJob.cancel();
    const bool keepsAll = data_->filter.empty() && data_->state.hiddenTypes.empty();
    if (!data_->presentation || (keepsAll && data_->matches.rows.empty()))
        return;
    data_->matchJob.start([shown = data_->presentation, wanted = data_->filter, hidden = data_->state.hiddenTypes](
                              const Job& job) { return findMatches(*shown, wanted, hidden, job); },
                          [this](Matches found) {
                              data_->matches = std::move(found);
                              emit matchesChanged();
                              // A preview lacks the tables that the filter may be meant for.
                              if (!data_->matches.error.empty() && data_->presentation->isComplete)
                                  emit failed(QString::fromStdString(data_->matches.error));
                          });
}

std::optional<RowSet> Session::matches(const Table& table) const
{
    const auto found = data_->matches.rows.find(&table);
    return found == data_->matches.rows.end() ? std::nullopt : std::optional(found->second);
}

const std::optional<RowSet>& Session::shownEvents() const
{
    return data_->matches.shownEvents;
}

const Filter& Session::filter() const
{
    return data_->filter;
}

MadeLanes& Session::madeLanes() const
{
    return *data_->madeLanes;
}

const RowSet& Session::hits() const
{
    return data_->hits;
}

void Session::setHits(RowSet hits)
{
    data_->hits = std::move(hits);
    emit hitsChanged();
}

TimeFormat Session::timeFormat() const
{
    const PresentationPtr& shown = data_->presentation;
    return shown ? TimeFormat(data_->state.timeDisplay, shown->document->trace()) : TimeFormat();
}

QString Session::timeText(TimeNs time) const
{
    return timeFormat().text(time);
}

TablePtr sharedTable(const Presentation& presentation, const Table* table)
{
    const auto found = table ? presentation.tables.find(table->name) : presentation.tables.end();
    return found != presentation.tables.end() && found->second.get() == table ? found->second : nullptr;
}

}  // namespace tracelane::ui
