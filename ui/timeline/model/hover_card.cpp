#include "ui/timeline/model/hover_card.h"

#include "ui/timeline/model/timeline_style.h"

#include <QPainter>

namespace tracelane::ui {

HoverCard::HoverCard(QWidget* window) : QLabel(window)
{
    setObjectName("hoverCard");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setTextFormat(Qt::RichText);
    setForegroundRole(QPalette::Text);
    setContentsMargins(9, 6, 9, 6);
}

void HoverCard::showAt(QPoint point, const QString& html)
{
    constexpr int gap = 16;
    constexpr int widest = 560;
    setWordWrap(false);
    setText(html);
    QSize size = sizeHint();
    if (size.width() > widest) {
        setWordWrap(true);
        size = {widest, heightForWidth(widest)};
    }
    const auto place = [](int pointer, int length, int room) {
        return pointer + gap + length <= room ? pointer + gap : std::max(0, pointer - gap - length);
    };
    setGeometry({{place(point.x(), size.width(), parentWidget()->width()),
                  place(point.y(), size.height(), parentWidget()->height())},
                 size});
    if (isHidden()) {
        raise();
        show();
    }
}

void HoverCard::paintEvent(QPaintEvent* event)
{
    const QColor base = palette().color(QPalette::Base);
    const QColor ink = palette().color(QPalette::Text);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blended(base, ink, 0.35F));
    painter.setBrush(blended(base, ink, 0.03F));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.end();
    QLabel::paintEvent(event);
}

}  // namespace tracelane::ui
