#include "ui/timeline/model/timeline_style.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QWidget>

namespace tracelane::ui {

QColor translucent(QColor color, float opacity)
{
    color.setAlphaF(opacity);
    return color;
}

QColor textColorOn(const QColor& background)
{
    return qGray(background.rgb()) > 135 ? QColor(0x14171c) : QColor(Qt::white);
}

TimelineStyle::TimelineStyle(const QWidget& widget)
    : base(widget.palette().color(QPalette::Base)), text(widget.palette().color(QPalette::Active, QPalette::Text)),
      accent(widget.palette().color(QPalette::Active, QPalette::Highlight)), font(widget.font()), boldFont(font),
      smallFont(font)
{
    heading = blended(base, text, 0.05F);
    grid = blended(base, text, 0.06F);
    line = blended(base, text, 0.14F);
    faintText = blended(base, text, 0.66F);
    for (Ink ink = 0; ink < inkCount; ++ink) {
        const QColor color(inkRgb(ink, currentTheme()));
        inks[ink] = color.rgb();
        dimInks[ink] = blended(base, blended(color, faintText, 0.6F), 0.2F).rgb();
    }
    marker = blended(base, text, 0.85F);
    bookmark = blended(accent, text, 0.45F);
    const std::array<QColor, 3> ramp = currentTheme() == Theme::Dark
                                           ? std::array<QColor, 3>{0x6d4c93, 0xd0607a, 0xfff0c8}
                                           : std::array<QColor, 3>{0xe9a98c, 0xc2456e, 0x2a0f45};
    for (std::size_t step = 0; step < heat.size(); ++step) {
        const float part = 2 * static_cast<float>(step) / static_cast<float>(heat.size() - 1);
        heat[step] = (part < 1 ? blended(ramp[0], ramp[1], part) : blended(ramp[1], ramp[2], part - 1)).rgb();
    }
    boldFont.setWeight(QFont::DemiBold);
    smallFont.setPointSizeF(QFontInfo(font).pointSizeF() * 0.88);
    lineHeight = QFontMetrics(font).height() + 6;
    smallHeight = QFontMetrics(smallFont).height();
    // At this width the data has two thirds of a window of 1366 pixels, beside a side panel.
    constexpr int roomyHeader = 172;
    headerWidth = std::clamp(roomyHeader, QFontMetrics(font).height() * 9, QFontMetrics(font).height() * 12);
}

QRect paintTag(QPainter& painter, const QRect& band, int x, const QString& text, const QColor& color,
               const TimelineStyle& style)
{
    QRect patch(0, band.top(), QFontMetrics(style.smallFont).horizontalAdvance(text) + 10, band.height());
    patch.moveLeft(std::max(band.left(), std::min(x - patch.width() / 2, band.right() + 1 - patch.width())));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(patch, 3, 3);
    painter.setPen(textColorOn(color));
    painter.setFont(style.smallFont);
    painter.drawText(patch, Qt::AlignCenter | Qt::TextSingleLine, text);
    painter.restore();
    return patch;
}

}  // namespace tracelane::ui
