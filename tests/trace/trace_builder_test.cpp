#include "core/trace/trace_builder.h"

#include <gmock/gmock.h>
#include <random>
#include <ranges>

namespace tracelane {
namespace {

using testing::ElementsAre;

class Building : public testing::Test {
protected:
    void add(TimeNs time, ThreadId thread = 0, CpuId cpu = 0)
    {
        events.push_back({.time = time, .payloadOffset = ++added, .type = type, .cpu = cpu, .thread = thread});
    }

    TracePtr finish()
    {
        builder.addEvents(UINT32_MAX, events);
        return builder.finish(storageOf(std::string(added + 1, '\0')), {});
    }

    static std::vector<std::string> names(const Trace& trace)
    {
        std::vector<std::string> found(trace.size());
        for (EventIndex event = 0; event < trace.size(); ++event)
            found[event] = trace.thread(event).name.value_or("?");
        return found;
    }

    TraceBuilder builder{"test"};
    TypeId type = builder.addType({.name = "a:one"});
    ThreadRegistry& threads = builder.threads();
    ThreadId first = threads.intern(1, 1);
    std::vector<EventRecord> events;
    std::uint64_t added = 0;
};

class Sorting : public Building, public testing::WithParamInterface<TimeNs> {};

// The parameter is the width of the times: from nearly all equal to too wide to share a word with a position.
TEST_P(Sorting, IsStableAcrossStretches)
{
    std::mt19937_64 random(7);
    std::vector<std::pair<TimeNs, std::uint64_t>> expected;
    for (std::uint64_t stretch = 0; stretch < 12; ++stretch) {
        for (auto left = random() % 8000; left > 0; --left) {
            add(static_cast<TimeNs>(random() % static_cast<std::uint64_t>(GetParam())));
            expected.emplace_back(events.back().time, added);
        }
        builder.addEvents(stretch, events);
    }
    std::ranges::sort(expected);

    const TracePtr trace = finish();
    ASSERT_EQ(trace->size(), expected.size());
    const char* origin = trace->payload(0).data() - expected[0].second;
    for (EventIndex event = 0; event < trace->size(); ++event) {
        ASSERT_EQ(trace->time(event), expected[event].first);
        ASSERT_EQ(trace->payload(event).data(), origin + expected[event].second);
    }
}

TEST_F(Building, StretchesThatShareBlocksOfMemoryInterleaveWhole)
{
    constexpr TimeNs stretches = 14;
    constexpr TimeNs total = 700'000;
    for (TimeNs stretch = 0; stretch < stretches; ++stretch) {
        for (TimeNs time = stretch; time < total; time += stretches)
            add(time);
        builder.addEvents(static_cast<std::uint64_t>(stretch), events);
    }
    EXPECT_TRUE(std::ranges::equal(finish()->times(), std::views::iota(0, int{total})));
}

INSTANTIATE_TEST_SUITE_P(Trace, Sorting, testing::Values(3, 1'000'000, latestTime));

TEST_F(Building, ANameHoldsFromItsTimeAndBackwardsWhereThereWasNone)
{
    for (const TimeNs time : {10, 30, 50})
        add(time);
    threads.rename(1, {40}, "second");
    threads.rename(1, {20}, "first");
    EXPECT_THAT(names(*finish()), ElementsAre("first", "first", "second"));
}

TEST_F(Building, AForkTakesItsParentsNameAndReplacesTheTidsEarlierOwner)
{
    threads.rename(1, {0}, "parent");
    threads.rename(2, {0}, "earlier");
    threads.fork(2, 1, {20});
    threads.rename(1, {25}, "renamed");
    add(10, threads.intern(2, 2));
    add(30, threads.intern(1, 2));
    add(40, threads.intern(9, 9));
    const TracePtr trace = finish();
    EXPECT_THAT(names(*trace), ElementsAre("earlier", "parent", "?"));
    EXPECT_EQ(trace->thread(1).processName, "renamed");
}

TEST_F(Building, AGapStartsAtItsCpusPreviousEvent)
{
    add(10, first, 0);
    add(20, first, 1);
    add(50, first, 0);
    builder.addLoss(0, 50, 7);
    builder.addUnplacedLoss(3);
    const TracePtr trace = finish();
    ASSERT_EQ(trace->losses().size(), 1U);
    EXPECT_EQ(trace->losses()[0].range, (TimeRange{10, 50}));
    EXPECT_EQ(trace->lostCount(), 10U);
    EXPECT_EQ(trace->problems().at(0).kind, "lost_events");
}

TEST_F(Building, AbsurdValuesAreReported)
{
    add(-1);
    add(10, first, toCpuId(4'000'000'000));
    add(20);
    add(TimeNs{1} << 58);
    const TracePtr trace = finish();
    EXPECT_EQ(trace->size(), 3U);
    EXPECT_THAT(trace->cpus(), ElementsAre(0, noCpu));
    const auto kind = [](const char* name) { return testing::Field(&Problem::kind, name); };
    EXPECT_THAT(trace->problems(), ElementsAre(kind("bad_cpu"), kind("bad_time"), kind("time_jump")));
}

TEST_F(Building, VisitsTheEventsOfSomeTypesInOrder)
{
    const std::array types{type, builder.addType({.name = "a:before"}), builder.addType({.name = "z:last"})};
    for (TimeNs time = 0; time < 30'000; ++time) {
        type = types[time % 3];
        add(time);
    }
    const TracePtr trace = finish();
    EXPECT_EQ(trace->findType("one")->count, 10'000U);
    EXPECT_EQ(trace->findType("b:one"), nullptr);
    EventIndex expected = 1;
    trace->forEach({trace->findType("a:before"), nullptr}, {}, [&](EventIndex event) {
        ASSERT_EQ(event, expected);
        expected += 3;
    });
    EXPECT_EQ(expected, 30'001U);
}

}  // namespace
}  // namespace tracelane
