#include "core/base/job.h"

#include <algorithm>
#include <chrono>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <optional>
#include <utility>
#include <vector>

namespace tracelane {
namespace {

constexpr std::chrono::milliseconds timeSlice(2);
constexpr std::chrono::microseconds shortWait(300);

// oneTBB's threads. Work is only ever queued here: a caller that waited inside an arena would steal a task of any job,
// which might ask for the very result that this caller is computing, or keep the UI thread for seconds.
class WorkerPool {
public:
    static WorkerPool& instance()
    {
        static auto* const pool = new WorkerPool;  // Never destroyed, since workers outlive main().
        return *pool;
    }

    [[nodiscard]] unsigned size() const { return size_; }

    void resize(unsigned size)
    {
        size_ = size != 0 ? size : static_cast<unsigned>(tbb::info::default_concurrency());
        countBlocked(0);
    }

    // A thread that is blocked lends its place to another, which can help with what it waits for.
    void countBlocked(int change)
    {
        const std::scoped_lock lock(mutex_);
        blocked_ += change;
        const auto threads = static_cast<std::size_t>(std::min(static_cast<int>(size_) + blocked_, mostThreads));
        withThreads([&] {
            limit_ = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
        });
    }

    void enqueue(bool isOnScreen, const std::function<void()>& task)
    {
        withThreads([&] { (isOnScreen ? onScreen_ : others_).enqueue(task); });
    }

private:
    static constexpr int mostThreads = 256;

    // oneTBB throws where the system has no room for another thread. Callers then do all their work themselves.
    void withThreads(const auto& start)
    {
        try {
            if (canStartThreads_)
                start();
        } catch (const std::exception&) {
            canStartThreads_ = false;
        }
    }

    WorkerPool()
    {
        resize(mostThreads);  // oneTBB prints a warning when it makes an arena that is larger than the limit.
        others_.initialize();
        onScreen_.initialize();
        resize(0);
    }

    std::atomic<unsigned> size_ = 1;
    std::atomic<bool> canStartThreads_ = true;
    int blocked_ = 0;
    std::mutex mutex_;
    std::unique_ptr<tbb::global_control> limit_;
    tbb::task_arena others_{mostThreads};
    tbb::task_arena onScreen_{mostThreads, 1, tbb::task_arena::priority::high};
};

class ParallelLoop;
thread_local ParallelLoop* innermostLoop = nullptr;  // The one whose task this thread is in.

void callStandIn();

template <typename IsOver>
void waitForOthers(std::condition_variable_any& changed, std::unique_lock<std::mutex>& lock,
                   const std::stop_token& stop, IsOver isOver)
{
    if (changed.wait_for(lock, stop, shortWait, isOver))
        return;
    WorkerPool::instance().countBlocked(1);
    callStandIn();
    changed.wait(lock, stop, isOver);
    WorkerPool::instance().countBlocked(-1);
}

// The caller works through the tasks itself, and workers join in as they come free. One that comes late finds none.
class ParallelLoop : public std::enable_shared_from_this<ParallelLoop> {
public:
    ParallelLoop(std::size_t count, const Job& job, const std::function<void(std::size_t)>& task)
        : count_(count), job_(job), task_(task), isOnScreen_(job.isOnScreen)
    {
    }

