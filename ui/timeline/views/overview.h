#pragma once

#include "ui/timeline/model/timeline_context.h"

#include <QPixmap>
#include <QWidget>

namespace tracelane::ui {

// The whole recording in one strip, with its marks, and the view as a handle to drag.
class Overview : public QWidget {
    Q_OBJECT

public:
    explicit Overview(TimelineContext& context, QWidget* parent = nullptr);

    [[nodiscard]] TimeScale scale() const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Grip { Outside, Start, End, Middle };

    struct Drag {
        Grip grip = Grip::Outside;
        int x = 0;
        TimeScale scale;
        TimeRange view;
        bool hasMoved = false;
    };

    [[nodiscard]] Grip gripAt(int x) const;
    void paintActivity(const TimeScale& whole);
    void paintCaption(QPainter& painter, const TimeScale& whole);

    TimelineContext& context_;
    QPixmap activity_;
    TimeScale activityScale_;
    std::optional<Drag> drag_;
};

}  // namespace tracelane::ui
