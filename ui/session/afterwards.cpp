#include "ui/session/afterwards.h"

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

Afterwards::Afterwards(QObject* parent, std::function<void()> action) : QObject(parent)
{
    constexpr int pauseMs = 60;
    timer_.setSingleShot(true);
    timer_.setInterval(pauseMs);
    timer_.callOnTimeout(this, std::move(action));
    pauseTimers().insert(&timer_);
}

Afterwards::~Afterwards()
{
    pauseTimers().erase(&timer_);
}

bool Afterwards::anyWaiting()
{
    return std::ranges::any_of(pauseTimers(), &QTimer::isActive);
}

}  // namespace tracelane::ui
