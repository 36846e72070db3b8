#include "core/base/limits.h"

#include "core/document/presentation.h"
#include "tests/cli/program.h"
#include "tests/robustness/recordings.h"
#include "tests/support/perf_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, std::size_t times)
{
    std::string all;
    all.reserve(text.size() * times);
    while (times-- > 0)
        all += text;
    return all;
}

// A hundred UFS commands, and one with every number out of range.
PerfFile absurdRecording()
{
    PerfFile file;
    file.define("ufs:ufshcd_command", {"__data_loc char[] dev_name", "__data_loc char[] str", "unsigned int tag",
                                       "u32 doorbell", "int transfer_len", "u64 lba", "u8 opcode"});
    const auto command = [&file](PerfFile::Origin origin, std::int64_t tag, std::int64_t length, std::int64_t lba) {
        for (const char* phase : {"send", "complete"}) {
            origin.time += 1000;
            file.sample("ufs:ufshcd_command", origin,
                        {{"str", phase}, {"tag", tag}, {"transfer_len", length}, {"lba", lba}, {"opcode", 0x28}});
        }
    };
    for (std::int64_t at = 0; at < 100; ++at)
        command({.time = 1'000'000 + static_cast<std::uint64_t>(at) * 10'000}, at % 32, 4096, at * 8);
    command({.time = 3'000'000'000'000'000'000, .cpu = 4'000'000'000, .tid = INT32_MAX}, 1LL << 31, INT32_MAX,
            INT64_MAX);
    return file;
}

TEST(AbsurdValues, AreAnnouncedAndDoNotWreckTheView)
{
    const PresentationPtr presentation = present(std::make_shared<Document>(traceOf(absurdRecording().bytes())));
    EXPECT_EQ(presentation->mainRange, (TimeRange{1'001'000, 1'992'000}));
    EXPECT_EQ(presentation->tables.at("ufs-commands")->rowCount, 101U);
    EXPECT_LT(presentation->lanes.size(), 30U);
    EXPECT_THAT(warningsOf(presentation->problems), testing::AllOf(HasSubstr("CPU"), HasSubstr("timestamp")));
}

class Limits : public ProgramTest {
protected:
    void SetUp() override
    {
        if (capped("--version").status != 0)
            GTEST_SKIP() << "a sanitizer needs more address space than the cap";
    }

    // With 20 seconds of processor time, and files of 100 MB.
    [[nodiscard]] CommandResult capped(const std::string& arguments, int megabytes = 400) const
    {
        return shell(
            fmt::format("ulimit -v {}; ulimit -t 20; ulimit -f 200000; XDG_CACHE_HOME=$PWD tracelane-cli {} -j 2",
                        megabytes * 1024, arguments));
    }

    void expectRefusal(const std::string& arguments, const std::string& cause, int status = 1) const
    {
        const CommandResult result = capped(arguments);
        EXPECT_EQ(result.status, status) << arguments.substr(0, 80);
        EXPECT_THAT(result.err.substr(0, 1000), HasSubstr(cause));
    }
};

TEST_F(Limits, AbsurdValuesAllocateNothingByTheirSize)
{
    folder.write("absurd", absurdRecording().bytes());
    for (const char* command : {"info", "script", "report --list", "report ufs-summary", "export"})
        EXPECT_EQ(capped(command + std::string(" absurd")).status, 0) << command;
}

TEST_F(Limits, ADecompressionBombIsRefusedAtItsStart)
{
    const std::string zeros(8 << 20, '\0');
    folder.write("gzip", repeated(gzipped(zeros), 1000));
    folder.write("zstd", repeated(zstdPacked(zeros), 10'000));
    folder.write("nested", gzipped(repeated(zstdPacked(zeros), 10'000)));
    PerfFile inside;
    inside.define("test:event", {});
    const std::string rounds = zstdPacked(
        repeated(inside.number(68, 4) + inside.number(0, 2) + inside.number(32768, 2) + std::string(32760, '\0'), 256));
    for (int record = 0; record < 10'000; ++record)
        inside.record(81, rounds);
    folder.write("records", inside.bytes());
    for (const std::string bomb : {"gzip", "zstd", "nested", "records"})
        expectRefusal("info " + bomb, "limit for decompression");

    folder.write("onion", gzipped(gzipped(gzipped(gzipped(gzipped(absurdRecording().bytes()))))));
    expectRefusal("info onion", "limit of 4 times over");
}

TEST_F(Limits, AFileOfATerabyteIsRefused)
{
    std::error_code tooLargeForThisDisk;
    std::filesystem::resize_file(folder.write("sparse", "PERFILE2"), limits::fileBytes, tooLargeForThisDisk);
    if (tooLargeForThisDisk)
        GTEST_SKIP() << tooLargeForThisDisk.message();
    expectRefusal("info sparse", "larger than the limit");
}

TEST_F(Limits, TooManyEventTypesAreRefused)
{
    PerfFile file;
    for (std::uint32_t type = 0; type <= limits::eventTypes; ++type)
        file.define(fmt::format("s:e{}", type), {});
    folder.write("types", file.bytes());
    expectRefusal("info types", "65000");
}

TEST_F(Limits, AnOverlongFormatOrExpressionCostsOnlyItself)
{
    PerfFile file;
    file.define("test:long", {"int n"}, '"' + std::string(limits::formatBytes, 'x') + '"');
    file.define("test:deep", {"int n"}, "\"%d, %d\", " + std::string(400'000, '-') + "1, REC->n");
    file.define("test:wide", {"int n"}, '"' + repeated("%999999999d", 1000) + '"' + repeated(", 1", 1000));
    for (const char* name : {"test:long", "test:deep", "test:wide"})
        file.sample(name, {}, {{"n", 7}});
    folder.write("formats", file.bytes());
    const CommandResult result = capped("script formats");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("format"));
    EXPECT_EQ(splitLines(result.out).size(), 3U);
    EXPECT_NE(result.out.find("?, 7\n"), std::string::npos);
    EXPECT_LT(result.out.size(), limits::payloadBytes + 1000);
}

TEST_F(Limits, AnOverlongLineCostsOnlyItself)
{
    const std::string start = "fio-234 [001] ..... 37.551212: note: ";
    folder.write("text", start + "one\n" + start + std::string(30 * limits::lineBytes, 'x') + '\n' + start + "two\n");
    const CommandResult result = capped("script text");
    EXPECT_EQ(splitLines(result.out).size(), 2U);
    EXPECT_THAT(result.err, HasSubstr("1 line"));
}

TEST_F(Limits, DeepOrLongFiltersAndRulesAreRefused)
{
    expectRefusal("script perf.data --filter '" + std::string(50'000, '(') + "'", "200", 2);
    expectRefusal("script perf.data --filter 'comm =~ \"((a{999}){999}){999}\"'", "repetition", 2);
    folder.write("deep.toml", "version = " + std::string(100'000, '['));
    expectRefusal("report ufs-summary perf.data --rules deep.toml", "deep.toml");
    expectRefusal("report ufs-summary perf.data --rules /dev/zero", "larger than the limit");
}

// Each cap stops the program at another allocation, up to the first that lets it finish.
TEST_F(Limits, RunningOutOfMemoryIsAMessage)
{
    int megabytes = 8;
    while (capped("--version", megabytes).status != 0)
        ++megabytes;
    int failures = 0;
    for (CommandResult result; (result = capped("export perf.data -o out", megabytes)).status != 0; ++megabytes) {
        ASSERT_EQ(result.status, 1) << megabytes << " MB: " << result.err;
        EXPECT_THAT(result.err, HasSubstr("not enough memory")) << megabytes;
        EXPECT_EQ(shell("ls -A").out, "perf.data\n");
        ASSERT_LT(++failures, 300);
    }
    EXPECT_GT(failures, 0);
}

}  // namespace
}  // namespace tracelane::test
