#include "ui/theme/theme.h"

#include "core/view/event_lanes.h"
#include "core/view/series_index.h"

#include <QAbstractAxis>
#include <QApplication>
#include <QChart>
#include <QIcon>
#include <QLegend>
#include <QStyle>
#include <QToolTip>

namespace tracelane::ui {
namespace {

// The first seven follow Okabe and Ito's palette for colour-blind readers. Grey and red come last: see Ink.
constexpr std::array<QRgb, inkCount> lightInks{0x1f77c4, 0xe69f00, 0x009e73, 0xcc79a7, 0x62bdf0, 0xb8500a,
                                               0xd9cb2e, 0x46308f, 0x8fd0b4, 0x882255, 0x7d8a26, 0xa99be8,
                                               0x1d5c63, 0xc2a083, 0x9aa1ab, 0xdc2638};
constexpr std::array<QRgb, inkCount> darkInks{0x3d8fdc, 0xeeaa22, 0x17b389, 0xd98ab6, 0x92d4fa, 0xc9621c,
                                              0xeee35a, 0x7058d0, 0xa5e0c6, 0xab3f72, 0x8f9e35, 0xbdb1f2,
                                              0x35838c, 0xcbab90, 0x767e8a, 0xff5263};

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

}  // namespace

void applyTheme(Theme theme)
{
    // The platforms' own styles ignore parts of a palette.
    if (QApplication::style()->name() != QLatin1String("fusion"))
        QApplication::setStyle(QStringLiteral("fusion"));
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
    return (currentTheme() == Theme::Dark ? darkInks : lightInks)[inkOf(index)];
}

QColor toneColor(Tone tone)
{
    constexpr std::array<QRgb, 3> onLight{0x0b7a5c, 0xa86400, 0xcf1f32};
    constexpr std::array<QRgb, 3> onDark{0x3ccfa4, 0xf0b440, 0xff6373};
    return (currentTheme() == Theme::Dark ? onDark : onLight)[static_cast<std::size_t>(tone)];
}

std::vector<std::uint16_t> typeColors(const Trace& trace)
{
    return colorsOfTypes(trace);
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
