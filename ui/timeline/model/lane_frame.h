#pragma once

#include "core/view/lane_columns.h"
#include "ui/timeline/model/lane_store.h"
#include "ui/timeline/model/timeline_style.h"

#include <QRectF>

namespace tracelane::ui {

// A chart's entry for one series, which a click switches.
struct LegendEntry {
    std::size_t series = 0;
    QString text;
    QRect rect;
    QColor color;
    bool isShown = true;
};

// Where things are in one lane at one scale, in the pixels of its strip. Painting and hit tests both go by it.
class LaneFrame {
public:
    LaneFrame(LaneLayers laneLayers, const TimeScale& timeScale, int laneHeight, const Trace& source,
              const std::vector<bool>& shownSeries, const TimelineStyle& style);

    // A Chart's frame is made on the UI thread, since its legend needs fonts. Any thread can then finish it with this.
    void readChart();

    [[nodiscard]] static int defaultHeight(const LaneNode& node, const TimelineStyle& style);

    [[nodiscard]] const Lane& lane() const { return layers.widest()->lane(); }
    [[nodiscard]] bool hasValueAxis() const;
    [[nodiscard]] int valueY(double value) const;
    [[nodiscard]] int slotY(int slot) const;
    [[nodiscard]] QRectF itemRect(const LaneItem& item) const;
    [[nodiscard]] QString valueText(double value) const;
    [[nodiscard]] QString tickText(double value) const;
    [[nodiscard]] std::vector<double> ticks(const TimelineStyle& style) const;

    LaneLayers layers;  // Not null.
    TimeScale scale;
    int height;
    const Trace* trace;
    QRect plot;

    ValueAxis axis;
    int slotCount = 1;                              // Of Spans: those that the view needs.
    double slotHeight = 1;                          // Of Spans.
    HeatCells heat;                                 // Of a HeatMap's widest layer.
    RateBuckets rates;                              // Of a Rate's widest layer.
    std::vector<std::vector<ValueColumn>> columns;  // Of a Counter or Chart: for each series, empty if it is off.
    std::vector<LegendEntry> legend;                // Of a Chart.
    bool isCrowded = false;                         // Of a Chart: its values change too often to be followed as lines.

private:
    void fitAxisToColumns();
    void arrangeSlots(const TimelineStyle& style);
    void arrangeChart(const std::vector<bool>& shownSeries, const TimelineStyle& style);
};

}  // namespace tracelane::ui
