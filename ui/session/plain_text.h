#pragma once

#include "core/base/text.h"

#include <QString>

// Text from a trace stays text: it reaches Qt through these.
namespace tracelane::ui {

[[nodiscard]] inline QString plainText(Bytes text)
{
    return QString::fromStdString(printable(text));
}

// For whatever reads markup: tooltips, chart legends, rich labels.
[[nodiscard]] inline QString htmlText(Bytes text)
{
    return plainText(text).toHtmlEscaped();
}

// For menus, tabs and buttons, where & marks a shortcut.
[[nodiscard]] inline QString menuText(Bytes text)
{
    return plainText(text).replace('&', QStringLiteral("&&"));
}

}  // namespace tracelane::ui
