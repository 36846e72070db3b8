#pragma once

#include "core/document/compare.h"
#include "core/document/presentation.h"
#include "ui/theme/theme.h"

#include <QObject>
#include <array>

namespace tracelane::ui {

// One side of a comparison, ready to be drawn.
struct ComparedSide {
    PresentationPtr presentation;
    TimeRange time = TimeRange::all();

    [[nodiscard]] Run run() const { return {presentation->document, time}; }
};

using ComparedSides = std::array<ComparedSide, 2>;  // Before, after.

[[nodiscard]] inline QString sideTitle(std::size_t side)
{
    return side == 0 ? QObject::tr("Before") : QObject::tr("After");
}

[[nodiscard]] std::optional<Tone> toneOf(std::optional<Verdict> verdict);  // None unless it is better or worse.

// A square in the colour of the side's curves, its title and its run, as rich text.
[[nodiscard]] QString sideCaption(std::size_t side, const QString& plain);

}  // namespace tracelane::ui
