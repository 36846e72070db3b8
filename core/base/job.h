#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string_view>

namespace tracelane {

// Unwinds a job that was asked to stop. It is no failure, so nothing reports it.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// What every long piece of work takes. A default Job never stops and reports to nobody.
struct Job {
    std::stop_token stop;
    std::function<void(std::string_view stage, double fraction)> progress;  // Called from any thread.
    bool isOnScreen = false;  // Its parallel work goes before that of other jobs.

    void checkStop() const
    {
        if (stop.stop_requested())
            throw Cancelled();
    }

    void report(std::string_view stage, double fraction) const
    {
        checkStop();
        if (progress)
            progress(stage, fraction);
    }
};

// Lets a loop over rows be cancelled without asking at every row.
inline void checkStopAt(const Job& job, std::size_t step)
{
    if (step % 65'536 == 0)
        job.checkStop();
}

// How many threads parallel work uses; 0 means every core. Results never depend on it. Set it between jobs.
void setWorkerCount(unsigned count);
[[nodiscard]] unsigned workerCount();

// Runs task(0) to task(count - 1), started in order, on the workers and the caller. Rethrows the first exception.
void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& task);

// As parallelFor, for what is on screen. The caller runs `own` before it joins the workers.
void parallelBeside(const std::function<void()>& own, std::size_t count, const std::function<void(std::size_t)>& task);

// As parallelFor, but the function that each task returns runs alone and in task order: for writing or appending.
void parallelInOrder(std::size_t count, const Job& job, const std::function<std::function<void()>(std::size_t)>& task);

// Work that the first thread to ask does while the others wait. If it throws, the next to ask starts over.
class Once {
public:
    // The job's stop ends the wait too.
    template <typename Work>
    void run(const Job& job, const Work& work)
    {
        if (!isDone_.load(std::memory_order_acquire))
            runOrWait(job, std::cref(work));
    }

private:
    void runOrWait(const Job& job, const std::function<void()>& work);

    std::atomic<bool> isDone_ = false;
    bool isRunning_ = false;
    std::mutex mutex_;
    std::condition_variable_any ended_;
};

}  // namespace tracelane
