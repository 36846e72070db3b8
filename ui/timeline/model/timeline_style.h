#pragma once

#include "ui/theme/theme.h"

#include <QColor>
#include <QFont>
#include <array>

class QPainter;
class QWidget;

namespace tracelane::ui {

[[nodiscard]] QColor translucent(QColor color, float opacity);

// Black or white, whichever reads better on a colour.
[[nodiscard]] QColor textColorOn(const QColor& background);

// The colours, fonts and sizes of everything in the timeline, taken from a widget's palette and font.
struct TimelineStyle {
    explicit TimelineStyle(const QWidget& widget);

    QColor base;
    QColor heading;
    QColor line;
    QColor grid;
    QColor text;
    QColor faintText;
    QColor accent;
    QColor marker;
    QColor bookmark;
    std::array<QRgb, inkCount> inks{};
    std::array<QRgb, inkCount> dimInks{};
    std::array<QRgb, 16> heat{};  // From few to many.

    QFont font;
    QFont boldFont;
    QFont smallFont;
    int lineHeight = 0;   // Of a row that holds one line of text.
    int smallHeight = 0;  // Of the small font's text.
    int headerWidth = 0;  // Of the lanes' titles.
};

// Text on a rounded patch, centred on x as far as the band allows. Returns the patch.
QRect paintTag(QPainter& painter, const QRect& band, int x, const QString& text, const QColor& color,
               const TimelineStyle& style);

}  // namespace tracelane::ui
