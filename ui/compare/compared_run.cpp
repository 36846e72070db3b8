#include "ui/compare/compared_run.h"

#include "ui/theme/theme.h"

namespace tracelane::ui {

QString sideCaption(std::size_t side, const QString& plain)
{
    return QStringLiteral("<span style='color:%1'>■</span>&nbsp;<b>%2</b>&nbsp; %3")
        .arg(categoryColor(static_cast<std::uint16_t>(side)).name(), sideTitle(side), plain.toHtmlEscaped());
}

}  // namespace tracelane::ui
