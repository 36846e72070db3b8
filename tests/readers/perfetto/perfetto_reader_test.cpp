#include "tests/readers/listing.h"
#include "tests/support/files.h"
#include "tests/support/perfetto_file.h"

#include <gmock/gmock.h>

namespace tracelane::test::listing {
namespace {

using namespace proto;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Lines sampleEvents{
    "100 1 ?/?/-1 sched:sched_switch prev_state=0 next_comm=worker next_pid=12 next_prio=120",
    "110 1 worker/?/12 sched:sched_waking comm=app pid=11 prio=110 target_cpu=1",
    ("120 1 worker/?/12 sched:sched_switch prev_comm=worker prev_pid=12 prev_prio=120 prev_state=2 next_comm=app "
     "next_pid=11 next_prio=110"),
    fmt::format("200 0 app/10/11 f2fs:f2fs_write_end dev={} ino=5 pos=8192 len=4096 copied=100", 254 << 20 | 53),
    "210 0 listed/10/13 ufs:ufshcd_command dev_name=ufshc opcode=42 tag=3 transfer_len=-1 str_t=0",
    "220 0 com.example/10/10 ftrace:print buf=B|10|save\n",
    "230 0 app/10/11 my_event who=me delta=-7",
    "240 0 app/10/11 vendor:described level=9",
    "250 0 app/10/11 sched:sched_blocked_reason pid=12 caller_text=io_schedule caller=1",
    "260 0 app/10/11 raw_syscalls:sys_enter id=63 args=4 5",
    ("500 1 app/10/11 sched:sched_switch prev_comm=app prev_pid=11 prev_prio=110 prev_state=1 next_comm=swapper/1 "
     "next_pid=0 next_prio=120"),
    "600 0 com.example/10/10 ftrace:print buf=E|10\n"};

std::string markerAt(std::int64_t time)
{
    return event(time, 1, 3, nested(2, "m"));
}

TEST(Perfetto, ReadsEveryKindOfEventPlainOrCompressed)
{
    const std::string plain = sampleTrace();
    for (const std::string& file :
         {plain, packet(nested(50, zlibPacked(plain))), packet(nested(133, zstdPacked(plain))), gzipped(plain)}) {
        const TracePtr trace = traceOf(file);
        EXPECT_EQ(events(*trace), sampleEvents);
        EXPECT_THAT(losses(*trace), ElementsAre("0 260-600 ?"));
        ASSERT_THAT(problems(*trace), ElementsAre("not_shown 1", "lost_events 30"));
        EXPECT_THAT(trace->problems()[0].message, HasSubstr("android_log (1)"));
        EXPECT_EQ(trace->thread(3).processName, "com.example");
        EXPECT_EQ(trace->type(4).format.field("opcode")->symbols.nameOf(0x2a), "WRITE_10");
    }
}

TEST(Perfetto, TypesAndFieldsThatComeLateAreTheSameAtAnyWorkerCount)
{
    constexpr int count = 60;
    const std::string filler = event(0, 1, 3, nested(2, std::string(50'000, 'x')));
    std::string file;
    for (int at = 0; at < count; ++at) {
        const std::string generic = nested(1, fmt::format("e{}", at / 40)) +
                                    nested(2, nested(1, fmt::format("k{}", 9 - at / 15)) + number(4, -at)) +
                                    nested(2, nested(1, "at") + number(5, at));
        file += packet(bundle(0, filler + filler + event(1 + at, 1, 327, generic)));
    }
    for (const unsigned workers : {1U, 4U}) {
        setWorkerCount(workers);
        const TracePtr trace = traceOf(file);
        setWorkerCount(0);
        ASSERT_EQ(trace->size(), 3U * count);
        EXPECT_EQ(fields(*trace, 2 * count + 1), "k9=-1 at=1");
        EXPECT_EQ(fields(*trace, 2 * count + 39), "at=39 k7=-39");
        EXPECT_EQ(fields(*trace, 2 * count + 40), "k7=-40 at=40");
        EXPECT_EQ(fields(*trace, 2 * count + 59), "at=59 k6=-59");
        EXPECT_THAT(problems(*trace), ElementsAre());
    }
}

TEST(Perfetto, MovesAnotherClockToBootTime)
{
    const TracePtr trace = traceOf(packet(bundle(0, markerAt(50) + number(5, 3) + number(6, 100) + number(7, 1100))));
    EXPECT_EQ(trace->time(0), 1050);
}

TEST(Perfetto, DroppedPacketsAreALossExceptAtASequencesStart)
{
    const std::string dropped = number(42, 1);
    const TracePtr trace =
        traceOf(packet(bundle(0, markerAt(10)) + dropped) + packet(bundle(1, markerAt(90)) + dropped));
    EXPECT_THAT(losses(*trace), ElementsAre("? 10-90 ?"));
}

TEST(Perfetto, ReadsOnPastZeroedBytesAndTakesThemForAGapOnEachCpu)
{
    std::string file;
    for (int time = 1; time <= 40; ++time)
        file += packet(bundle(time % 2, markerAt(time)));
    const std::size_t packetBytes = file.size() / 40;
    const TracePtr trace = traceOf(file.replace(10 * packetBytes + 5, 6 * packetBytes - 5, 6 * packetBytes - 5, '\0'));
    EXPECT_EQ(trace->size(), 34U);
    EXPECT_THAT(losses(*trace), testing::IsSupersetOf({"1 9-17 ?", "0 10-18 ?"}));
    EXPECT_THAT(problems(*trace), testing::Contains(testing::StartsWith("damaged")));
}

TEST(Perfetto, TheConfigAndTheStatisticsTellWhatWasRecordedAndWhen)
{
    const std::string asked = nested(1, "block/block_rq_requeue") + nested(1, "f2fs/f2fs_iostat_latency");
    const std::string config = packet(nested(33, nested(2, nested(1, number(2, 1) + nested(100, asked)))));
    const std::string written = packet(bundle(0, markerAt(10) + markerAt(90))) + packet(bundle(1, markerAt(60)));
    const std::string statistics = packet(nested(34, number(1, 2) + nested(6, "f2fs/f2fs_iostat_latency")));
    const auto withBuffers = [&](const std::string& first, const std::string& second) {
        return traceOf(config + written + statistics + packet(nested(35, nested(1, first) + nested(1, second))));
    };

    const TracePtr trace = withBuffers(number(3, 5), "");
    EXPECT_TRUE(trace->findType("block:block_rq_requeue")->switchedOn);
    EXPECT_EQ(trace->findType("f2fs:f2fs_iostat_latency"), nullptr);
    EXPECT_THAT(losses(*trace), ElementsAre());
    EXPECT_THAT(losses(*withBuffers("", number(3, 5))), ElementsAre("1 10-60 ?"));
    EXPECT_THAT(losses(*withBuffers("", number(18, 5))), ElementsAre("1 60-90 ?"));
}

TEST(Perfetto, CountsAllThatItCannotShow)
{
    const std::string good = packet(bundle(0, markerAt(10)));
    const std::vector<std::tuple<std::string, std::string, std::size_t>> cases{
        {good.substr(0, good.size() - 1), "truncated 1", 0},
        {nested(1, "\x0f"), "damaged 1", 0},
        {packet(nested(50, "not zlib")), "damaged 1", 0},
        {packet(bundle(0, event(20, 1, 3, "\x12\x7f") + markerAt(30))), "damaged_samples 1", 1},
        {packet(bundle(0, event(20, 1, 9999, number(1, 1)))), "unknown_events 1", 1},
        {packet(bundle(0, event(20, 1, 3, number(77, 1)))), "unknown_fields 1", 1},
        {packet(bundle(0, markerAt(20)) + number(98, 2)), "other_machines 1", 0},
        {packet(bundle(0, nested(8, ""))), "recorder_errors 1", 0},
        {packet(nested(34, nested(7, "ufs/ufshcd_upiu"))), "not_recorded 1", 0}};
    for (const auto& [rest, problem, moreEvents] : cases) {
        const TracePtr trace = traceOf(fmt::format("{0}{0}{1}", good, rest));
        EXPECT_THAT(problems(*trace), ElementsAre(problem));
        EXPECT_EQ(trace->size(), 2 + moreEvents) << problem;
    }
}

// Each .textproto is the source that protoc made its .pftrace from.
TEST(Perfetto, GivesTheValuesOfPerfettosOwnTestTraces)
{
    REQUIRE_CORPUS();
    for (const std::string name : {"f2fs_iostat", "f2fs_iostat_latency", "ufshcd_command", "ufshcd_command_tag"}) {
        const std::string stem = corpusPath("traces/public/perfetto/" + name).string();
        Lines expected;
        std::string time;
        for (const std::string& line : splitLines(readFile(stem + ".textproto"))) {
            const std::size_t indent = line.find_first_not_of(' ');
            const std::size_t colon = line.find(": ");
            if (colon == std::string::npos || line[indent] == '#')
                continue;
            const std::string key = line.substr(indent, colon - indent);
            std::string value = line.substr(colon + 2);
            if (key == "timestamp")
                time = value;
            if (indent < 8)
                continue;
            if (value.starts_with('"')) {
                std::erase(value, '"');
            } else {
                const std::int64_t integer = std::stoll(value, nullptr, 0);
                value = std::to_string(key == "dev" ? (integer >> 8) << 20 | (integer & 0xff) : integer);
            }
            expected.push_back(fmt::format("{} {}={}", time, key, value));
        }

        Lines found;
        const TracePtr trace = readTrace(stem + ".pftrace");
        for (EventIndex at = 0; at < trace->size(); ++at) {
            for (const Field& field : trace->type(at).format.fields) {
                if (std::string value; appendFieldValue(value, field, trace->payload(at)))
                    found.push_back(fmt::format("{} {}={}", trace->time(at), field.name, value));
            }
        }
        std::ranges::sort(expected);
        std::ranges::sort(found);
        EXPECT_GT(found.size(), 10U);
        EXPECT_EQ(found, expected) << name;
    }
}

}  // namespace
}  // namespace tracelane::test::listing
