#include "ui/timeline/model/lane_store.h"

namespace tracelane::ui {

// All that a worker needs to make one lane's layers.
struct LaneStore::Recipe {
    std::string id;
    IndexedLanePtr lane;
    const Task* task = nullptr;
    std::optional<RowSet> brightRows;
    bool hasDimLayer = false;
    std::optional<RowSet> dimRows;
    std::shared_ptr<const ValueColors> colors;

    [[nodiscard]] bool changesNothing() const { return lane && !brightRows && !colors; }

    [[nodiscard]] LaneLayers make(const Document& document, const Job& job) const
    {
        Lane whole = lane ? lane->lane() : makeTaskLane(document.events(), *task, job);
        if (colors)
            whole = colors->recolor(std::move(whole), job);
        const auto layer = [&](const std::optional<RowSet>& rows) {
            if (!rows && lane && !colors)
                return lane;
            return std::make_shared<const IndexedLane>(rows ? keepRows(whole, *rows, job) : whole, job);
        };
        return {layer(brightRows), hasDimLayer ? layer(dimRows) : nullptr};
    }
};

LaneStore::LaneStore(Session& session, QObject* parent) : QObject(parent), session_(session)
{
    connect(&session, &Session::presentationChanged, this, [this] {
        drop([](const std::string& /*id*/) { return true; });
        findColors();
    });
    connect(&session, &Session::matchesChanged, this, &LaneStore::invalidate);
    connect(&session, &Session::stateChanged, this, &LaneStore::followState);
    connect(&layerJob_, &LatestJob::failed, &session, &Session::failed);
    connect(&colorJob_, &LatestJob::failed, &session, &Session::failed);
    followState();
}

void LaneStore::followState()
{
    const ViewState& state = session_.peekState();
    if (std::exchange(hideUnmatched_, state.hideUnmatched) != state.hideUnmatched)
        invalidate();
    if (std::exchange(colorBy_, state.colorBy) != state.colorBy)
        findColors();
}

void LaneStore::findColors()
{
    colorJob_.cancel();
    colors_.reset();
    invalidate();
    if (colorBy_.empty() || !session_.presentation())
        return;
    const DocumentPtr document = session_.presentation()->document;
    if (const std::optional<Column> column = document->events()->findColumn(colorBy_)) {
        colorJob_.start(
            [document, column](const Job& job) {
                return std::make_shared<const ValueColors>(*document->events(), *column, job);
            },
            [this](std::shared_ptr<const ValueColors> found) {
                colors_ = std::move(found);
                invalidate();
            });
    }
}

void LaneStore::invalidate()
{
    layerJob_.cancel();
    underWay_.clear();
    for (auto& [id, entry] : entries_)
        entry.isFresh = false;
    emit changed();
}

void LaneStore::drop(const std::function<bool(const std::string&)>& isUnwanted)
{
    auto dropped = std::make_shared<std::vector<LaneLayers>>();
    for (auto entry = entries_.begin(); entry != entries_.end();) {
        if (isUnwanted(entry->first)) {
            dropped->push_back(std::move(entry->second.layers));
            entry = entries_.erase(entry);
        } else {
            ++entry;
        }
    }
    if (!dropped->empty())
        releaseInBackground(std::move(dropped));
}

LaneStore::Recipe LaneStore::recipeFor(const LaneNode& node) const
{
    Recipe recipe{.id = std::string(node.id), .lane = node.lane, .task = node.task};
    if (node.isGroup() || (node.lane && !node.lane->isFilterable()))
        return recipe;
    const Table& table = node.lane ? *node.lane->lane().table : *session_.presentation()->document->events();
    recipe.brightRows = session_.matches(table);
    recipe.hasDimLayer = recipe.brightRows && !hideUnmatched_ && !session_.filter().empty();
    if (table.eventsOf)
        recipe.dimRows = session_.shownEvents();
    if (node.task || node.lane->showsEvents())
        recipe.colors = colors_;
    return recipe;
}

LaneLayers LaneStore::layers(const LaneNode& node) const
{
    const auto found = entries_.find(node.id);
    if (found == entries_.end() || (!found->second.isFresh && recipeFor(node).changesNothing()))
        return {.bright = node.lane};
    return found->second.layers;
}

void LaneStore::request(const std::vector<const LaneNode*>& shown)
{
    constexpr std::size_t mostKept = 400;
    std::set<std::string_view> wanted;
    std::vector<Recipe> recipes;
    for (const LaneNode* node : shown) {
        const auto found = entries_.find(node->id);
        if (found != entries_.end() && found->second.isFresh)
            wanted.insert(node->id);
        else if (Recipe recipe = recipeFor(*node); !node->isGroup() && !recipe.changesNothing())
            recipes.push_back(std::move(recipe));
    }
    for (const Recipe& recipe : recipes)
        wanted.insert(recipe.id);
    const bool isFull = entries_.size() > mostKept;
    drop([&](const std::string& id) { return !wanted.contains(id) && (isFull || !entries_.at(id).isFresh); });
    if (std::ranges::all_of(recipes, [this](const Recipe& recipe) { return underWay_.contains(recipe.id); }))
        return;

    underWay_.clear();
    for (const Recipe& recipe : recipes)
        underWay_.insert(recipe.id);
    using Made = std::vector<std::pair<std::string, LaneLayers>>;
    layerJob_.start(
        [presentation = session_.presentation(), recipes](const Job& job) {
            Made made(recipes.size());
            parallelFor(recipes.size(), job, [&](std::size_t at) {
                made[at] = {recipes[at].id, recipes[at].make(*presentation->document, job)};
            });
            return made;
        },
        [this](const Made& made) {
            drop([this](const std::string& id) { return underWay_.contains(id); });
            underWay_.clear();
            for (const auto& [id, madeLayers] : made)
                entries_[id] = {madeLayers};
            emit changed();
        });
}

}  // namespace tracelane::ui
