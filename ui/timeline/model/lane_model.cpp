#include "ui/timeline/model/lane_model.h"

#include "core/view/display.h"
#include "ui/session/plain_text.h"

#include <ranges>

namespace tracelane::ui {
namespace {

constexpr std::string_view pinnedGroupName = "Pinned";

using OrderRanks = std::map<std::string_view, std::size_t>;

OrderRanks ranksOf(const std::vector<std::string>& order)
{
    OrderRanks ranks;
    for (const std::string& id : order)
        ranks.emplace(id, ranks.size());
    return ranks;
}

// Those that are named come first, and the rest keep their order.
void sortByRank(std::vector<LaneNode*>& nodes, const OrderRanks& ranks)
{
    const auto rankOf = [&](const LaneNode* node) {
        const auto found = ranks.find(node->id);
        return found == ranks.end() ? ranks.size() : found->second;
    };
    if (!ranks.empty())
        std::ranges::stable_sort(nodes, {}, rankOf);
    int row = 0;
    for (LaneNode* node : nodes)
        node->row = row++;
}

QString helpFor(const LaneNode& node)
{
    const std::string help = node.lane   ? node.lane->lane().help
                             : node.task ? counted(node.task->eventCount, "event")
                                         : std::string();
    return QStringLiteral("<b>%1</b>%2").arg(htmlText(node.title), help.empty() ? QString() : "<br>" + htmlText(help));
}

}  // namespace

LaneModel::LaneModel(Session& session, QObject* parent) : QAbstractItemModel(parent), session_(session)
{
    connect(&session, &Session::presentationChanged, this, &LaneModel::rebuild);
    connect(&session, &Session::stateChanged, this, &LaneModel::followState);
    rebuild();
}

void LaneModel::followState()
{
    const LaneLayout& next = session_.peekState().lanes;
    const auto shape = [](const LaneLayout& layout) {
        return std::tie(layout.groupOrder, layout.laneOrder, layout.pinned, layout.hidden);
    };
    if (shape(next) != shape(layout_)) {
        rebuild();
    } else if (next != layout_) {
        layout_ = next;
        emit rowsReshaped();
    }
}

void LaneModel::rebuild()
{
    beginResetModel();
    nodes_.clear();
    hiddenTitles_.clear();
    root_.children.clear();
    pinned_ = nullptr;
    presentation_ = session_.presentation();
    layout_ = session_.peekState().lanes;
    if (presentation_) {
        for (const IndexedLanePtr& lane : presentation_->lanes) {
            LaneNode* parent = nullptr;
            addLane({.id = lane->lane().id, .title = lane->lane().title, .lane = lane}, parent, lane->lane().group);
        }
        for (const Task& process : presentation_->processes) {
            LaneNode* parent = nullptr;
            addLane({.id = process.id, .title = process.title, .task = &process}, parent, threadGroup);
            for (const Task& thread : process.children) {
                LaneNode* owner = parent;
                addLane({.id = thread.id, .title = thread.title, .task = &thread}, owner, threadGroup);
            }
        }
        sortChildren();
    }
    endResetModel();
}

// Goes under `parent`, or under the group if that is null. Then `parent` is the new node, unless it is hidden or
// pinned.
void LaneModel::addLane(LaneNode node, LaneNode*& parent, std::string_view group)
{
    if (!layout_.hidden.empty() && layout_.hidden.contains(std::string(node.id))) {
        hiddenTitles_.emplace(node.id, std::string(group) + ": " + std::string(node.title));
        return;
    }
    if (std::ranges::find(layout_.pinned, node.id) != layout_.pinned.end()) {
        if (!pinned_)
            pinned_ = addNode({.id = pinnedGroupName, .title = pinnedGroupName}, root_);
        addNode(std::move(node), *pinned_);
    } else if (LaneNode* under = parent ? parent : groupNamed(group)) {
        parent = addNode(std::move(node), *under);
    }
}

LaneNode* LaneModel::addNode(LaneNode node, LaneNode& parent)
{
    node.parent = &parent;
    return parent.children.emplace_back(&nodes_.emplace_back(std::move(node)));
}

LaneNode* LaneModel::groupNamed(std::string_view name)
{
    for (LaneNode* group : std::views::reverse(root_.children)) {
        if (group->id == name && group != pinned_)
            return group;
    }
    if (!layout_.hidden.contains(std::string(name)))
        return addNode({.id = name, .title = name}, root_);
    hiddenTitles_.emplace(name, name);
    return nullptr;
}

void LaneModel::sortChildren()
{
    std::vector<std::string> groupOrder = layout_.groupOrder;
    groupOrder.emplace(groupOrder.begin(), pinnedGroupName);
    sortByRank(root_.children, ranksOf(groupOrder));
    const OrderRanks ranks = ranksOf(layout_.laneOrder);
    for (LaneNode& each : nodes_)
        sortByRank(each.children, ranks);
    if (pinned_)
        sortByRank(pinned_->children, ranksOf(layout_.pinned));
}

const LaneNode* LaneModel::node(const QModelIndex& index)
{
    return static_cast<const LaneNode*>(index.constInternalPointer());
}

QModelIndex LaneModel::indexOf(const LaneNode* node) const
{
    return node && node != &root_ ? createIndex(node->row, 0, node) : QModelIndex();
}

const LaneNode* LaneModel::find(std::string_view id) const
{
    const auto found = std::ranges::find(nodes_, id, &LaneNode::id);
    return found == nodes_.end() ? nullptr : &*found;
}

QModelIndex LaneModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return indexOf((parent.isValid() ? *node(parent) : root_).children[static_cast<std::size_t>(row)]);
}

