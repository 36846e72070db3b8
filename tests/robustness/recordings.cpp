#include "tests/robustness/recordings.h"

#include "core/readers/reader.h"
#include "tests/fuzz/harness/seeds.h"
#include "tests/support/files.h"
#include "tests/support/perfetto_file.h"
#include "tests/support/tracedat_file.h"

#include <fmt/format.h>

namespace tracelane::test {
namespace {

std::string manyTicks(const TraceDatFile::Options& options)
{
    TraceDatFile file(options);
    for (std::uint32_t tick = 0; tick < 96; ++tick) {
        if (tick % 16 == 0)
            file.page(tick / 48, 1'000'000 + tick * 1000);
        file.tick(10, tick, "a note\n" + std::string(200, 'x'));
    }
    return file.bytes();
}

std::string manyMarkers()
{
    constexpr std::uint32_t printEvent = 3;
    std::string file;
    for (std::int64_t packet = 0; packet < 20; ++packet) {
        file += proto::packet(proto::bundle(
            packet % 2, proto::event(1000 + packet * 100, 7, printEvent, proto::nested(2, "B|7|drawing the frame\n")) +
                            proto::event(1050 + packet * 100, 7, printEvent, proto::nested(2, "E|7\n"))));
    }
    return file;
}

std::string kernelTextStart()
{
    const std::string text = readMaybeGzipped(sourcePath("tests/data/bench-6.1.trace.txt.gz"));
    return text.substr(0, text.find('\n', 10'000) + 1);
}

std::span<const FileKind> fileKinds()
{
    static constexpr FileKind kinds[] = {
        {"perf", [] { return sampleInMiniature().bytes(); }, false, true},
        {"simpleperf", [] { return sampleInMiniature({.simpleperf = true}).bytes(); }, false, true},
        {"pipe", [] { return sampleInMiniature({.pipe = true}).bytes(); }},
        {"zstdRecords",
         [] {
             PerfFile file = sampleInMiniature();
             file.compress(81, 300);
             return file.bytes();
         },
         false, true},
        {"gzip", [] { return gzipped(sampleInMiniature({.simpleperf = true}).bytes()); }, false, true},
        {"traceDat6", [] { return manyTicks({6}); }, false, true},
        {"traceDat7", [] { return manyTicks({7}); }, false, true, true},
        {"traceDatZstd", [] { return manyTicks({7, "zstd"}); }, false, true, true},
        {"perfetto", manyMarkers},
        {"text", kernelTextStart, true},
    };
    return kinds;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Robustness, EachKindOfFile, testing::ValuesIn(fileKinds().begin(), fileKinds().end()),
                         [](const auto& test) { return test.param.name; });

TracePtr traceOf(std::string bytes)
{
    return readTrace("input", storageOf(std::move(bytes)));
}

std::vector<std::string> eventLines(const Trace& trace)
{
    std::vector<std::string> lines;
    lines.reserve(trace.size());
    for (EventIndex event = 0; event < trace.size(); ++event)
        lines.push_back(fmt::format("{} {} {}", trace.time(event), trace.cpu(event), trace.thread(event).tid));
    return lines;
}

std::string warningsOf(const Problems& problems)
{
    std::string text;
    for (const Problem& problem : problems)
        text += problem.severity == Severity::Warning ? problem.message : "";
    return text;
}

}  // namespace tracelane::test
