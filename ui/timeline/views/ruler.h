#pragma once

#include "ui/timeline/model/timeline_context.h"

#include <QWidget>

namespace tracelane::ui {

// The time axis, above a band of marks, bookmarks and measured lengths. A drag on it selects on every lane.
class Ruler : public QWidget {
    Q_OBJECT

public:
    explicit Ruler(TimelineContext& context, QWidget* parent = nullptr);

signals:
    void menuWanted(QPoint globalPosition, std::optional<std::size_t> bookmark);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    using Marker = std::optional<TimeNs> ViewState::*;

    struct Drag {
        int x = 0;
        Marker marker = nullptr;
        bool hasMoved = false;
    };

    [[nodiscard]] QRect tickBand() const;
    [[nodiscard]] QRect markBand() const;
    [[nodiscard]] Marker markerAt(int x) const;
    [[nodiscard]] std::optional<std::size_t> bookmarkAt(QPoint point) const;
    [[nodiscard]] QString toolTipAt(QPoint point) const;
    void paintCaption(QPainter& painter) const;
    void paintTicks(QPainter& painter) const;
    void paintBookmarks(QPainter& painter);
    void paintLength(QPainter& painter, const QRect& band, TimeRange range, const QColor& color) const;
    void paintMarkers(QPainter& painter) const;

    TimelineContext& context_;
    std::optional<Drag> drag_;
    std::vector<QRect> bookmarkTags_;  // As last painted; empty for one that is out of view.
};

}  // namespace tracelane::ui