QModelIndex LaneModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(node(child)->parent) : QModelIndex();
}

int LaneModel::rowCount(const QModelIndex& parent) const
{
    return static_cast<int>((parent.isValid() ? *node(parent) : root_).children.size());
}

int LaneModel::columnCount(const QModelIndex& /*parent*/) const
{
    return 1;
}

QVariant LaneModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    switch (role) {
    case Qt::DisplayRole:
    case Qt::AccessibleTextRole:
        return plainText(node(index)->title);
    case Qt::ToolTipRole:
        return helpFor(*node(index));
    case idRole:
        return plainText(node(index)->id);
    default:
        return {};
    }
}

bool LaneModel::isCollapsed(const LaneNode& node) const
{
    if (node.children.empty())
        return false;
    if (const auto chosen = layout_.collapsedGroups.find(std::string(node.id)); chosen != layout_.collapsedGroups.end())
        return chosen->second;
    const auto startsClosed = [](const LaneNode* child) {
        return child->task || child->lane->lane().collapsedByDefault;
    };
    return &node != pinned_ && std::ranges::all_of(node.children, startsClosed);
}

std::optional<int> LaneModel::chosenHeight(const LaneNode& node) const
{
    if (layout_.heights.empty())
        return std::nullopt;
    const auto chosen = layout_.heights.find(std::string(node.id));
    return chosen == layout_.heights.end() ? std::nullopt : std::optional(chosen->second);
}

std::vector<bool> LaneModel::shownSeries(const Lane& lane) const
{
    const auto choices = layout_.shownSeries.find(lane.id);
    std::vector<bool> shown;
    for (const Series& series : lane.series) {
        const bool isChosen = choices != layout_.shownSeries.end() && choices->second.contains(series.name);
        shown.push_back(isChosen ? choices->second.at(series.name) : !series.hiddenByDefault);
    }
    return shown;
}

void LaneModel::setCollapsed(const LaneNode& node, bool collapsed)
{
    session_.changeState([&](ViewState& state) { state.lanes.collapsedGroups[std::string(node.id)] = collapsed; });
}

void LaneModel::setAllCollapsed(bool collapsed)
{
    session_.changeState([&](ViewState& state) {
        for (const LaneNode* group : groups())
            state.lanes.collapsedGroups[std::string(group->id)] = collapsed;
    });
}

void LaneModel::setHeight(const LaneNode& node, int height)
{
    session_.changeState([&](ViewState& state) { state.lanes.heights[std::string(node.id)] = height; });
}

void LaneModel::toggleSeries(const Lane& lane, std::size_t series)
{
    const bool show = !shownSeries(lane)[series];
    session_.changeState([&](ViewState& state) { state.lanes.shownSeries[lane.id][lane.series[series].name] = show; });
}

void LaneModel::togglePinned(const LaneNode& node)
{
    session_.changeState([&](ViewState& state) {
        if (std::erase(state.lanes.pinned, node.id) == 0)
            state.lanes.pinned.emplace_back(node.id);
    });
}

void LaneModel::hide(const LaneNode& node)
{
    session_.changeState([&](ViewState& state) { state.lanes.hidden.emplace(node.id); });
}

// Names the siblings only as far as the move reaches, since there may be many thousands.
void LaneModel::move(const LaneNode& node, int toRow)
{
    const std::vector<LaneNode*>& siblings = node.parent->children;
    toRow = std::clamp(toRow, 0, static_cast<int>(siblings.size()) - 1);
    std::vector<std::string> leading;
    for (const LaneNode* sibling : siblings) {
        if (sibling != &node && sibling->row <= std::max(toRow, node.row))
            leading.emplace_back(sibling->id);
    }
    leading.emplace(leading.begin() + toRow, node.id);
    session_.changeState([&](ViewState& state) {
        LaneLayout& layout = state.lanes;
        auto& order = node.isGroup() ? layout.groupOrder : node.parent == pinned_ ? layout.pinned : layout.laneOrder;
        const std::set<std::string> moved(leading.begin(), leading.end());
        std::erase_if(order, [&](const std::string& id) { return moved.contains(id); });
        order.insert(order.begin(), leading.begin(), leading.end());
    });
}

}  // namespace tracelane::ui
