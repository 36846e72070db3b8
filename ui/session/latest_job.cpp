#include "ui/session/latest_job.h"

#include "core/base/big_vector.h"
#include "core/io/platform.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <atomic>
#include <chrono>
#include <set>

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

    QThreadPool pool;
    std::set<std::stop_source*> undelivered;  // Used on the UI thread only.

private:
    // More than there are cores, so that a long export never makes a short job wait.
    static constexpr int mostThreads = 16;
};

void postToUiThread(std::function<void()> call)
{
    QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(call), Qt::QueuedConnection);
}

}  // namespace

struct LatestJob::Run {
    LatestJob* owner = nullptr;  // Used on the UI thread only. Null once the run is unwanted.
    std::stop_source stop;
    std::atomic<std::chrono::steady_clock::time_point> lastReport;
    std::function<std::function<void()>(const Job&)> work;
    std::function<void()> deliver;
    QString failure;

    static void execute(const std::shared_ptr<Run>& run);
    static void report(const std::shared_ptr<Run>& run, std::string_view stage, double fraction);
    void finish();
};

void LatestJob::Run::execute(const std::shared_ptr<Run>& run)
{
    platform::lowerThreadPriority();  // Or the UI thread would be one among many that want a core.
    const auto start = std::chrono::steady_clock::now();
    try {
        const Job job{run->stop.get_token(), [run](std::string_view stage, double part) { report(run, stage, part); }};
        job.checkStop();
        run->deliver = run->work(job);
    } catch (const Cancelled&) {
        run->deliver = nullptr;
    } catch (const std::bad_alloc&) {
        run->failure = tr("There is not enough memory. Close other programs, or use a shorter recording.");
    } catch (const std::exception& error) {
        run->failure = QString::fromUtf8(error.what());
    }
    run->work = nullptr;
    if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100))
        releaseFreedMemory();
    postToUiThread([run] { run->finish(); });
}

void LatestJob::Run::report(const std::shared_ptr<Run>& run, std::string_view stage, double fraction)
{
    constexpr std::chrono::milliseconds interval(30);
    const auto now = std::chrono::steady_clock::now();
    if (now - run->lastReport.load() < interval)
        return;
    run->lastReport = now;
    postToUiThread([run, text = QString::fromStdString(std::string(stage)), fraction] {
        if (run->owner)
            emit run->owner->progressed(text, fraction);
    });
}

void LatestJob::Run::finish()
{
    Workers::instance().undelivered.erase(&stop);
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
    if (const std::shared_ptr<Run> old = std::exchange(current_, nullptr)) {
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

void LatestJob::run(std::function<std::function<void()>(const Job&)> work)
{
    const bool wasRunning = isRunning();
    abandon();
    current_ = std::make_shared<Run>();
    current_->owner = this;
    current_->work = std::move(work);
    Workers::instance().undelivered.insert(&current_->stop);
    Workers::instance().pool.start([started = current_] { Run::execute(started); });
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
    Workers::instance().pool.waitForDone();
}

void releaseInBackground(std::shared_ptr<const void> object)
{
    if (object)
        Workers::instance().pool.start([held = std::move(object)]() mutable { held.reset(); });
}

}  // namespace tracelane::ui
