#include "ui/session/settle.h"

#include "ui/session/debouncer.h"
#include "ui/session/latest_job.h"

#include <QCoreApplication>
#include <QThread>

namespace tracelane::ui {

void settle()
{
    // A result starts a timer, whose refresh asks for a paint, which may start a job: so one quiet round is too few.
    constexpr int quietRounds = 5;
    const auto isIdle = [] { return LatestJob::allIdle() && !Debouncer::anyWaiting(); };
    for (int quiet = 0; quiet < quietRounds;) {
        const bool wasIdle = isIdle();
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        quiet = wasIdle && isIdle() ? quiet + 1 : 0;
        QThread::msleep(1);
    }
}

}  // namespace tracelane::ui
