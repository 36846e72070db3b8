#include "ui/theme/theme.h"

#include <QAbstractAxis>
#include <QApplication>
#include <QChart>
#include <QIcon>
#include <QLegend>
#include <QPainter>
#include <QProxyStyle>
#include <QStyle>
#include <QStyleOption>
#include <QToolTip>

namespace tracelane::ui {
namespace {

struct Shades {
    QColor window, base, alternate, button, line, text, faintText, disabledText, accent, onAccent;
};

Shades shadesOf(Theme theme)
{
    if (theme == Theme::Dark)
        return {0x24272d, 0x191b20, 0x1f2228, 0x30343c, 0x3b404a, 0xe1e4e9, 0x9aa2ae, 0x69707b, 0x3f86d9, 0xffffff};
    return {0xf2f4f7, 0xffffff, 0xf7f8fa, 0xf8f9fb, 0xd3d8df, 0x1d232b, 0x626b78, 0xa0a7b1, 0x2470c8, 0xffffff};
}

QPalette paletteOf(Theme theme)
{
    const Shades shades = shadesOf(theme);
    QPalette colors(shades.button, shades.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        colors.setColor(role, shades.text);
        colors.setColor(QPalette::Disabled, role, shades.disabledText);
    }
    colors.setColor(QPalette::Base, shades.base);
    colors.setColor(QPalette::AlternateBase, shades.alternate);
    colors.setColor(QPalette::ToolTipBase, shades.base);
    colors.setColor(QPalette::Mid, shades.line);
    colors.setColor(QPalette::PlaceholderText, shades.faintText);
    colors.setColor(QPalette::Highlight, shades.accent);
    colors.setColor(QPalette::HighlightedText, shades.onAccent);
    colors.setColor(QPalette::Link, theme == Theme::Dark ? shades.accent.lighter(130) : shades.accent);
    return colors;
}

// The platforms' own styles ignore parts of a palette. Fusion does not, but its frames vanish on a dark one.
class FramedFusion : public QProxyStyle {
public:
    FramedFusion() : QProxyStyle(QStringLiteral("fusion")) {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if ((element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton) || currentTheme() != Theme::Dark)
            return;
        const Shades shades = shadesOf(Theme::Dark);
        const QRectF frame = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        const double radius = element == PE_IndicatorCheckBox ? 1 : frame.width() / 2;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option->state.testFlag(State_Enabled) ? shades.faintText : shades.line);
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(frame, radius, radius);
        painter->restore();
    }
};

}  // namespace

void applyTheme(Theme theme)
{
    if (!dynamic_cast<FramedFusion*>(QApplication::style()))
        QApplication::setStyle(new FramedFusion);
    // The style has the few icons that are needed, and searching a desktop's themes for each stalls the window.
    QIcon::setThemeSearchPaths({QStringLiteral(":/icons")});
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
}

Theme currentTheme()
{
    return QGuiApplication::palette().color(QPalette::Base).lightness() < 128 ? Theme::Dark : Theme::Light;
}

QColor categoryColor(std::uint16_t index)
{
    return {inkRgb(inkOf(index), currentTheme())};
}

std::vector<QColor> distinctColors(std::span<const Category> categories)
{
    constexpr std::array<float, 5> towardWhite{0, 0.55F, -0.5F, 0.28F, -0.25F};
    std::array<std::size_t, inkCount> uses{};
    std::vector<QColor> colors;
    for (const Category& category : categories) {
        const float part = towardWhite[uses[inkOf(category.color)]++ % towardWhite.size()];
        colors.push_back(blended(categoryColor(category.color), part < 0 ? Qt::black : Qt::white, std::abs(part)));
    }
    return colors;
}

QColor blended(const QColor& from, const QColor& to, float part)
{
    const auto mix = [part](float start, float end) { return start + (end - start) * part; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

QColor toneColor(Tone tone)
{
    constexpr std::array<QRgb, 3> onLight{0x0b7a5c, 0xa86400, 0xcf1f32};
    constexpr std::array<QRgb, 3> onDark{0x3ccfa4, 0xf0b440, 0xff6373};
    return (currentTheme() == Theme::Dark ? onDark : onLight)[static_cast<std::size_t>(tone)];
}

void styleChart(QChart& chart)
{
    const Shades shades = shadesOf(currentTheme());
    chart.setBackgroundBrush(shades.base);
    chart.setBackgroundPen(Qt::NoPen);
    chart.setBackgroundRoundness(0);
    chart.setTitleBrush(shades.text);
    chart.legend()->setLabelColor(shades.text);
    for (QAbstractAxis* axis : chart.axes()) {
        axis->setLinePenColor(shades.line);
        axis->setGridLineColor(shades.window);
        axis->setMinorGridLineColor(shades.alternate);
        axis->setLabelsColor(shades.faintText);
        axis->setTitleBrush(shades.faintText);
    }
}

}  // namespace tracelane::ui
