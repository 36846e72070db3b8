#pragma once

#include "ui/compare/compared_side.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace tracelane::ui {

class LatestJob;
class Placeholder;
class PlotView;

// The latency tail and histogram of one kind of operation, with both runs laid over each other.
class ComparedPlots : public QWidget {
    Q_OBJECT

public:
    explicit ComparedPlots(QWidget* parent = nullptr);

    void setSides(const ComparedSides& sides);

private:
    struct Plotted;

    void plot();
    void describe(std::optional<std::pair<double, double>> latencies);

    ComparedSides sides_;
    std::shared_ptr<const Plotted> plotted_;
    QComboBox* choice_;
    std::array<QLabel*, 2> captions_;
    std::array<PlotView*, 2> plots_;
    Placeholder* body_ = nullptr;
    LatestJob* job_;
    LatestJob* captionJob_;
};

}  // namespace tracelane::ui
