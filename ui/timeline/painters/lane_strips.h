#pragma once

#include "ui/charts/lane_chart.h"
#include "ui/timeline/model/lane_rows.h"
#include "ui/timeline/model/timeline_context.h"
#include "ui/timeline/painters/lane_painters.h"

namespace tracelane::ui {

// The pictures of the lanes on screen. They are kept until the view or the lane changes, so that moving the pointer or
// a selection over them visits no event.
class LaneStrips {
public:
    struct Strip {
        std::optional<LaneFrame> frame;
        QImage image;
        std::vector<bool> shownSeries;
    };

    LaneStrips(const TimelineContext& context, const LaneModel& model, LaneStore& store)
        : context_(context), model_(model), store_(store)
    {
    }

    // Brings these rows' strips up to date, and forgets the others.
    void prepare(const std::vector<LaneRow>& rows, double pixelRatio);
    void clear()
    {
        strips_.clear();
        activities_.clear();
    }

    [[nodiscard]] const Strip* find(const LaneNode* node) const;                // Null unless it is prepared.
    [[nodiscard]] const QImage* activityOf(const LaneNode* closedGroup) const;  // Likewise.

private:
    struct Activity {
        std::vector<IndexedLanePtr> lanes;
        TimeScale scale;
        QImage image;
    };

    struct Stale {
        Strip* strip = nullptr;
        LaneLayers layers;
        int height = 0;
        std::vector<LaneItem> wideSpans;
    };

    void prepareActivities(const std::vector<LaneRow>& rows, double pixelRatio);
    void paint(std::vector<Stale>& stale, const StripBackdrop& backdrop);
    void paintLines(Strip& strip);

    const TimelineContext& context_;
    const LaneModel& model_;
    LaneStore& store_;
    std::map<const LaneNode*, Strip> strips_;
    std::map<const LaneNode*, Activity> activities_;
    std::vector<int> gridLines_;
    std::unique_ptr<LaneChart> chart_;
};

}  // namespace tracelane::ui
