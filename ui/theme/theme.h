#pragma once

#include "core/view/ink.h"

#include <QColor>

class QChart;

// A change of theme reaches widgets as QEvent::PaletteChange.
namespace tracelane::ui {

void applyTheme(Theme theme);
[[nodiscard]] Theme currentTheme();

// See Category::color.
[[nodiscard]] QColor categoryColor(std::uint16_t index);

// The same for several. Those that share a colour, as READ_10 and READ_16 do, get a shade of it each.
[[nodiscard]] std::vector<QColor> distinctColors(std::span<const Category> categories);

[[nodiscard]] QColor blended(const QColor& from, const QColor& to, float part);

// For text and icons that judge: better or worse, a warning, a failure. Colour is never the only sign of it.
enum class Tone { Good, Warning, Bad };
[[nodiscard]] QColor toneColor(Tone tone);

// Gives a chart, its axes and its legend the theme's background, lines and text.
void styleChart(QChart& chart);

}  // namespace tracelane::ui
