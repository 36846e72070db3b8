#include "tests/analysis/storage/recording.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <sstream>

// The analyses against what the kernel or the simulation says of the same recordings.
namespace tracelane::test {
namespace {

TEST(StorageWitness, CommandsEqualThePhonesTruth)
{
    REQUIRE_CORPUS();
    for (const std::string name : {"galaxy-s21", "pixel-6", "qualcomm"}) {
        SCOPED_TRACE(name);
        const Lines truth = splitLines(readFile(corpusPath("traces/phone/" + name + ".commands.csv")));
        const Lines rows = cells(openRecording(corpusPath("traces/phone/" + name + ".data")), "ufs-commands", truth[0]);
        ASSERT_EQ(rows.size() + 1, truth.size());
        for (std::size_t row = 0; row < rows.size(); ++row)
            ASSERT_EQ(rows[row], truth[row + 1]) << "row " << row;
    }
}

// For each disk, the bytes read and written between the two snapshots.
std::map<std::string, std::array<std::int64_t, 2>> diskstatsChange(const std::string& text)
{
    std::map<std::string, std::array<std::int64_t, 2>> change;
    for (const std::string& line : splitLines(text)) {
        std::istringstream stream(line);
        const Lines words{std::istream_iterator<std::string>(stream), {}};
        if (words.size() < 10)
            continue;
        auto& [read, written] = change[words[0] + ":" + words[1]];
        read = std::stoll(words[5]) * 512 - read;
        written = std::stoll(words[9]) * 512 - written;
    }
    return change;
}

void expectDiskstatsBytes(const std::filesystem::path& file, const std::filesystem::path& diskstats)
{
    SCOPED_TRACE(file);
    const DocumentPtr document = openRecording(file);
    const auto disks = diskstatsChange(readFile(diskstats));
    ASSERT_EQ(disks.size(), 2U);
    std::int64_t written = 0;
    int lun = 0;
    for (const auto& [dev, bytes] : disks) {
        for (const bool writes : {false, true}) {
            const std::string commands = fmt::format("lun == {} && name ~ \"{}*\"", lun, writes ? "WRITE" : "READ");
            const std::string requests = fmt::format("dev == \"{}\" && name == {}", dev, writes ? "write" : "read");
            EXPECT_EQ(columnSum(document, "ufs-commands", "size_bytes", commands), bytes[writes]);
            EXPECT_EQ(columnSum(document, "block-requests", "size_bytes", requests), bytes[writes]);
        }
        written += bytes[1];
        ++lun;
    }
    EXPECT_EQ(columnSum(document, "io-by-process", "block_write_bytes"), written);
    EXPECT_EQ(document->table("ufs-bursts")->rowCount, 6U);
    EXPECT_EQ(problemText(document, "ufs_unpaired") + problemText(document, "block_unpaired"), "");

    // Every command has a request of its own.
    const TablePtr commands = document->table("ufs-commands");
    std::set<Row> requests;
    for (Row row = 0; row < commands->rowCount; ++row) {
        for (const Link& link : document->links({commands.get(), row})) {
            if (link.to == Item{commands.get(), row} && !link.inferred)
                requests.insert(link.from.row);
        }
    }
    EXPECT_EQ(requests.size(), commands->rowCount);
}

TEST(StorageWitness, BytesEqualDiskstatsInSixBursts)
{
    for (const char* file : {"resources/samples/bench-6.1.data", "tests/data/bench-6.1.trace.txt.gz"})
        expectDiskstatsBytes(sourcePath(file), sourcePath("tests/data/bench-6.1.diskstats"));
}

TEST(StorageWitness, BytesEqualDiskstatsOnLaterKernels)
{
    REQUIRE_CORPUS();
    for (const std::string file : {"bench-6.12.data", "bench-6.12.trace.txt.gz", "bench-6.12.v7.dat", "mcq-6.12.data",
                                   "mcq-6.12.trace.txt.gz"}) {
        const std::string run = file.substr(0, file.find("6.12") + 4);
        expectDiskstatsBytes(corpusPath("traces/lab/" + file), corpusPath("traces/lab/" + run + ".diskstats"));
    }
}

TEST(StorageWitness, F2fsTablesEqualSumsOverThePhonesTruth)
{
    REQUIRE_CORPUS();
    std::map<std::pair<std::uint64_t, std::string>, std::vector<std::pair<std::int64_t, std::int64_t>>> samples;
    std::map<std::string, std::array<std::int64_t, 2>> writes;
    std::array<std::set<std::int64_t>, 4> distinct;
    std::array<std::int64_t, 2> total{};
    for (const std::string& line : splitLines(readMaybeGzipped(corpusPath("traces/phone/pixel-6.events.jsonl.gz")))) {
        if (line.find("f2fs_iostat") == std::string::npos && line.find("f2fs_write_end") == std::string::npos)
            continue;
        const auto event = nlohmann::json::parse(line);
        const nlohmann::json& fields = event["fields"];
        const std::int64_t dev =
            (fields["dev"].get<std::int64_t>() >> 20) * 256 + fields["dev"].get<std::int64_t>() % 256;
        if (event["event"] == "f2fs:f2fs_iostat") {
            for (const auto& [name, value] : fields.items()) {
                if (name != "dev")
                    samples[{dev, name}].emplace_back(event["ts"], value);
            }
            continue;
        }
        const std::array<std::int64_t, 4> key{event["pid"], dev, fields["ino"], event["tid"]};
        for (auto* sums : {&writes[fmt::format("{}", fmt::join(key, ","))], &total})
            *sums = {(*sums)[0] + fields["copied"].get<std::int64_t>(), (*sums)[1] + 1};
        for (std::size_t at = 0; at < key.size(); ++at)
            distinct[at].insert(key[at]);
    }

    Lines counters;
    for (const auto& [key, values] : samples) {
        std::multiset<std::int64_t> sorted;
        for (const auto& [time, value] : values)
            sorted.insert(value);
        counters.push_back(fmt::format("{},{},{},{},{},{}", key.first,
                                       std::accumulate(sorted.begin(), sorted.end(), 0LL), *sorted.rbegin(),
                                       *sorted.begin(), values.back().first - values.front().first, values.size()));
    }
    Lines groups;
    for (const auto& [key, sums] : writes)
        groups.push_back(fmt::format("{},{},{}", key, sums[0], sums[1]));

    const DocumentPtr document = openRecording(corpusPath("traces/phone/pixel-6.data"));
    ASSERT_EQ(counters.size(), 44U);
    EXPECT_THAT(cells(document, "f2fs-counters", "dev,sum,max,min,dur,count"),
                testing::UnorderedElementsAreArray(counters));
    EXPECT_THAT(cells(document, "f2fs-writes", "pid,dev,ino,tid,bytes,write_count"),
                testing::UnorderedElementsAreArray(groups));
    EXPECT_EQ(cells(document, "f2fs-write-totals",
                    "total_bytes_written,total_write_count,distinct_processes,distinct_device_count,"
                    "distinct_inode_count,distinct_thread_count")
                  .at(0),
              fmt::format("{},{},{},{},{},{}", total[0], total[1], distinct[0].size(), distinct[1].size(),
                          distinct[2].size(), distinct[3].size()));
}

TEST(StorageWitness, FindingsAreTheSimulatedStallsAndTheLoss)
{
    REQUIRE_CORPUS();
    std::vector<std::int64_t> tenthsOfMs;
    for (const std::string& latency :
         cells(openRecording(corpusPath("traces/phone/galaxy-s21.data")), "findings", "latency_ns"))
        tenthsOfMs.push_back((std::stoll(latency) + 50'000) / 100'000);
    EXPECT_THAT(tenthsOfMs, testing::ElementsAre(144, 140, 134, 120));
    EXPECT_THAT(cells(openRecording(corpusPath("traces/phone/qualcomm.data")), "findings", "kind"),
                testing::Contains("lost_data").Times(1));
}

}  // namespace
}  // namespace tracelane::test
