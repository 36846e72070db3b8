#pragma once

#include "core/view/column_lanes.h"
#include "ui/session/latest_job.h"
#include "ui/timeline/model/lane_model.h"

namespace tracelane::ui {

// What is drawn for a lane under the filter, the hidden types and the colouring.
struct LaneLayers {
    IndexedLanePtr bright;  // Null while the lane is first being summarised.
    IndexedLanePtr dim;     // Behind it: the lane without the filter. May be null.

    // The layer that has all that is drawn, and so sets the axes.
    [[nodiscard]] const IndexedLane* widest() const { return dim ? dim.get() : bright.get(); }
    bool operator==(const LaneLayers&) const = default;
};

// Makes the layers of the lanes that are on screen, in the background. Until they are ready, the old ones serve.
class LaneStore : public QObject {
    Q_OBJECT

public:
    explicit LaneStore(Session& session, QObject* parent = nullptr);

    [[nodiscard]] LaneLayers layers(const LaneNode& node) const;
    void request(const std::vector<const LaneNode*>& shown);

    // What the colours of events mean, if not their types.
    [[nodiscard]] const ValueColors* valueColors() const { return colors_.get(); }

signals:
    void changed();

private:
    struct Recipe;
    using Key = const void*;  // A node's lane or task. Its id would not do: two stalls' lanes may share one.
    struct Entry {
        IndexedLanePtr source;  // So that no other lane gets its key.
        LaneLayers layers;
        bool isFresh = true;
    };

    [[nodiscard]] static Key keyOf(const LaneNode& node) { return node.lane ? Key{node.lane.get()} : node.task; }
    [[nodiscard]] Recipe recipeFor(const LaneNode& node) const;
    void followState();
    void findColors();
    void invalidate();
    void drop(const std::function<bool(Key)>& isUnwanted);

    Session& session_;
    std::map<Key, Entry> entries_;
    std::set<Key> underWay_;
    bool hideUnmatched_ = false;
    std::string colorBy_;
    std::shared_ptr<const ValueColors> colors_;
    LatestJob layerJob_;
    LatestJob colorJob_;
};

}  // namespace tracelane::ui
