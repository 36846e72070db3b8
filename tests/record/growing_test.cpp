#include "core/readers/reader.h"
#include "core/record/recording.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>
#include <random>

namespace tracelane::test {
namespace {

using Written = std::tuple<TimeNs, int, std::string>;  // Time, CPU, payload.

std::vector<Written> eventsIn(const Trace& trace)
{
    std::vector<Written> events;
    for (EventIndex event = 0; event < trace.size(); ++event)
        events.emplace_back(trace.time(event), trace.cpu(event), trace.payload(event));
    return events;
}

// A page of one event in the long form, which any size can take.
std::string pageOfOne(const Written& event)
{
    const auto& [time, cpu, payload] = event;
    const std::array<std::uint64_t, 3> start{static_cast<std::uint64_t>(time), payload.size() + 8,
                                             (payload.size() + 4) << 32};
    std::string page = std::string(reinterpret_cast<const char*>(start.data()), sizeof start) + payload;
    page.resize(4096);
    return page;
}

TEST(GrowingRecording, IsWholeAtEveryMomentAndGivesAnyStretch)
{
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "out.dat";
    const record::FileDescription description{.cpus = {0, 1, 3}};
    FileOutput output(path);
    record::Recording recording(output, path, description, record::Mentions(description));

    std::mt19937_64 random(17);
    std::vector<Written> written;
    TimeNs time = 0;
    for (int step = 1; step <= 3000; ++step) {
        time += 1 + static_cast<TimeNs>(random() >> (random() % 20 == 0 ? 28 : 50));
        const std::size_t cpu = random() % 3;
        std::string payload(8 + 4 * (random() % 200 == 0 ? 1016 : random() % 40), static_cast<char>(step));
        written.emplace_back(time, description.cpus[cpu], payload.replace(0, 8, 8, '\1'));
        recording.addPages(cpu, pageOfOne(written.back()));
        if (step % 500 == 0) {
            ASSERT_EQ(eventsIn(*readTrace(path)), written);
        }
    }
    for (int round = 0; round < 20; ++round) {
        const auto first = written.begin() + static_cast<std::ptrdiff_t>(random() % 2000);
        const auto last = first + static_cast<std::ptrdiff_t>(random() % 1000);
        EXPECT_EQ(eventsIn(*readTrace("stretch", recording.stretch({std::get<0>(*first), std::get<0>(*last)}, {}))),
                  std::vector(first, last + 1));
    }
    recording.finish(description);
    EXPECT_EQ(eventsIn(*readTrace(path)), written);
    EXPECT_LT(file_size(path), 3000U * 200);  // They came in pages of 4,096 bytes.
}

}  // namespace
}  // namespace tracelane::test
