#pragma once

#include "core/view/time_scale.h"
#include "ui/session/session.h"
#include "ui/timeline/model/timeline_style.h"

#include <QElapsedTimer>
#include <QPointer>

class QEvent;

namespace tracelane::ui {

class HoverCard;
class LaneModel;

// What the overview, the ruler and the lanes share: one time axis, one style, the pointer, and a range being dragged.
// Every x is in pixels from the left edge of the lanes' strips.
class TimelineContext : public QObject {
    Q_OBJECT

public:
    struct Ticks {
        TimeNs step = 1;
        std::vector<TimeNs> times;  // From the last one before the view.
    };

    TimelineContext(Session& session, const LaneModel& model, const QWidget& styledLike);

    [[nodiscard]] Session& session() const { return session_; }
    [[nodiscard]] const TimelineStyle& style() const { return style_; }
    void restyle(const QWidget& styledLike);

    [[nodiscard]] int left() const { return style_.headerWidth; }
    [[nodiscard]] TimeScale scale() const { return {session_.view(), width_}; }
    [[nodiscard]] TimeNs timeAt(double x) const;  // Never outside the view.
    [[nodiscard]] Ticks ticks() const;
    [[nodiscard]] QString timeText(TimeNs time, TimeNs step) const;
    void setWidth(int width);

    [[nodiscard]] std::optional<int> pointer() const { return pointer_; }
    [[nodiscard]] double focusX() const;  // The pointer, else the middle: where keys zoom and put things.
    void setPointer(std::optional<int> x);
    void showCard(const QWidget& over, QPoint point, const QString& html);  // Empty text hides it.
    void hideCard();

    // A run of these is one step in the history.
    void zoomAt(double x, double factor);
    void pan(double pixels);
    void moveView(TimeRange view);

    // Zooms or pans for a wheel, a trackpad or a pinch. Returns false for any other event, and for plain scrolling
    // unless that is to zoom too.
    bool navigate(const QEvent& event, double x, bool plainWheelZooms);

    // Ctrl adds an area and Shift stretches the last one. The session hears of it only at the end.
    void beginSelecting(TimeNs anchor, Qt::KeyboardModifiers modifiers);
    void selectTo(TimeNs time, std::vector<std::string> laneIds);
    void endSelecting(bool keep);
    [[nodiscard]] const std::vector<Selection::Area>& areas() const;

    // Puts the selected range on these lanes, or selects all of them if there is none. With `toggles` they are added
    // to its lanes, or taken out if they are there. Picking the same lanes again undoes it.
    void pickLanes(std::vector<std::string> laneIds, bool toggles);
    [[nodiscard]] bool isOfWholeLanes(const Selection::Area& area) const;

signals:
    void changed();
    void restyled();

private:
    struct Draft {
        TimeNs anchor = 0;
        std::vector<Selection::Area> areas;  // The last is the one being dragged.
        std::optional<Selection::Area> stretched;
    };

    void select(std::vector<Selection::Area> chosen);

    Session& session_;
    const LaneModel& model_;
    TimelineStyle style_;
    int width_ = 1;
    std::optional<int> pointer_;
    QPointer<HoverCard> card_;
    std::optional<Draft> draft_;
    TimeRange lastMoved_;
    QElapsedTimer sinceMove_;
    double unpanned_ = 0;  // Pixels that came to less than a nanosecond.
};

}  // namespace tracelane::ui
