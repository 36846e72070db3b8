#include "ui/widgets/refresher.h"

#include <QEvent>
#include <QWidget>

namespace tracelane::ui {

Refresher::Refresher(QWidget& panel, std::function<void()> refresh) : QObject(&panel)
{
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this, &panel, run = std::move(refresh)] {
        if (panel.isVisible() && !isCovered_ && std::exchange(isStale_, false))
            run();
    });
    panel.installEventFilter(this);
}

void Refresher::request()
{
    isStale_ = true;
    timer_.start(0);
}

void Refresher::setCovered(bool isCovered)
{
    isCovered_ = isCovered;
    timer_.start(0);
}

bool Refresher::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Show && isStale_)
        timer_.start(0);
    return false;
}

}  // namespace tracelane::ui
