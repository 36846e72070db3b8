#include "ui/session/debouncer.h"

#include <algorithm>
#include <set>

namespace tracelane::ui {
namespace {

std::set<const QTimer*>& pauseTimers()
{
    static std::set<const QTimer*> timers;
    return timers;
}

}  // namespace

Debouncer::Debouncer(QObject* parent, std::function<void()> action) : QObject(parent)
{
    constexpr int pauseMs = 60;
    timer_.setSingleShot(true);
    timer_.setInterval(pauseMs);
    timer_.callOnTimeout(this, std::move(action));
    pauseTimers().insert(&timer_);
}

Debouncer::~Debouncer()
{
    pauseTimers().erase(&timer_);
}

bool Debouncer::anyWaiting()
{
    return std::ranges::any_of(pauseTimers(), &QTimer::isActive);
}

}  // namespace tracelane::ui
