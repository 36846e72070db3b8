#include "core/base/job.h"

#include <atomic>
#include <future>
#include <gmock/gmock.h>
#include <numeric>
#include <thread>

namespace tracelane {
namespace {

class Workers : public testing::TestWithParam<unsigned> {
    void SetUp() override { setWorkerCount(GetParam()); }
    void TearDown() override { setWorkerCount(0); }
};

TEST_P(Workers, RunEachTaskOnce)
{
    std::vector<int> runs(1000);
    parallelFor(runs.size(), {}, [&](std::size_t index) { ++runs[index]; });
    EXPECT_THAT(runs, testing::Each(1));
}

TEST_P(Workers, LeaveTheCallersOwnWorkToIt)
{
    std::vector<int> runs(100);
    std::thread::id own;
    parallelBeside([&] { own = std::this_thread::get_id(); }, runs.size(), [&](std::size_t index) { ++runs[index]; });
    EXPECT_EQ(own, std::this_thread::get_id());
    EXPECT_THAT(runs, testing::Each(1));
}

TEST_P(Workers, FinishInOrder)
{
    std::vector<std::size_t> order;
    parallelInOrder(300, {}, [&](std::size_t index) { return [&order, index] { order.push_back(index); }; });
    std::vector<std::size_t> expected(300);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(order, expected);
}

TEST_P(Workers, RunOnlyALittleAheadOfWhatIsFinished)
{
    std::atomic<std::size_t> finished = 0;
    parallelInOrder(300, {}, [&](std::size_t index) {
        EXPECT_LE(index, finished + 4 * GetParam());
        return [&] {
            std::this_thread::yield();
            ++finished;
        };
    });
    EXPECT_EQ(finished, 300U);
}

TEST_P(Workers, PassOnAFailureAndFinishNothingAfterIt)
{
    std::size_t finished = 0;
    const auto task = [&](std::size_t index) -> std::function<void()> {
        if (index == 20)
            throw std::length_error("twenty");
        return [&] { ++finished; };
    };
    EXPECT_THROW(parallelInOrder(300, {}, task), std::length_error);
    EXPECT_LE(finished, 20U);
}

TEST_P(Workers, StopWhenAsked)
{
    std::stop_source source;
    std::atomic<unsigned> started = 0;
    const auto task = [&](std::size_t) {
        ++started;
        source.request_stop();
    };
    EXPECT_THROW(parallelFor(1000, Job{source.get_token()}, task), Cancelled);
    EXPECT_LE(started, GetParam());
}

TEST_P(Workers, ShareOneResultThatIsItselfComputedInParallel)
{
    Once once;
    std::atomic<unsigned> runs = 0;
    parallelFor(64, {}, [&](std::size_t) {
        once.run({}, [&] { parallelFor(1000, {}, [&](std::size_t) { ++runs; }); });
        EXPECT_EQ(runs, 1000U);
    });
}

// With two workers, the third task starts only if the one that waits hands its place on.
TEST(Once, AWaitersCoreGoesOnWithItsLoop)
{
    setWorkerCount(2);
    Once once;
    std::promise<void> lastTaskRan;
    const std::future<void> lastTask = lastTaskRan.get_future();
    std::future_status waited{};
    parallelFor(3, {}, [&](std::size_t task) {
        if (task == 2)
            lastTaskRan.set_value();
        else
            once.run({}, [&] { waited = lastTask.wait_for(std::chrono::seconds(30)); });
    });
    setWorkerCount(0);
    EXPECT_EQ(waited, std::future_status::ready);
}

TEST(Once, LetsAWaiterStopAndTheNextStartOverAfterAFailure)
{
    Once once;
    const auto failAfterAWaiterHasLeft = [&] {
        std::jthread([&](const std::stop_token& stop) {
            EXPECT_THROW(once.run({stop}, [] { FAIL(); }), Cancelled);
        }).request_stop();
        throw std::length_error("first");
    };
    EXPECT_THROW(once.run({}, failAfterAWaiterHasLeft), std::length_error);
    int runs = 0;
    once.run({}, [&] { ++runs; });
    once.run({}, [&] { ++runs; });
    EXPECT_EQ(runs, 1);
}

INSTANTIATE_TEST_SUITE_P(Job, Workers, testing::Values(1U, 5U));

}  // namespace
}  // namespace tracelane
