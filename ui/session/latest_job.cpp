#include "ui/session/latest_job.h"

#include "core/base/big_vector.h"
#include "core/io/platform.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <QTimer>
#include <atomic>
#include <chrono>
#include <set>
#include <vector>

namespace tracelane::ui {
namespace {

// The threads of every job, and the means to stop those under way.
class Workers {
public:
    Workers()
    {
        pool.setMaxThreadCount(mostThreads);
        qAddPostRoutine(&LatestJob::shutDown);
    }

    static Workers& instance()
    {
        static Workers workers;
        return workers;
    }

    // After the paints and refreshes that are due, since those may start jobs for the screen.
    void startWaitingSoon()
    {
        constexpr std::chrono::milliseconds untilPainted(10);
        if (waiting.empty())
            return;
        QTimer::singleShot(untilPainted, QCoreApplication::instance(), [this] {
            if (onScreenCount > 0)
                return;
            for (std::function<void()>& work : std::exchange(waiting, {}))
                pool.start(std::move(work));
        });
    }

    QThreadPool pool;

    // These are used on the UI thread only.
    std::set<std::stop_source*> undelivered;
    std::vector<std::function<void()>> waiting;
    int onScreenCount = 0;

private:
    // More than there are cores, so that a long export never makes a short job wait.
    static constexpr int mostThreads = 16;
};

void postToUiThread(std::function<void()> call)
{
    QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(call), Qt::QueuedConnection);
}

}  // namespace

struct LatestJob::PendingWork {
    LatestJob* owner = nullptr;  // Used on the UI thread only. Null once the work is unwanted.
    std::stop_source stop;
    bool isOnScreen = false;
    std::atomic<std::chrono::steady_clock::time_point> lastReport;
    std::function<std::function<void()>(const Job&)> compute;
    std::function<void()> deliver;
    QString failure;

    static void execute(const std::shared_ptr<PendingWork>& work);
    static void report(const std::shared_ptr<PendingWork>& work, std::string_view stage, double fraction);
    void finish();
};

void LatestJob::PendingWork::execute(const std::shared_ptr<PendingWork>& work)
{
    platform::lowerThreadPriority();  // Or the UI thread would be one among many that want a core.
    const auto start = std::chrono::steady_clock::now();
    try {
        const Job job{work->stop.get_token(),
                      [work](std::string_view stage, double part) { report(work, stage, part); }, work->isOnScreen};
        job.checkStop();
        work->deliver = work->compute(job);
    } catch (const Cancelled&) {
        work->deliver = nullptr;
    } catch (const std::bad_alloc&) {
        work->failure = tr("There is not enough memory. Close other programs, or use a shorter recording.");
    } catch (const std::exception& error) {
        work->failure = QString::fromUtf8(error.what());
    }
    work->compute = nullptr;
    const bool tookLong = std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100);
    if (tookLong && !work->isOnScreen)
        releaseFreedMemory();
    postToUiThread([work] { work->finish(); });
}

void LatestJob::PendingWork::report(const std::shared_ptr<PendingWork>& work, std::string_view stage, double fraction)
{
    constexpr std::chrono::milliseconds interval(30);
    const auto now = std::chrono::steady_clock::now();
    if (now - work->lastReport.load() < interval)
        return;
    work->lastReport = now;
    postToUiThread([work, text = QString::fromStdString(std::string(stage)), fraction] {
        if (work->owner)
            emit work->owner->progressed(text, fraction);
    });
}

void LatestJob::PendingWork::finish()
{
    Workers& workers = Workers::instance();
    workers.undelivered.erase(&stop);
    workers.onScreenCount -= isOnScreen ? 1 : 0;
    workers.startWaitingSoon();
    const QPointer<LatestJob> job = std::exchange(owner, nullptr);
    auto result = std::make_shared<std::function<void()>>(std::exchange(deliver, nullptr));
    if (job)
        job->current_.reset();
    if (!job || stop.stop_requested()) {
        releaseInBackground(std::move(result));
        return;
    }
    if (*result)
        (*result)();
    else if (!failure.isEmpty())
        emit job->failed(failure);
    if (job && !job->isRunning())
        emit job->runningChanged(false);
}

LatestJob::LatestJob(QObject* parent) : QObject(parent) {}

LatestJob::~LatestJob()
{
    abandon();
}

void LatestJob::abandon()
{
    if (const std::shared_ptr<PendingWork> old = std::exchange(current_, nullptr)) {
        old->owner = nullptr;
        old->stop.request_stop();
    }
}

void LatestJob::cancel()
{
    if (!isRunning())
        return;
    abandon();
    emit runningChanged(false);
}

bool LatestJob::isRunning() const
{
    return current_ != nullptr;
}

void LatestJob::run(Priority priority, std::function<std::function<void()>(const Job&)> work)
{
    const bool wasRunning = isRunning();
    abandon();
    current_ = std::make_shared<PendingWork>();
    current_->owner = this;
    current_->compute = std::move(work);
    current_->isOnScreen = priority == Priority::OnScreen;
    Workers& workers = Workers::instance();
    workers.undelivered.insert(&current_->stop);
    workers.onScreenCount += current_->isOnScreen ? 1 : 0;
    auto execute = [started = current_] { PendingWork::execute(started); };
    if (priority == Priority::Background) {
        workers.waiting.emplace_back(std::move(execute));
        workers.startWaitingSoon();
    } else {
        workers.pool.start(std::move(execute));
    }
    if (!wasRunning)
        emit runningChanged(true);
}

bool LatestJob::allIdle()
{
    return Workers::instance().undelivered.empty();
}

void LatestJob::shutDown()
{
    for (std::stop_source* stop : std::exchange(Workers::instance().undelivered, {}))
        stop->request_stop();
    Workers::instance().waiting.clear();
    Workers::instance().pool.waitForDone();
}

void releaseInBackground(std::shared_ptr<const void> object)
{
    if (object)
        Workers::instance().pool.start([held = std::move(object)]() mutable { held.reset(); });
}

}  // namespace tracelane::ui
