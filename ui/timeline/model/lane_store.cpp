#include "ui/timeline/model/lane_store.h"
#include "ui/session/made_lanes.h"

namespace tracelane::ui {

// All that a worker needs to make one lane's layers.
struct LaneStore::Recipe {
    Key key = nullptr;
    IndexedLanePtr lane;
    const Task* task = nullptr;
    std::optional<RowSet> brightRows;
    bool hasDimLayer = false;
    std::optional<RowSet> dimRows;
    std::shared_ptr<const ValueColors> colors;

    [[nodiscard]] bool isDone() const { return lane && lane->isSummarised() && !brightRows && !colors; }

    [[nodiscard]] LaneLayers make(const Document& document, const Job& job) const
    {
        Lane whole = lane ? lane->lane() : makeTaskLane(document.events(), *task, job);
        if (colors)
            whole = colors->recolor(std::move(whole), job);
        const auto layer = [&](const std::optional<RowSet>& rows) {
            const IndexedLanePtr made =
                !rows && lane && !colors
                    ? lane
                    : std::make_shared<const IndexedLane>(rows ? keepRows(whole, *rows, job) : whole);
            made->summarise(job);
            return made;
        };
        return {layer(brightRows), hasDimLayer ? layer(dimRows) : nullptr};
    }
};

LaneStore::LaneStore(Session& session, QObject* parent) : QObject(parent), session_(session)
{
    connect(&session, &Session::presentationChanged, this, [this] {
        drop([](Key /*key*/) { return true; });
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
    for (auto& [key, entry] : entries_)
        entry.isFresh = false;
    emit changed();
}

void LaneStore::drop(const std::function<bool(Key)>& isUnwanted)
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
    Recipe recipe{.key = keyOf(node), .lane = node.lane, .task = node.task};
    if (node.isGroup() || (node.lane && !node.lane->isFilterable()))
        return recipe;
    const Table& table = node.lane ? *node.lane->lane().table : *session_.presentation()->document->events();
    // Unticking a type hides its events, but not what is made of them.
    const bool isOfEvents = node.task || node.lane->showsEvents();
    if (isOfEvents || !session_.filter().empty())
        recipe.brightRows = session_.matches(table);
    recipe.hasDimLayer = recipe.brightRows && !hideUnmatched_ && !session_.filter().empty();
    if (isOfEvents) {
        recipe.dimRows = session_.shownEvents();
        recipe.colors = node.task || node.lane->lane().group != MadeLanes::group ? colors_ : nullptr;
    }
    return recipe;
}

LaneLayers LaneStore::layers(const LaneNode& node) const
{
    const auto found = entries_.find(keyOf(node));
    if (found != entries_.end() && (found->second.isFresh || !recipeFor(node).isDone()))
        return found->second.layers;
    return {.bright = node.lane && node.lane->isSummarised() ? node.lane : nullptr};
}

void LaneStore::request(const std::vector<const LaneNode*>& shown)
{
    constexpr std::size_t mostKept = 400;
    std::set<Key> wanted;
    std::vector<Recipe> recipes;
    for (const LaneNode* node : shown) {
        const auto found = entries_.find(keyOf(*node));
        if (found != entries_.end() && found->second.isFresh)
            wanted.insert(keyOf(*node));
        else if (Recipe recipe = recipeFor(*node); !node->isGroup() && !recipe.isDone())
            recipes.push_back(std::move(recipe));
    }
    for (const Recipe& recipe : recipes)
        wanted.insert(recipe.key);
    const bool isFull = entries_.size() > mostKept;
    drop([&](Key key) { return !wanted.contains(key) && (isFull || !entries_.at(key).isFresh); });
    if (std::ranges::all_of(recipes, [this](const Recipe& recipe) { return underWay_.contains(recipe.key); }))
        return;

    underWay_.clear();
    for (const Recipe& recipe : recipes)
        underWay_.insert(recipe.key);
    layerJob_.start(
        [presentation = session_.presentation(), tasks = session_.processes(), recipes](const Job& job) {
            std::vector<Entry> made(recipes.size());
            parallelFor(recipes.size(), job, [&](std::size_t at) {
                made[at] = {recipes[at].lane, recipes[at].make(*presentation->document, job)};
            });
            presentation->document->trace().checkUnchanged();
            return made;
        },
        [this, recipes](const std::vector<Entry>& made) {
            drop([this](Key key) { return underWay_.contains(key); });
            underWay_.clear();
            for (std::size_t at = 0; at < made.size(); ++at)
                entries_[recipes[at].key] = made[at];
            emit changed();
        },
        LatestJob::Priority::OnScreen);
}

}  // namespace tracelane::ui
