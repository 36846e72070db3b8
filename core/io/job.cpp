#include "core/io/job.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace tracelane {
namespace {

std::atomic<unsigned> chosenWorkerCount = 0;

}  // namespace

void setWorkerCount(unsigned count)
{
    chosenWorkerCount = count;
}

unsigned workerCount()
{
    static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
    const unsigned chosen = chosenWorkerCount;
    return chosen != 0 ? chosen : cores;
}

void parallelFor(std::size_t count, const Job& job, const std::function<void(std::size_t)>& task)
{
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    const auto work = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                job.checkStop();
                task(index);
            }
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            if (!failure)
                failure = std::current_exception();
        }
    };

    {
        std::vector<std::jthread> workers;
        for (std::size_t started = 1; started < std::min<std::size_t>(count, workerCount()); ++started) {
            try {
                workers.emplace_back(work);
            } catch (const std::system_error&) {
                break;  // Out of threads: those that exist do the work.
            }
        }
        work();
    }
    if (failure)
        std::rethrow_exception(failure);
}

void parallelInOrder(std::size_t count, const Job& job, const std::function<std::function<void()>(std::size_t)>& task)
{
    std::mutex mutex;
    std::condition_variable turnChanged;
    std::size_t turn = 0;
    bool abandoned = false;

    // A stop is checked inside the task, so that every index that was taken either has its turn or abandons the rest.
    parallelFor(count, Job{}, [&](std::size_t index) {
        try {
            job.checkStop();
            const std::function<void()> finish = task(index);
            std::unique_lock lock(mutex);
            turnChanged.wait(lock, [&] { return turn == index || abandoned; });
            if (abandoned)
                return;
            if (finish)
                finish();
            ++turn;
        } catch (...) {
            const std::scoped_lock lock(mutex);
            abandoned = true;
            turnChanged.notify_all();
            throw;
        }
        turnChanged.notify_all();
    });
}

}  // namespace tracelane
