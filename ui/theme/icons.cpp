#include "ui/theme/icons.h"

#include "ui/theme/theme.h"

#include <QFile>
#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace tracelane::ui {
namespace {

// Paints each time in the colours of the moment, so that no icon has to be set again when the theme changes.
class SymbolEngine : public QIconEngine {
public:
    explicit SymbolEngine(QString name) : name_(std::move(name)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new SymbolEngine(name_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        paintIcon(*painter, rect, name_, colorFor(mode));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        const QString key =
            QStringLiteral("%1 %2 %3x%4").arg(name_, colorFor(mode).name()).arg(size.width()).arg(size.height());
        QPixmap picture;
        if (!size.isEmpty() && !QPixmapCache::find(key, &picture)) {
            picture = QPixmap(size);
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            paint(&painter, picture.rect(), mode, state);
            painter.end();
            QPixmapCache::insert(key, picture);
        }
        return picture;
    }

private:
    [[nodiscard]] QColor colorFor(QIcon::Mode mode) const
    {
        const QPalette colors = QGuiApplication::palette();
        if (mode == QIcon::Disabled)
            return colors.color(QPalette::Disabled, QPalette::Text);
        if (mode == QIcon::Selected)
            return colors.color(QPalette::HighlightedText);
        if (name_ == u"record" || name_ == u"failure")
            return toneColor(Tone::Bad);
        if (name_ == u"warning" || name_ == u"ok")
            return toneColor(name_ == u"ok" ? Tone::Good : Tone::Warning);
        return colors.color(QPalette::Text);
    }

    QString name_;
};

}  // namespace

QIcon icon(const QString& name)
{
    return QIcon(new SymbolEngine(name));
}

void paintIcon(QPainter& painter, const QRectF& rect, const QString& name, const QColor& color)
{
    QFile file(QStringLiteral(":/icons/symbols/%1.svg").arg(name));
    if (!file.open(QIODevice::ReadOnly))
        return;
    const double side = std::min(rect.width(), rect.height());
    QRectF square(0, 0, side, side);
    square.moveCenter(rect.center());
    QSvgRenderer(file.readAll().replace("currentColor", color.name().toLatin1())).render(&painter, square);
}

}  // namespace tracelane::ui
