#pragma once

#include "ui/compare/compared_side.h"
#include "ui/session/session.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace tracelane::ui {

class LatestJob;

// Two timelines, one above the other, that zoom and pan as one. A chosen moment of each lies at the same x.
class AlignedTimelines : public QWidget {
    Q_OBJECT

public:
    explicit AlignedTimelines(const LaneLayout& lanes, QWidget* parent = nullptr);
    ~AlignedTimelines() override;

    void setSides(const ComparedSides& sides);
    [[nodiscard]] Session& session(std::size_t side) { return *sessions_.at(side); }

private:
    using Anchors = std::array<TimeNs, 2>;

    QWidget* makeSide(std::size_t side);
    void align();
    void alignAt(std::size_t side, TimeNs time);
    void follow(std::size_t leader);

    ComparedSides sides_;
    std::array<Session*, 2> sessions_;
    std::array<QLabel*, 2> captions_;
    QComboBox* choice_;
    std::vector<Anchors> choices_;
    Anchors anchors_{};
    bool isMoving_ = false;
    LatestJob* job_;
};

}  // namespace tracelane::ui
