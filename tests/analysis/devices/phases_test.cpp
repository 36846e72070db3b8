#include "tests/analysis/devices/text_recording.h"

#include <cmath>
#include <random>

namespace tracelane::test {
namespace {

using testing::ElementsAre;

struct Load {
    int count = 0;
    double iops = 0;
    TimeNs latency = 0;
    double readShare = 1;
    std::int64_t sectors = 8;
    bool isSequential = false;
    double swing = 0;  // The pace wanders by this factor's logarithm, every hundred requests.
};

// One load after another, with no pause, and with Poisson arrivals if they swing.
DocumentPtr recordLoads(const std::vector<Load>& loads, unsigned seed = 1, bool asCommands = false)
{
    StorageRecording recording;
    std::mt19937 random(seed);
    const auto uniform = [&] { return (static_cast<double>(random()) + 1) / 4294967297.0; };
    double time = 1e6;
    std::int64_t sector = 0;
    std::int64_t tag = 0;
    for (const Load& load : loads) {
        double pace = 1;
        for (int at = 0; at < load.count; ++at) {
            sector =
                load.isSequential ? sector + load.sectors : 8 * static_cast<std::int64_t>(random() % 100'000'000 + 1);
            const bool reads = uniform() < load.readShare;
            const auto start = static_cast<TimeNs>(time);
            if (asCommands)
                recording.command(start, start + load.latency,
                                  {.tag = tag++ % 256,
                                   .opcode = reads ? 0x28 : 0x2a,
                                   .lba = sector / 8,
                                   .length = load.sectors * 512});
            else
                recording.request(start, start + load.latency, 10, reads ? "R" : "W", sector, load.sectors);
            pace = at % 100 == 0 ? std::exp(load.swing * (2 * uniform() - 1)) : pace;
            time += 1e9 / load.iops * (load.swing > 0 ? -std::log(uniform()) * pace : 1);
        }
    }
    return recording.open();
}

TEST(Phases, BackToBackLoadsAreCutWhereTheyChange)
{
    for (const bool asCommands : {false, true}) {
        const DocumentPtr document =
            recordLoads({{4000, 8000, 50'000}, {1500, 44'000, 700'000}, {1500, 45'000, 700'000, 0}}, 1, asCommands);
        EXPECT_THAT(cells(document, "phases", "label,count,limited_by"),
                    ElementsAre("4 KiB random read,4000,host", "4 KiB random read,1500,device",
                                "4 KiB random write,1500,device"));
        EXPECT_EQ(cells(document, "phases", "iops,busy_pct,mean_depth").at(0), "8000,40,0.4");
        EXPECT_NEAR(std::stod(cells(document, "phases", "iops").at(1)), 44'000, 50);
        EXPECT_EQ(cells(document, "phases", "dev").at(0), asCommands ? "" : "2048");
    }
}

TEST(Phases, SizePatternMixAndDepthEachMakeOne)
{
    const Load plain{700, 10'000, 70'000};
    const auto cutWith = [&](auto change) {
        Load other = plain;
        change(other);
        return cells(recordLoads({plain, other, plain}), "phases", "label");
    };
    EXPECT_THAT(cutWith([](Load& load) { load.sectors = 16; }),
                ElementsAre("4 KiB random read", "8 KiB random read", "4 KiB random read"));
    EXPECT_EQ(cutWith([](Load& load) { load.isSequential = true; }).at(1), "4 KiB sequential read");
    EXPECT_EQ(cutWith([](Load& load) { load.readShare = 0.5; }).at(1), "4 KiB random read and write");
    EXPECT_EQ(cutWith([](Load& load) { load.latency *= 16; }).size(), 3U);
}

TEST(Phases, ASteadyNoisyLoadIsOne)
{
    for (unsigned seed = 1; seed <= 6; ++seed) {
        const Load load{.count = 500 << seed / 2, .iops = 2000, .latency = 400'000, .readShare = 0.7, .swing = 0.4};
        EXPECT_EQ(recordLoads({load}, seed)->table("phases")->rowCount, 1U) << "seed " << seed;
    }
}

TEST(Phases, NoiseDoesNotHideAChange)
{
    const Load reads{.count = 2000, .iops = 8000, .latency = 100'000, .swing = 0.4};
    const Load faster{.count = 2000, .iops = 44'000, .latency = 100'000, .swing = 0.4};
    const Lines counts = cells(recordLoads({reads, faster}), "phases", "count");
    ASSERT_EQ(counts.size(), 2U);
    EXPECT_NEAR(std::stod(counts[0]), 2000, 16);
}

}  // namespace
}  // namespace tracelane::test
