#include "core/readers/reader.h"
#include "core/view/display.h"
#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

// One run of known apps on every file system, against the kernel's counters, the apps' own log and btt.
namespace tracelane::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

std::vector<Lines> witnessWords(const std::string& name)
{
    std::vector<Lines> rows;
    for (const std::string& line : splitLines(readFile(sourcePath("tests/data/" + name)))) {
        std::istringstream stream(line);
        rows.emplace_back(std::istream_iterator<std::string>(stream), std::istream_iterator<std::string>());
    }
    return rows;
}

class Stack : public testing::TestWithParam<std::string> {
protected:
    const DocumentPtr document = openRecording(sourcePath("tests/data/" + GetParam()));
};

INSTANTIATE_TEST_SUITE_P(Recorders, Stack, testing::Values("stack.data", "stack.trace.txt.gz"),
                         [](const auto& given) { return given.index == 0 ? "perf" : "text"; });

TEST_P(Stack, EveryDevicesBytesEqualDiskstats)
{
    std::map<std::string, std::array<std::int64_t, 2>> change;
    for (const Lines& words : witnessWords("stack.diskstats")) {
        if (words.size() < 10)
            continue;
        auto& [read, written] = change[words[0] + ":" + words[1]];
        read = std::stoll(words[5]) * 512 - read;
        written = std::stoll(words[9]) * 512 - written;
    }
    const TimeNs since = readTrace(sourcePath("tests/data/stack.trace.txt.gz"))->range().start - oneMs;
    std::array<std::int64_t, 2> onDisks{};
    ASSERT_EQ(change.size(), 16U);
    for (const auto& [dev, bytes] : change) {
        for (const bool writes : {false, true}) {
            const std::string which = fmt::format("dev == \"{}\" && name == {}", dev, writes ? "write" : "read");
            EXPECT_EQ(columnSum(document, "bios", "size_bytes", fmt::format("{} && start_ns > {}", which, since)),
                      bytes[writes])
                << which;
            if (dev == "8:0" || dev == "8:16" || dev == "179:0" || dev == "259:0")
                onDisks[writes] += bytes[writes];
        }
    }
    const std::string after = fmt::format("ts_ns > {}", since);
    EXPECT_EQ(columnSum(document, "io-by-process", "block_read_bytes", after), onDisks[0]);
    EXPECT_EQ(columnSum(document, "io-by-process", "block_write_bytes", after), onDisks[1]);
}

TEST_P(Stack, TheDeviceTreeIsTheLayout)
{
    const auto dev = [](int major, int minor) { return major << 8 | minor; };
    const auto row = [](int device, const char* kind, int parent, std::int64_t sector, const char* fs) {
        return fmt::format("{},{},{},{},{}", device, kind, parent, sector * 512, fs);
    };
    EXPECT_THAT(cells(document, "devices", "dev,kind,parent_dev,offset_bytes,fs"),
                IsSupersetOf({row(dev(8, 2), "partition", dev(8, 0), 18432, ""),
                              row(dev(254, 0), "mapped", dev(8, 2), 2048, ""),
                              row(dev(254, 1), "mapped", dev(254, 0), 0, "erofs"),
                              row(dev(8, 3), "partition", dev(8, 0), 149504, "ext4"),
                              row(dev(259, 1), "partition", dev(8, 0), 608256, ""),
                              row(dev(254, 2), "mapped", dev(259, 1), 0, "f2fs"), std::string("45824,disk,,,f2fs")}));
}

// The sizes are those that the apps were told to read and write; erofs reads 128 KiB ahead, and for each fault.
TEST_P(Stack, EachFileHasItsBytesAndItsApp)
{
    struct Use {
        std::string app;
        std::int64_t written;
        std::int64_t read;
    };
    const std::map<std::string, Use> uses{{"/system/lib/libart.so", {"Zygote", 0, 3 << 17}},
                                          {"/system/framework/services.jar", {"SystemServer", 0, 9 << 17}},
                                          {"/data/photo.jpg", {"Gallery", 0, 16 << 17}},
                                          {"/data/messages.db", {"Database", 12 * 8192, 0}},
                                          {"/data/video.mp4", {"Camera", 8 << 19, 0}},
                                          {"/metadata/keys.bin", {"Vold", 6 * 4096, 0}},
                                          {"/metadata/boot.log", {"Bootstat", 0, 4 << 17}},
                                          {"/nvme/test.bin", {"Benchmark", 0, 40 * 16384}},
                                          {"/nvme/app.log", {"Logger", 5 * 65536, 0}},
                                          {"/sdcard/voice.wav", {"Recorder", 4 * 16384, 0}},
                                          {"/sdcard/song.mp3", {"Music", 0, 2 << 17}}};
    const std::vector<Lines> files = witnessWords("stack.files.tsv");
    ASSERT_EQ(files.size(), uses.size() + 1);
    for (const Lines& file : std::span(files).subspan(1)) {
        SCOPED_TRACE(file[0]);
        const Use& use = uses.at(file[0]);
        const std::string which = fmt::format("dev == \"{}\" && ino == {}", file[1], file[2]);
        EXPECT_EQ(columnSum(document, "io-by-file", "buffered_bytes", which), use.written);
        EXPECT_EQ(columnSum(document, "io-by-file", "block_write_bytes", which), use.written);
        EXPECT_EQ(columnSum(document, "io-by-file", "block_read_bytes", which), use.read);
        const bool isNamed = file[1] == "254:2" || file[1] == "179:0";
        EXPECT_THAT(cells(document, "io-by-file", "top_process,path", which),
                    ElementsAre(use.app + "," + (isNamed ? file[0].substr(file[0].rfind('/')) : "")));
    }
    EXPECT_THAT(cells(document, "io-by-process", "block_write_bytes", "process_name == Camera"),
                ElementsAre("4194304"));
}

