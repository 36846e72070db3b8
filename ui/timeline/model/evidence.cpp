#include "ui/timeline/model/evidence.h"

namespace tracelane::ui {

Evidence::Evidence(Session& session) : session_(session)
{
    connect(&job_, &LatestJob::failed, &session, &Session::failed);
    connect(&session, &Session::currentChanged, this, &Evidence::followCurrent);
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
    if (!item || item.table->eventsOf || !presentation || !presentation->isComplete)
        return;
    // A summary made for a selection may be gone before a worker looks at it.
    const auto own = presentation->tables.find(item.table->name);
    const bool isOwn = own != presentation->tables.end() && own->second.get() == item.table;
    const TablePtr table = isOwn ? own->second : std::make_shared<const Table>(*item.table);
    job_.start([presentation, table,
                item](const Job& job) { return presentation->document->explain({table.get(), item.row}, job); },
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

    if (!item.table->span)
        return;
    const TimeRange span = item.table->span(item.row);
    const TimeRange view = session_.view();
    if (span.duration() > 0 && (view.united(span) != view || span.duration() < view.duration() / 4))
        session_.zoomTo({span.start - span.duration() / 5, span.end + span.duration() / 5});
}

}  // namespace tracelane::ui
