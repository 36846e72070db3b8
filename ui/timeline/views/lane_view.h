#pragma once

#include "ui/timeline/painters/lane_header.h"
#include "ui/timeline/painters/lane_overlay.h"

#include <QAbstractItemView>
#include <QTimer>

namespace tracelane::ui {

// Shows a LaneModel: a header and a strip a row. It is no QTreeView, which asks for every row's height and so would
// stall on tens of thousands of threads. LaneGestures gives it its mouse and keys.
class LaneView : public QAbstractItemView {
    Q_OBJECT

public:
    LaneView(TimelineContext& context, LaneModel& model, LaneStore& store, QWidget* parent = nullptr);

    [[nodiscard]] const LaneRows& rows() const { return rows_; }
    [[nodiscard]] const LaneNode* currentNode() const { return LaneModel::node(currentIndex()); }

    // Null unless the lane is on screen and ready. Valid until the next call or paint.
    [[nodiscard]] const LaneFrame* frameOf(const LaneNode* node);

    [[nodiscard]] bool clipsTitleOf(const LaneNode* node) const { return headers_.clipsTitleOf(node); }

    // Brings a lane or a group to the top of the view, even if it was hidden or closed.
    void showLane(const std::string& id);

    // Where a dragged lane would land.
    void setDropLine(std::optional<int> y);

    [[nodiscard]] QRect visualRect(const QModelIndex& index) const override;
    [[nodiscard]] QModelIndex indexAt(const QPoint& point) const override;
    void scrollTo(const QModelIndex& index, ScrollHint hint = EnsureVisible) override;
    void keyboardSearch(const QString& /*search*/) override {}
    void reset() override;

protected:
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    [[nodiscard]] int horizontalOffset() const override { return 0; }
    [[nodiscard]] int verticalOffset() const override;
    [[nodiscard]] bool isIndexHidden(const QModelIndex& index) const override;
    void setSelection(const QRect& /*rect*/, QItemSelectionModel::SelectionFlags /*command*/) override {}
    [[nodiscard]] QRegion visualRegionForSelection(const QItemSelection& /*selection*/) const override { return {}; }
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void updateGeometries() override;
    void scrollContentsBy(int dx, int dy) override;
    void focusInEvent(QFocusEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void followLinks();
    void openAbove(const LaneNode& node);
    void revealCurrentItem();
    void paintNothing(QPainter& painter);

    TimelineContext& context_;
    LaneModel& model_;
    LaneRows rows_;
    LaneStrips strips_;
    LaneHeaders headers_;
    LaneOverlay overlay_;
    std::string currentId_;
    std::optional<int> dropLine_;
    QTimer guestsLeave_;
};

}  // namespace tracelane::ui