    void run(const std::function<void()>& own)
    {
        for (std::size_t busy = 1; busy < std::min<std::size_t>(count_ + (own ? 1 : 0), workerCount()); ++busy)
            callWorker();
        if (own)
            attempt(own);
        while (runNext()) {
        }
        std::unique_lock lock(mutex_);
        waitForOthers(left_, lock, {}, [this] { return workers_ == 0; });
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

    // For a thread that has to wait inside a task: another goes on with the nearest loop that has tasks left.
    void callStandIn()
    {
        ParallelLoop* loop = this;
        while (loop && loop->next_ >= loop->count_)
            loop = loop->outer_;
        if (loop && workerCount() > 1)
            loop->callWorker();
    }

private:
    // A worker queues again after a while, so that jobs take turns and those on screen can go first.
    void callWorker()
    {
        WorkerPool::instance().enqueue(isOnScreen_, [loop = shared_from_this()] {
            std::unique_lock lock(loop->mutex_);
            ++loop->workers_;
            lock.unlock();
            const auto end = std::chrono::steady_clock::now() + timeSlice;
            while (loop->runNext() && std::chrono::steady_clock::now() < end) {
            }
            lock.lock();
            --loop->workers_;
            loop->left_.notify_all();
            if (loop->next_ < loop->count_)
                loop->callWorker();
        });
    }

    bool runNext()
    {
        const std::size_t index = next_++;
        if (index < count_) {
            attempt([&] {
                job_.checkStop();
                task_(index);
            });
        }
        return index < count_;
    }

    void attempt(const auto& work)
    {
        ParallelLoop* const before = std::exchange(innermostLoop, this);
        try {
            work();
        } catch (...) {
            next_ = count_;
            const std::scoped_lock lock(mutex_);
            if (!failure_)
                failure_ = std::current_exception();
        }
        innermostLoop = before;
    }

    std::size_t count_;
    const Job& job_;
    const std::function<void(std::size_t)>& task_;
    bool isOnScreen_;
    ParallelLoop* outer_ = innermostLoop;  // It lives as long as any task of this one runs.
    std::atomic<std::size_t> next_ = 0;
    std::mutex mutex_;
    std::condition_variable_any left_;
    int workers_ = 0;
    std::exception_ptr failure_;
};

void callStandIn()
{
    if (innermostLoop)
        innermostLoop->callStandIn();
}

}  // namespace

void setWorkerCount(unsigned count)
{
    WorkerPool::instance().resize(count);
}

unsigned workerCount()
{
    return WorkerPool::instance().size();
}

void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& task)
{
    std::make_shared<ParallelLoop>(count, job, task)->run(nullptr);
}

void parallelBeside(const std::function<void()>& own, std::size_t count, const std::function<void(std::size_t)>& task)
{
    std::make_shared<ParallelLoop>(count, Job{.isOnScreen = true}, task)->run(own);
}

void Once::runOrWait(const Job& job, const std::function<void()>& work)
{
    std::unique_lock lock(mutex_);
    waitForOthers(ended_, lock, job.stop, [this] { return !isRunning_; });
    if (isDone_)
        return;
    job.checkStop();
    isRunning_ = true;
    lock.unlock();
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    lock.lock();
    isRunning_ = false;
    isDone_ = !failure;
    ended_.notify_all();
    if (failure)
        std::rethrow_exception(failure);
}

void parallelInOrder(std::size_t count, const Job& job, const std::function<std::function<void()>(std::size_t)>& task)
{
    // A worker that is early leaves its result here and goes on, so that one slow thread does not hold up the rest.
    std::vector<std::optional<std::function<void()>>> waiting(std::size_t{4} * workerCount());
    std::mutex mutex;
    std::condition_variable turnChanged;
    std::size_t turn = 0;
    bool abandoned = false;

    // A stop is checked inside the task, so that every index that was taken either has its turn or abandons the rest.
    parallelFor(count, Job{.isOnScreen = job.isOnScreen}, [&](std::size_t index) {
        try {
            std::unique_lock lock(mutex);
            turnChanged.wait(lock, [&] { return index < turn + waiting.size() || abandoned; });
            if (abandoned)
                return;
            lock.unlock();
            job.checkStop();
            std::function<void()> result = task(index);
            lock.lock();
            waiting[index % waiting.size()] = std::move(result);
            while (!abandoned && waiting[turn % waiting.size()]) {
                std::function<void()> finish = *std::exchange(waiting[turn % waiting.size()], std::nullopt);
                lock.unlock();
                if (finish)
                    std::exchange(finish, nullptr)();
                lock.lock();
                ++turn;
                turnChanged.notify_all();
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            abandoned = true;
            turnChanged.notify_all();
            throw;
        }
    });
}

}  // namespace tracelane
