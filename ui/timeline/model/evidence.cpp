#include "ui/timeline/model/evidence.h"

#include <algorithm>
#include <ranges>

namespace tracelane::ui {
namespace {

// Adds the lanes on which the item's chain of causes lies.
void addLanesOfLinks(Explanation& explanation, const Presentation& presentation, const std::vector<Link>& links)
{
    constexpr std::size_t mostLinks = 20;
    for (const Link& link : links | std::views::take(mostLinks)) {
        for (const Item end : {link.from, link.to}) {
            const auto showsIt = [end](const IndexedLanePtr& indexed) {
                const Lane& lane = indexed->lane();
                return lane.kind == LaneKind::Spans && !lane.cpu && lane.table.get() == end.table &&
                       indexed->find(end.row);
            };
            const auto hasTable = [end](const Lane& lane) { return lane.table.get() == end.table; };
            const auto found = std::ranges::find_if(presentation.lanes, showsIt);
            if (found != presentation.lanes.end() && std::ranges::none_of(explanation.lanes, hasTable))
                explanation.laneIds.push_back((*found)->lane().id);
        }
    }
}

// From the first item's start to the last one's end. Of no length if there are none.
TimeRange extentOfLanes(const std::vector<IndexedLanePtr>& lanes)
{
    std::optional<TimeRange> extent;
    for (const IndexedLanePtr& lane : lanes) {
        if (const LaneItems& items = lane->items(); items.size() > 0) {
            const TimeRange own{items[0].start, items[items.size() - 1].end};
            extent = extent.value_or(own).united(own);
        }
    }
    return extent.value_or(TimeRange());
}

}  // namespace

Evidence::Evidence(Session& session) : session_(session)
{
    connect(&job_, &LatestJob::failed, &session, &Session::failed);
    connect(&session, &Session::currentChanged, this, &Evidence::followCurrent);
    connect(&session, &Session::presentationExtended, this, &Evidence::followCurrent);
    connect(&session, &Session::presentationChanged, this, [this] {
        lanes_.reset();
        tables_.clear();
    });
}

void Evidence::dismiss()
{
    if (std::exchange(lanes_, nullptr))
        emit changed();
}

void Evidence::followCurrent()
{
    job_.cancel();
    const PresentationPtr& presentation = session_.presentation();
    const Item item = session_.current();
    if (!item || !presentation || !presentation->isComplete)
        return;
    // A summary made for a selection may be gone before a worker looks at it.
    const TablePtr own = sharedTable(*presentation, item.table);
    const TablePtr table = own ? own : std::make_shared<const Table>(*item.table);
    job_.start(
        [presentation, table, item](const Job& job) {
            const Document& document = *presentation->document;
            std::optional<Explanation> found = document.explain({table.get(), item.row}, job);
            if (found && table->span)
                addLanesOfLinks(*found, *presentation, document.links({table.get(), item.row}, job));
            return found;
        },
        [this, table, item](std::optional<Explanation> found) {
            if (found)
                show({table.get(), item.row}, std::move(*found));
        });
}

void Evidence::show(Item item, Explanation explanation)
{
    if (explanation.lanes.empty() && explanation.laneIds.empty())
        return;
    Lanes next{"This " + item.table->rowNoun, std::move(explanation.sentence), {}, std::move(explanation.laneIds)};
    for (Lane& lane : explanation.lanes) {
        tables_.insert(lane.table);
        next.own.push_back(std::make_shared<const IndexedLane>(std::move(lane)));
    }
    lanes_ = std::make_shared<const Lanes>(std::move(next));
    emit changed();

    const TimeRange span = item.table->span ? item.table->span(item.row) : extentOfLanes(lanes_->own);
    const TimeRange view = session_.view();
    if (span.duration() > 0 && (view.united(span) != view || span.duration() < view.duration() / 4))
        session_.zoomTo({span.start - span.duration() / 5, span.end + span.duration() / 5});
}

}  // namespace tracelane::ui
