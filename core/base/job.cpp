#include "core/base/job.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace tracelane {
namespace {

std::atomic<unsigned> chosenWorkerCount = 0;

void runOnWorkers(std::size_t count, const Job& job, const std::function<void(std::size_t)>& task,
                  const std::function<void()>& own)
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
        for (std::size_t started = 1; started < std::min<std::size_t>(count + (own ? 1 : 0), workerCount());
             ++started) {
            try {
                workers.emplace_back(work);
            } catch (const std::system_error&) {
                break;  // Out of threads: those that exist do the work.
            }
        }
        if (own)
            own();
        work();
    }
    if (failure)
        std::rethrow_exception(failure);
}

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
    runOnWorkers(count, job, task, nullptr);
}

void parallelBeside(const std::function<void()>& own, std::size_t count, const std::function<void(std::size_t)>& task)
{
    runOnWorkers(count, {}, task, own);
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
    parallelFor(count, Job{}, [&](std::size_t index) {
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
