#pragma once

#include <QIcon>

// The pictures in resources/icons/symbols, by their names there: "open", "zoom-in". They are sharp at any scale.
namespace tracelane::ui {

// In the colour of text, which follows the theme. "record" and "failure" are red, "warning" is amber and "ok" green.
[[nodiscard]] QIcon icon(const QString& name);

void paintIcon(QPainter& painter, const QRectF& rect, const QString& name, const QColor& color);

}  // namespace tracelane::ui
