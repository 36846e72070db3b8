#include "ui/timeline/model/lane_model.h"

#include "core/view/display.h"
#include "ui/session/made_lanes.h"
#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"

#include <algorithm>
#include <ranges>

namespace tracelane::ui {
namespace {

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

LaneNode nodeOf(const IndexedLanePtr& lane)
{
    return {.id = lane->lane().id, .title = lane->lane().title, .lane = lane};
}

QString helpFor(const LaneNode& node)
{
    const std::string help = node.lane   ? node.lane->lane().help
                             : node.task ? counted(node.task->eventCount, "event")
                                         : std::string(node.caption);
    QStringList lines{QStringLiteral("<b>%1</b>").arg(htmlText(node.title))};
    if (!help.empty())
        lines << htmlText(help);
    // The header has room for only the first few colours.
    if (node.lane && node.lane->isSummarised() && node.lane->lane().kind == LaneKind::Spans && !node.lane->lane().cpu) {
        for (const Category* category : categoriesInUse(*node.lane))
            lines << QStringLiteral("<font color='%1'>■</font> %2")
                         .arg(categoryColor(category->color).name(), htmlText(category->label));
    }
    return lines.join(QStringLiteral("<br>"));
}

}  // namespace

LaneModel::LaneModel(Session& session, QObject* parent)
    : QAbstractItemModel(parent), session_(session), evidence_(session), threadLanes_(session)
{
    connect(&evidence_, &Evidence::changed, this, &LaneModel::rebuild);
    connect(&threadLanes_, &ThreadLanes::made, this, &LaneModel::addThreadLanes);
    connect(&session.madeLanes(), &MadeLanes::changed, this, &LaneModel::rebuild);
    connect(&session, &Session::presentationChanged, this, &LaneModel::rebuild);
    connect(&session, &Session::presentationExtended, this, [this] {
        if (session_.presentation()->lanes != presentation_->lanes)
            rebuild();
    });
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
    laneNodes_.clear();
    awaitingLanes_.clear();
    pinned_ = evidenceGroup_ = nullptr;
    presentation_ = session_.presentation();
    shownEvidence_ = evidence_.lanes();
    layout_ = session_.peekState().lanes;
    if (shownEvidence_) {
        evidenceGroup_ = addNode({evidenceGroupId, shownEvidence_->title, shownEvidence_->sentence}, root_);
        for (const IndexedLanePtr& lane : shownEvidence_->own) {
            if (!layout_.hidden.contains(lane->lane().id))
                addNode(nodeOf(lane), *evidenceGroup_);
            else
                hiddenTitles_.emplace(lane->lane().id, lane->lane().title);
        }
    }
    if (presentation_) {
        for (const std::vector<IndexedLanePtr>* lanes : {&session_.madeLanes().all(), &presentation_->lanes}) {
            for (const IndexedLanePtr& lane : *lanes) {
                LaneNode* parent = nullptr;
                addLane(nodeOf(lane), parent, lane->lane().group);
            }
        }
        for (const Task& process : *session_.processes()) {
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

// Goes under `parent`, or under the group if that is null. Then `parent` is the new node, unless it is hidden,
// pinned or evidence.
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
    } else if (shownEvidence_ && std::ranges::count(shownEvidence_->borrowedIds, node.id) > 0) {
        addNode(std::move(node), *evidenceGroup_);
    } else if (LaneNode* under = parent ? parent : groupNamed(group)) {
        parent = addNode(std::move(node), *under);
    }
}

// Recursive: a thread brings its lanes.
LaneNode* LaneModel::addNode(LaneNode node, LaneNode& parent)
{
    node.parent = &parent;
    node.row = static_cast<int>(parent.children.size());
    LaneNode* added = parent.children.emplace_back(&nodes_.emplace_back(std::move(node)));
    if (added->lane)
        laneNodes_.push_back(added);
    if (added->task) {
        for (const LaneNode& child : threadNodes(*added->task))
            addNode(child, *added);
    }
    return added;
}

void LaneModel::requestThreadLanes(const std::vector<const LaneNode*>& shown)
{
    std::vector<const Task*> threads;
    for (const LaneNode* node : shown) {
        if (node->task && node->task->children.empty()) {
            threads.push_back(node->task);
            awaitingLanes_[node->task] = node->parent->children[static_cast<std::size_t>(node->row)];
        }
    }
    threadLanes_.request(std::move(threads));
}

// Without a reset, which would end a drag and repaint every lane.
void LaneModel::addThreadLanes(const Task* thread)
{
    const std::vector<LaneNode> wanted = threadNodes(*thread);
    const auto owner = awaitingLanes_.find(thread);
    if (wanted.empty() || owner == awaitingLanes_.end()) {
        if (!wanted.empty())
            rebuild();
        return;
    }
    beginInsertRows(indexOf(owner->second), 0, static_cast<int>(wanted.size()) - 1);
    for (const LaneNode& node : wanted)
        addNode(node, *owner->second);
    endInsertRows();
    emit rowsReshaped();
}

std::vector<LaneNode> LaneModel::threadNodes(const Task& thread)
{
    std::vector<LaneNode> wanted;
    for (const IndexedLanePtr& lane : threadLanes_.of(thread)) {
        if (layout_.hidden.contains(lane->lane().id))
            hiddenTitles_.emplace(lane->lane().id, lane->lane().title);
        else
            wanted.push_back(nodeOf(lane));
    }
    return wanted;
}

std::vector<IndexedLanePtr> LaneModel::lanesBeyondPresentation(const std::vector<Selection::Area>& areas) const
{
    std::vector<IndexedLanePtr> lanes;
    for (const LaneNode* node : laneNodes_) {
        const auto namesIt = [node](const Selection::Area& area) {
            return std::ranges::count(area.laneIds, node->id) > 0;
        };
        if (std::ranges::any_of(areas, namesIt) && std::ranges::count(presentation_->lanes, node->lane) == 0)
            lanes.push_back(node->lane);
    }
    return lanes;
}

LaneNode* LaneModel::groupNamed(std::string_view name)
{
    for (LaneNode* group : std::views::reverse(root_.children)) {
        if (group->id == name && group != pinned_ && group != evidenceGroup_)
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
    groupOrder.insert(groupOrder.begin(), {std::string(pinnedGroupName), std::string(evidenceGroupId)});
    sortByRank(root_.children, ranksOf(groupOrder));
    const OrderRanks ranks = ranksOf(layout_.laneOrder);
    for (LaneNode& each : nodes_)
        sortByRank(each.children, ranks);
    if (pinned_)
        sortByRank(pinned_->children, ranksOf(layout_.pinned));
    std::ranges::stable_partition(
        laneNodes_, [this](const LaneNode* lane) { return lane->parent == evidenceGroup_ || lane->parent == pinned_; });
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
    if (node.children.empty() || &node == evidenceGroup_)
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
    if (&node == evidenceGroup_)
        evidence_.dismiss();
    else if (node.lane && node.lane->lane().group == MadeLanes::group)
        session_.madeLanes().remove(node.id);
    else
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
