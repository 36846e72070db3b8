#include "ui/session/made_lanes.h"

#include "core/view/column_lanes.h"
#include "ui/session/session.h"

#include <algorithm>

namespace tracelane::ui {
namespace {

std::string idOf(const ColumnLane& lane)
{
    return "column/" + lane.table + "/" + lane.column;
}

// A workspace may name a column that this recording lacks.
std::vector<IndexedLanePtr> makeStoredLanes(const Document& document, const std::vector<ColumnLane>& wanted,
                                            const Job& job)
{
    std::vector<IndexedLanePtr> lanes;
    for (const ColumnLane& source : wanted) {
        const TablePtr table = document.table(source.table, job);
        const std::optional<Column> column = table && table->span ? table->findColumn(source.column) : std::nullopt;
        if (!column)
            continue;
        Lane lane = makeColumnLane(table, *column, job);
        lane.id = idOf(source);
        lane.group = MadeLanes::group;
        lanes.push_back(std::make_shared<const IndexedLane>(std::move(lane)));
    }
    return lanes;
}

}  // namespace

MadeLanes::MadeLanes(Session& session) : QObject(&session), session_(session)
{
    connect(&storedJob_, &LatestJob::failed, &session, &Session::failed);
    connect(&passingJob_, &LatestJob::failed, &session, &Session::failed);
    connect(&session, &Session::stateChanged, this, &MadeLanes::followState);
    connect(&session, &Session::presentationExtended, this, &MadeLanes::followState);
    connect(&session, &Session::presentationChanged, this, [this] {
        storedJob_.cancel();
        passingJob_.cancel();
        lanes_.clear();
        tables_.clear();
        storedIds_.clear();
    });
}

void MadeLanes::add(const TablePtr& table, const std::string& column)
{
    const PresentationPtr& presentation = session_.presentation();
    const std::optional<Column> found = table->findColumn(column);
    if (!presentation || !table->span || !found)
        return;
    if (!sharedTable(*presentation, table.get()) || isMadeByUser(*table)) {
        passingJob_.start([presentation, table, found](const Job& job) { return makeColumnLane(table, *found, job); },
                          [this](Lane lane) { add(std::move(lane)); });
        return;
    }
    const ColumnLane wanted{table->name, column};
    askedId_ = idOf(wanted);
    if (std::ranges::count(storedIds_, askedId_) > 0)
        emit added(askedId_);
    else
        session_.changeState([&](ViewState& state) { state.columnLanes.push_back(wanted); });
}

void MadeLanes::add(Lane lane)
{
    tables_.push_back(lane.table);
    lane.id = "made/" + std::to_string(tables_.size());
    lane.group = group;
    const IndexedLanePtr made = lanes_.emplace_back(std::make_shared<const IndexedLane>(std::move(lane)));
    emit changed();
    emit added(made->lane().id);
}

void MadeLanes::remove(std::string_view id)
{
    const std::string removed(id);  // The view may be of the lane's own id.
    std::erase_if(lanes_, [&](const IndexedLanePtr& lane) { return lane->lane().id == removed; });
    emit changed();
    session_.changeState([&](ViewState& state) {
        std::erase_if(state.columnLanes, [&](const ColumnLane& lane) { return idOf(lane) == removed; });
    });
}

void MadeLanes::followState()
{
    const PresentationPtr& presentation = session_.presentation();
    if (!presentation || !presentation->isComplete)
        return;
    std::vector<std::string> ids;
    std::vector<ColumnLane> missing;
    for (const ColumnLane& source : session_.peekState().columnLanes) {
        const auto isMade = [id = idOf(source)](const IndexedLanePtr& lane) { return lane->lane().id == id; };
        if (std::ranges::count(ids, idOf(source)) == 0 && std::ranges::none_of(lanes_, isMade))
            missing.push_back(source);
        ids.push_back(idOf(source));
    }
    const std::vector<std::string> before = std::exchange(storedIds_, ids);
    if (before == ids)
        return;
    const auto isDropped = [&](const IndexedLanePtr& lane) {
        return std::ranges::count(before, lane->lane().id) > 0 && std::ranges::count(ids, lane->lane().id) == 0;
    };
    if (std::erase_if(lanes_, isDropped) > 0)
        emit changed();
    storedJob_.start(
        [presentation, missing](const Job& job) { return makeStoredLanes(*presentation->document, missing, job); },
        [this](const std::vector<IndexedLanePtr>& made) {
            if (made.empty())
                return;
            lanes_.insert(lanes_.end(), made.begin(), made.end());
            emit changed();
            if (made.back()->lane().id == std::exchange(askedId_, {}))
                emit added(made.back()->lane().id);
        });
}

}  // namespace tracelane::ui
