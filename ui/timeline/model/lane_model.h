#pragma once

#include "ui/timeline/model/evidence.h"
#include "ui/timeline/model/lane_node.h"
#include "ui/timeline/model/thread_lanes.h"

#include <QAbstractItemModel>
#include <deque>

namespace tracelane::ui {

// The tree of groups and lanes, in the user's order, without the hidden ones, and with the pinned ones, the evidence
// and the made ones first. It changes the session's LaneLayout and follows it.
class LaneModel : public QAbstractItemModel {
    Q_OBJECT

public:
    static constexpr int idRole = Qt::UserRole;

    explicit LaneModel(Session& session, QObject* parent = nullptr);

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

    // Nodes are valid until the model is reset.
    [[nodiscard]] static const LaneNode* node(const QModelIndex& index);
    [[nodiscard]] QModelIndex indexOf(const LaneNode* node) const;
    [[nodiscard]] const LaneNode* find(std::string_view id) const;
    [[nodiscard]] const std::vector<LaneNode*>& groups() const { return root_.children; }
    [[nodiscard]] const LaneNode* pinnedGroup() const { return pinned_; }
    [[nodiscard]] const LaneNode* evidenceGroup() const { return evidenceGroup_; }
    [[nodiscard]] const std::vector<const LaneNode*>& laneNodes() const { return laneNodes_; }  // Those with a lane.
    [[nodiscard]] std::vector<IndexedLanePtr> lanesBeyondPresentation(const std::vector<Selection::Area>& areas) const;
    [[nodiscard]] Evidence& evidence() { return evidence_; }
    [[nodiscard]] const std::map<std::string, std::string>& hiddenTitles() const { return hiddenTitles_; }  // By id.

    [[nodiscard]] bool isCollapsed(const LaneNode& node) const;
    [[nodiscard]] std::optional<int> chosenHeight(const LaneNode& node) const;
    [[nodiscard]] std::vector<bool> shownSeries(const Lane& lane) const;

    // The threads among these get their own lanes as children, in a while.
    void requestThreadLanes(const std::vector<const LaneNode*>& shown);

    // Each of these may reset the model.
    void setCollapsed(const LaneNode& node, bool collapsed);
    void setAllCollapsed(bool collapsed);
    void setHeight(const LaneNode& node, int height);
    void toggleSeries(const Lane& lane, std::size_t series);
    void togglePinned(const LaneNode& node);
    void hide(const LaneNode& node);  // A made lane is removed.
    void move(const LaneNode& node, int toRow);

signals:
    void rowsReshaped();  // Collapsed, expanded or resized.

private:
    void followState();
    void rebuild();
    void addLane(LaneNode node, LaneNode*& parent, std::string_view group);
    void addThreadLanes(const Task* thread);
    [[nodiscard]] std::vector<LaneNode> threadNodes(const Task& thread);
    LaneNode* addNode(LaneNode node, LaneNode& parent);
    LaneNode* groupNamed(std::string_view name);
    void sortChildren();

    Session& session_;
    Evidence evidence_;
    ThreadLanes threadLanes_;
    PresentationPtr presentation_;
    std::shared_ptr<const Evidence::Lanes> shownEvidence_;
    LaneLayout layout_;
    std::deque<LaneNode> nodes_;
    std::vector<const LaneNode*> laneNodes_;
    std::map<const Task*, LaneNode*> awaitingLanes_;
    std::map<std::string, std::string> hiddenTitles_;
    LaneNode root_;
    LaneNode* pinned_ = nullptr;
    LaneNode* evidenceGroup_ = nullptr;
};

}  // namespace tracelane::ui
