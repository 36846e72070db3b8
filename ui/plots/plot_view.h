#pragma once

#include "core/query/plots.h"
#include "ui/plots/plot_axis.h"

#include <QWidget>

class QChart;
class QChartView;
class QRubberBand;

namespace tracelane::ui {

// One plot of operations. Dragging across it picks a range of its x axis.
class PlotView : public QWidget {
    Q_OBJECT

public:
    explicit PlotView(PlotKind kind, QWidget* parent = nullptr);

    [[nodiscard]] PlotKind kind() const { return kind_; }

    // Plots with one legend give each of its categories the same shade.
    void setSeries(std::vector<PlotSeries> series, std::vector<Category> legend = {});
    void clearPick();

    // Where an x value is in the widget that takes the drag.
    [[nodiscard]] QWidget* canvas() const;
    [[nodiscard]] QPoint pointAt(double x) const;

signals:
    void rangePicked(double from, double to);
    void pickCleared();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void draw();
    void drag(int x, bool isDone);
    [[nodiscard]] double valueAt(int x) const;

    PlotKind kind_;
    std::vector<PlotSeries> series_;
    std::vector<Category> legend_;
    PlotAxis x_;
    QChart* chart_;
    QChartView* view_;
    QRubberBand* band_;
    std::optional<int> dragStart_;
};

}  // namespace tracelane::ui
