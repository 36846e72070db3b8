#include "tests/analysis/storage/recording.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

TEST(UfsDetails, ACommandsUpiuIsATreeOverItsBytes)
{
    StorageRecording recording;
    recording.command(
        100, 200, {.tag = 3, .opcode = 0x2a, .lun = 2, .cdb = bytesOf({0x2a, 8, 0, 1, 0, 2, 5, 0, 1}), .status = 2});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(
        detailLines(document, "events", 0),
        IsSupersetOf({"UPIU: COMMAND", "UPIU/Header/LUN: 2", "UPIU/Header/Tag: 3", "UPIU/CDB: WRITE_10",
                      "UPIU/CDB/Flags: FUA (0x08)", "UPIU/CDB/LBA: 65538", "UPIU/CDB/Blocks: 1", "UPIU/CDB/Group: 5"}));
    EXPECT_THAT(detailLines(document, "ufs-commands", 0),
                testing::Contains("UPIU/Header/Status: CHECK_CONDITION (0x02)"));

    const ByteRange lba =
        document->details({document->events().get(), 0}).at(0).children.at(1).children.at(2).bytes.value();
    EXPECT_EQ(document->trace().payload(0).substr(lba.offset, lba.size), bytesOf({0, 1, 0, 2}));
}

TEST(UfsDetails, ARepeatedRequestHeaderIsNoStatus)
{
    StorageRecording recording(UfsLayout::A);
    recording.send(100, {});
    recording.add("ufs:ufshcd_upiu", 199, 0,
                  {{"str", "complete"}, {"hdr", bytesOf({1, 0x40})}, {"tsf", cdb10(0x28, 1, 1)}});
    recording.complete(200, {});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "ufs-commands", "latency_ns,status"), ElementsAre("100,"));
    EXPECT_THAT(detailLines(document, "events", 1), testing::Not(testing::Contains(testing::HasSubstr("Status"))));
}

TEST(UfsManagement, QueriesTasksAndUicCommandsAreNamedAndPaired)
{
    StorageRecording recording;
    recording.file.define("ufs:ufshcd_uic_command", {"int str_t", "u32 cmd", "u32 arg1", "u32 arg2", "u32 arg3"});
    const auto upiu = [&](TimeNs time, int phase, const std::string& header, const std::string& fields) {
        recording.add("ufs:ufshcd_upiu", time, 1, {{"str_t", phase}, {"hdr", header}, {"tsf", fields}});
    };
    upiu(100, 3, bytesOf({0x16, 0, 0, 31, 0, 0x81}), bytesOf({6, 0x0e}));
    upiu(150, 5, bytesOf({0x36, 0, 0, 31, 0, 0x81, 0xfd}), bytesOf({6, 0x0e}));
    upiu(200, 3, bytesOf({0x16, 0, 0, 31, 0, 1}), bytesOf({3, 5}));
    upiu(220, 4, bytesOf({0x36, 0, 0, 31, 0, 1}), bytesOf({3, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3}));
    upiu(300, 6, bytesOf({4, 0, 1, 32, 0, 1}), bytesOf({0, 0, 0, 1, 0, 0, 0, 9}));
    recording.add("ufs:ufshcd_uic_command", 400, 1, {{"cmd", 2}, {"arg1", 0x15710000}, {"arg3", 0x14}});
    recording.add("ufs:ufshcd_uic_command", 470, 0, {{"str_t", 1}, {"arg1", 0x15710000}, {"arg3", 0x14}});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "ufs-management", "kind,name,duration_ns,failed"),
                ElementsAre("query,set flag: WriteBooster enable,50,1",
                            "query,read attribute: background operations status,20,0", "task,abort task,,",
                            "uic,DME_SET PA_PWRMode,70,0"));
    EXPECT_THAT(detailLines(document, "events", 1), testing::Contains("UPIU/Header/Response: invalid IDN (0xfd)"));
    EXPECT_THAT(detailLines(document, "events", 3), testing::Contains("UPIU/Query/Value: critical (0x03)"));
    EXPECT_THAT(detailLines(document, "events", 4), testing::Contains("UPIU/Task/Target tag: 9"));
    EXPECT_THAT(detailLines(document, "events", 6),
                IsSupersetOf({"UIC command/Command: DME_SET (0x02)", "UIC command/Value: RX fast, TX fast auto",
                              "UIC command/Result: success"}));
}

TEST(UfsPower, TransitionsEndAtTheirEventAndStatesHoldUntilTheNext)
{
    StorageRecording recording;
    recording.file.define("ufs:ufshcd_clk_gating", {"int state"});
    recording.file.define("ufs:ufshcd_wl_runtime_resume", {"s64 usecs", "int err"});
    recording.file.define("ufs:ufshcd_clk_scaling", {"__data_loc char[] clk", "u32 prev_state", "u32 curr_state"});
    recording.file.define("ufs_exynos_perf:ufs_exynos_perf_issue", {"int i"});
    recording.add("ufs:ufshcd_profile_hibern8", 3000, 1, {{"profile_info", "enter"}, {"time_us", 2}});
    recording.add("ufs:ufshcd_clk_gating", 4000, 1, {{"state", 0}});
    recording.add("ufs:ufshcd_clk_gating", 5000, 1, {{"state", 3}});
    recording.add("ufs:ufshcd_profile_hibern8", 7000, 1, {{"profile_info", "exit"}, {"time_us", 1}});
    recording.add("ufs:ufshcd_clk_gating", 8000, 1, {{"state", 1}});
    recording.add("ufs:ufshcd_wl_runtime_resume", 9000, 1, {{"usecs", 3}, {"err", -5}});
    recording.add("ufs:ufshcd_clk_scaling", 9500, 1, {{"clk", "core"}, {"prev_state", 75}, {"curr_state", 300}});
    recording.add("ufs_exynos_perf:ufs_exynos_perf_issue", 9900, 1, {});
    recording.command(9950, 10000, {});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(laneItems(document, "ufs/hibern8"),
                ElementsAre("1000-3000 hibern8 enter", "3000-6000 in hibern8", "6000-7000 hibern8 exit"));
    EXPECT_THAT(laneItems(document, "ufs/clock-gating"),
                ElementsAre("4000-5000 clocks off", "5000-8000 ungating", "8000-10000 clocks on"));
    EXPECT_THAT(laneItems(document, "ufs/device-suspend"), ElementsAre("6000-9000 device runtime resume (failed)"));
    EXPECT_THAT(laneItems(document, "ufs/clock-scaling", "core"), ElementsAre("3000-9500 75", "9500-10000 300"));
    EXPECT_THAT(laneItems(document, "ufs/vendor"), ElementsAre("9900 ufs_exynos_perf:ufs_exynos_perf_issue"));
    EXPECT_THAT(cells(document, "ufs-power", "duration_ns", "kind == \"clock-gating\""),
                ElementsAre("1000", "3000", ""));
    EXPECT_THAT(detailLines(document, "ufs-commands", 0),
                testing::Contains("Where the time went/Just before, waking the link: 4 µs"));
}

}  // namespace
}  // namespace tracelane::test
