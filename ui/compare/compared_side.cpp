#include "ui/compare/compared_side.h"

namespace tracelane::ui {

std::optional<Tone> toneOf(std::optional<Verdict> verdict)
{
    if (verdict == Verdict::Better)
        return Tone::Good;
    return verdict == Verdict::Worse ? std::optional(Tone::Bad) : std::nullopt;
}

QString sideCaption(std::size_t side, const QString& plain)
{
    return QStringLiteral("<span style='color:%1'>■</span>&nbsp;<b>%2</b>&nbsp; %3")
        .arg(categoryColor(static_cast<std::uint16_t>(side)).name(), sideTitle(side), plain.toHtmlEscaped());
}

}  // namespace tracelane::ui
