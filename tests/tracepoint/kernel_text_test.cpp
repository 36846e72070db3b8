#include "core/readers/reader.h"
#include "tests/support/files.h"

#include <algorithm>
#include <deque>
#include <map>

namespace tracelane::test {
namespace {

using TextsByCpuAndEvent = std::map<std::pair<int, std::string>, std::deque<std::string>>;

// Lines are "  fio-234  [001] .....  37.551212: block_rq_issue: TEXT".
TextsByCpuAndEvent kernelTexts(const std::filesystem::path& path)
{
    TextsByCpuAndEvent texts;
    for (const std::string& line : splitLines(readMaybeGzipped(path))) {
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::size_t cpu = line.find(" [0") + 2;
        const std::size_t name = line.find(": ", cpu) + 2;
        const std::size_t text = line.find(": ", name) + 2;
        texts[{std::stoi(line.substr(cpu)), line.substr(name, text - 2 - name)}].push_back(line.substr(text));
    }
    return texts;
}

// Blanks the part of "send_req: 0:0:0:0: tag: 12" that the kernel reads through a pointer.
std::string withoutDeviceName(std::string text, const EventFormat& format)
{
    if (format.source.find("dev_name(") == std::string::npos)
        return text;
    const std::size_t start = format.field("str_t") ? text.find(": ") + 2 : 0;
    return text.erase(start, text.find(": ", start) - start);
}

// The two recorders did not start together, so they are matched from the end. Returns how many were compared.
std::size_t compareWithKernel(const std::filesystem::path& recording, const std::filesystem::path& witness)
{
    TextsByCpuAndEvent expected = kernelTexts(witness);
    const TracePtr trace = readTrace(recording);
    std::size_t compared = 0;
    std::size_t displaced = 0;
    for (auto event = static_cast<EventIndex>(trace->size()); event-- > 0;) {
        const EventFormat& format = trace->type(event).format;
        std::deque<std::string>& texts = expected[{trace->cpu(event), format.name}];
        if (texts.empty())
            continue;
        std::string text;
        trace->appendText(text, event);
        const auto match = std::find_if(texts.rbegin(), texts.rend(), [&](const std::string& candidate) {
            return withoutDeviceName(candidate, format) == withoutDeviceName(text, format);
        });
        if (match == texts.rend()) {
            ADD_FAILURE() << format.name << "\n  ours:   " << text << "\n  kernel: " << texts.back();
            break;
        }
        displaced += match != texts.rbegin();
        texts.erase(std::prev(match.base()));
        ++compared;
    }
    // Interrupts that come between the two recorders' probes put an event in another place.
    EXPECT_LE(displaced, compared / 1000);
    return compared;
}

TEST(KernelText, EqualsTheTraceFileOnLinux61)
{
    EXPECT_EQ(compareWithKernel(sourcePath("resources/samples/bench-6.1.data"),
                                sourcePath("tests/data/bench-6.1.trace.txt.gz")),
              6567U);
}

TEST(KernelText, EqualsTheTraceFileOnLinux612)
{
    REQUIRE_CORPUS();
    const auto compare = [](const std::string& name) {
        return compareWithKernel(corpusPath("traces/lab/" + name + ".data"),
                                 corpusPath("traces/lab/" + name + ".trace.txt.gz"));
    };
    EXPECT_EQ(compare("bench-6.12"), 12709U);
    EXPECT_EQ(compare("mcq-6.12"), 6669U - 2);  // The kernel's file lacks the first garbage collection.
}

}  // namespace
}  // namespace tracelane::test
