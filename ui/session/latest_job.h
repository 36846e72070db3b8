#pragma once

#include "core/base/job.h"

#include <QObject>
#include <memory>

namespace tracelane::ui {

// Runs work off the UI thread. A newer request cancels the older one, whose result is dropped. Nothing here ever waits
// for a worker, the destructor included, so work must hold what it uses by value or shared pointer.
class LatestJob : public QObject {
    Q_OBJECT

public:
    enum class Priority {
        Normal,
        OnScreen,    // Fills what the user is looking at, so its parallel work goes first.
        Background,  // Starts only when no job for the screen is under way.
    };

    explicit LatestJob(QObject* parent = nullptr);
    ~LatestJob() override;

    // work(const Job&) runs on a worker; done(result) runs on the UI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done, Priority priority = Priority::Normal)
    {
        run(priority,
            [work = std::move(work), done = std::move(done)](const Job& job) mutable -> std::function<void()> {
                auto result = std::make_shared<decltype(work(job))>(work(job));
                return [done, result]() mutable { done(std::move(*result)); };
            });
    }

    void cancel();
    [[nodiscard]] bool isRunning() const;

    // Whether no job of this program is running or has a result on its way: for screenshots and tests.
    [[nodiscard]] static bool allIdle();

    // Stops every job and waits for the workers, before the program ends.
    static void shutDown();

signals:
    void progressed(const QString& stage, double fraction);
    void failed(const QString& message);  // An Error, running out of memory, or any other exception but Cancelled.
    void runningChanged(bool running);

private:
    void run(Priority priority, std::function<std::function<void()>(const Job&)> work);

    void abandon();

    struct PendingWork;
    std::shared_ptr<PendingWork> current_;
};

// Drops a reference on a worker: freeing a large trace would stall the UI thread.
void releaseInBackground(std::shared_ptr<const void> object);

}  // namespace tracelane::ui
