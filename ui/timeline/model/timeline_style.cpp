#include "ui/timeline/model/timeline_style.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QWidget>

namespace tracelane::ui {

QColor blended(const QColor& from, const QColor& to, float part)
{
    const auto mix = [part](float start, float end) { return start + (end - start) * part; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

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
    for (std::uint16_t ink = 0; ink < inkCount; ++ink) {
        const QColor color = categoryColor(ink == neutralInk ? palette::neutral
                                           : ink == alarmInk ? palette::alarm
                                                             : ink);
        inks[ink] = color.rgb();
        dimInks[ink] = blended(base, blended(color, faintText, 0.6F), 0.2F).rgb();
    }
    marker = blended(base, text, 0.85F);
    bookmark = inks[7];
    boldFont.setWeight(QFont::DemiBold);
    smallFont.setPointSizeF(QFontInfo(font).pointSizeF() * 0.88);
    lineHeight = QFontMetrics(font).height() + 6;
    smallHeight = QFontMetrics(smallFont).height();
    headerWidth = QFontMetrics(font).height() * 12;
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