TEST_P(Stack, EveryFsyncOfTheAppsLogIsThere)
{
    std::size_t count = 0;
    for (const Lines& op : witnessWords("stack.ops.tsv")) {
        if (op[2] != "fsync")
            continue;
        ++count;
        const bool isF2fs = op[3].starts_with("/data") || op[3].starts_with("/sdcard");
        const std::string which = fmt::format("tid == {} && start_ns >= {} && end_ns <= {}", op[1], op[4], op[5]);
        EXPECT_THAT(cells(document, "fsyncs", "fs", which), ElementsAre(isF2fs ? "f2fs" : "ext4")) << which;
        // /data is mounted without barriers, and the card has no cache.
        EXPECT_EQ(columnSum(document, "fsyncs", "flush_ns", which) > 0, !isF2fs) << which;
        EXPECT_EQ(columnSum(document, "fsyncs", "commit_ns", which) > 0, !isF2fs) << which;
    }
    EXPECT_EQ(document->table("fsyncs")->rowCount, count);
}

TEST_P(Stack, ACheckpointKeepsTheCommitBlockThatAWorkerSentOn)
{
    const std::string block = fmt::format("offset_bytes == {}", (608256 + 4112) * 512);
    EXPECT_THAT(cells(document, "block-requests", "comm", block), ElementsAre(testing::StartsWith("kworker/")));
    EXPECT_THAT(cells(document, "block-requests", "origin_comm,purpose,fs", block),
                ElementsAre("f2fs_ckpt-254:2,checkpoint,f2fs"));
}

TEST_P(Stack, EveryCommandOfAFileLeadsUpToItsAppAndBackDown)
{
    const TablePtr commands = document->table("ufs-commands");
    std::set<std::string> apps;
    std::int64_t bytes = 0;
    for (Row row = 0; row < commands->rowCount; ++row) {
        const Item command{commands.get(), row};
        for (const Link& link : document->links(command)) {
            if (link.from.table->name != "io-by-process" || link.to.table->name != "io-by-file")
                continue;
            const std::string app(link.from.table->findColumn("process_name")->get(link.from.row).text());
            apps.insert(app);
            if (app != "Camera")
                continue;
            bytes += commands->findColumn("size_bytes")->get(row).integer();
            EXPECT_THAT(document->links(link.from), Contains(testing::Field(&Link::to, link.to)));
            EXPECT_THAT(document->links(link.to), Contains(testing::Field(&Link::to, command)));
            EXPECT_EQ(document->explain(link.to)->lanes.at(0).series.at(0).items.size(), 1024U + 5U);
        }
    }
    EXPECT_EQ(bytes, 4 << 20);
    EXPECT_THAT(apps, IsSupersetOf({"Zygote", "SystemServer", "Gallery", "Database", "Camera", "Vold", "Bootstat"}));
}

// btt counts one D2C fewer, so that mean differs a little.
TEST(Layers, AgreeWithBtt)
{
    const DocumentPtr document = openRecording(sourcePath("tests/data/stack.blktrace"));
    std::set<std::string> seen;
    for (const Lines& words : witnessWords("stack.btt.txt")) {
        if (words.size() != 5 || (words[0] != "D2C" && words[0] != "Q2C" && words[0] != "G2I") ||
            !seen.insert(words[0]).second)
            continue;
        SCOPED_TRACE(words[0]);
        const auto ours = [&](const char* column) {
            return static_cast<double>(
                columnSum(document, "layer-summary", column, "dev == \"8:0\" && stage == " + words[0]));
        };
        const double mean = std::stod(words[2]) * 1e9;
        EXPECT_NEAR(ours("latency_min_ns"), std::stod(words[1]) * 1e9, 1);
        EXPECT_NEAR(ours("latency_mean_ns"), mean, words[0] == "D2C" ? mean / 25 : 1);
        EXPECT_NEAR(ours("latency_max_ns"), std::stod(words[3]) * 1e9, 1);
        EXPECT_NEAR(ours("count"), std::stod(words[4]), words[0] == "D2C" ? 1 : 0);
    }
    EXPECT_EQ(seen.size(), 3U);
}

}  // namespace
}  // namespace tracelane::test
