#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>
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

TEST(StorageWitness, BytesEqualDiskstatsInSixBursts)
{
    REQUIRE_CORPUS();
    for (const std::string name : {"bench-6.1", "bench-6.12", "mcq-6.12"}) {
        SCOPED_TRACE(name);
        const DocumentPtr document = openRecording(corpusPath("traces/lab/" + name + ".data"));
        const auto disks = diskstatsChange(readFile(corpusPath("traces/lab/" + name + ".diskstats")));
        ASSERT_EQ(disks.size(), 2U);
        int lun = 0;
        for (const auto& [dev, bytes] : disks) {
            const auto ufs = [&](const char* kind) {
                return columnSum(document, "ufs-commands", "size_bytes",
                                 fmt::format("lun == {} && name ~ {}", lun, kind));
            };
            EXPECT_EQ(ufs("\"READ*\""), bytes[0]);
            EXPECT_EQ(ufs("\"WRITE*\""), bytes[1]);
            ++lun;
        }
        EXPECT_EQ(document->table("ufs-bursts")->rowCount, 6U);
    }
}

}  // namespace
}  // namespace tracelane::test
