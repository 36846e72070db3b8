#pragma once

#include "core/document/presentation.h"
#include "core/view/time_scale.h"
#include "ui/timeline/model/timeline_style.h"

class QPainter;

// Marks as the overview and the ruler show them: the primary ones as bars, the others as flags above those.
namespace tracelane::ui {

inline constexpr int flagHeight = 7;

// Bars get their labels where these fit.
void paintMarks(QPainter& painter, const QRect& bars, int flagTop, const Presentation& presentation,
                const TimeScale& scale, const TimelineStyle& style);

struct MarkHit {
    const MarkSet* set = nullptr;
    const Mark* mark = nullptr;

    [[nodiscard]] QString toolTip() const;
};

[[nodiscard]] std::optional<MarkHit> markAt(const Presentation& presentation, const TimeScale& scale, double x);

}  // namespace tracelane::ui
