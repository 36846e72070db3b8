#include "tests/analysis/devices/text_recording.h"

#include <fmt/format.h>

// Recordings that lack events, as phones' do.
namespace tracelane::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string requestEvent(const std::string& step, const std::string& rwbs, int sector, int sectors = 8)
{
    if (step == "complete")
        return fmt::format("block_rq_complete: 8,0 {} () {} + {} [0]", rwbs, sector, sectors);
    return fmt::format("block_rq_{}: 8,0 {} {} () {} + {} [x]", step, rwbs, sectors * 512, sector, sectors);
}

TEST(PartialRequests, ReissuesWithoutRequeueEventsAreOneRequest)
{
    const DocumentPtr document = openData("cases/reissued-requests.txt");
    EXPECT_EQ(cells(document, "block-requests", "comm,size_bytes,requeues,latency_ns,total_ns"),
              Lines(20, "app,4096,2,400000,2200000"));
    EXPECT_THAT(cells(document, "block-summary", "count,bytes"), ElementsAre("20,81920"));
    EXPECT_THAT(columnOf(document, "block-requests", "requeues").hint, HasSubstr("block_rq_requeue"));
    for (const EventIndex event : {0, 1, 2, 3})
        EXPECT_EQ(document->owner(event), (Item{document->table("block-requests").get(), 0}));
}

TEST(PartialRequests, TwoRealRequestsForOneSectorStayTwoBesideReissues)
{
    TextRecording recording;
    for (const int start : {0, 5000}) {  // The same sector is read twice, and handed back each time.
        recording.add(start, "app-700", requestEvent("issue", "R", 64));
        recording.add(start + 100, "kworker/0:1H-41", requestEvent("issue", "R", 64));
        recording.add(start + 300, "<idle>-0", requestEvent("complete", "R", 64));
    }
    recording.add(9000, "app-700", requestEvent("issue", "R", 128));
    recording.add(9100, "other-701", requestEvent("issue", "R", 128));
    recording.add(9500, "<idle>-0", requestEvent("complete", "R", 128));
    recording.add(9700, "<idle>-0", requestEvent("complete", "R", 128));
    EXPECT_THAT(cells(recording.open(), "block-requests", "comm,requeues,latency_ns"),
                ElementsAre("app,1,200000", "app,1,200000", "app,0,500000", "other,0,600000"));
}

TEST(PartialRequests, IssuesAreNoReissuesWhileCompletionsAreBeingLost)
{
    TextRecording recording;
    for (int at = 0; at < 4; ++at) {
        recording.add(at * 1000, "app-700", requestEvent("issue", "WS", 64));
        recording.add(at * 1000 + 500, "app-700", requestEvent("issue", "WS", 800 + at * 8));
    }
    recording.add(3600, "<idle>-0", requestEvent("complete", "WS", 64));
    recording.add(900'000, "<idle>-0", requestEvent("complete", "WS", 824));
    EXPECT_THAT(cells(recording.open(), "block-requests", "requeues,latency_ns", "offset_bytes == 32768"),
                ElementsAre("0,", "0,", "0,", "0,600000"));
}

TEST(PartialRequests, ALossSplitsOnlyWhatCouldBeANewRequest)
{
    StorageRecording recording;
    for (const char* rwbs : {"WS", "R"})
        recording.block("issue", 100, 10, rwbs, 64, 8);
    recording.file.lost(150, 0, 1);
    for (const char* rwbs : {"R", "WS"})
        recording.request(200, 300, 10, rwbs, 64, 8);
    recording.send(500 * oneMs, {});
    EXPECT_THAT(cells(recording.open(), "block-requests", "name,requeues,latency_ns"),
                ElementsAre("write,0,", "read,1,100", "write,0,100"));
}

TEST(PartialRequests, ATimedOutRequestIsOneWithOrWithoutItsRequeue)
{
    for (const Lines& without : {Lines{}, Lines{"block_rq_requeue"}}) {
        const DocumentPtr document = openDataWithout("timeout.trace.txt.gz", without);
        EXPECT_EQ(document->table("block-requests")->rowCount, 30U);
        EXPECT_THAT(cells(document, "block-requests", "comm,latency_ns", "requeues == 1"),
                    ElementsAre("Gallery,68193000"));
    }
}

TEST(PartialRequests, InsertsAndCompletionsGiveTheTotalTime)
{
    const DocumentPtr document = openData("cases/insert-and-complete-only.txt");
    EXPECT_EQ(cells(document, "block-requests", "comm,total_ns,latency_ns,queue_ns,depth,requeues"),
              Lines(20, "app,1200000,,,,"));
    EXPECT_THAT(cells(document, "block-summary", "count,bytes,latency_p50_ns"), ElementsAre("20,81920,"));
    EXPECT_THAT(columnOf(document, "block-requests", "latency_ns").hint, HasSubstr("block_rq_issue"));
    EXPECT_EQ(document->owner(1), (Item{document->table("block-requests").get(), 0}));
}

TEST(PartialRequests, InsertsMergeAndCompleteInParts)
{
    TextRecording recording;
    recording.add(0, "app-700", requestEvent("insert", "W", 72));
    recording.add(10, "other-701", requestEvent("insert", "W", 88));
    recording.add(20, "app-700", requestEvent("insert", "R", 800, 24));
    recording.add(30, "kworker/0:1H-41", requestEvent("insert", "R", 800, 24));
    recording.add(500, "<idle>-0", requestEvent("complete", "W", 64, 32));
    recording.add(600, "<idle>-0", requestEvent("complete", "R", 800, 8));
    recording.add(700, "<idle>-0", requestEvent("complete", "R", 808, 16));
    recording.add(800, "other-701", requestEvent("insert", "R", 800, 24));
    recording.add(900, "<idle>-0", requestEvent("complete", "R", 800, 24));
    EXPECT_THAT(cells(recording.open(), "block-requests", "comm,size_bytes,total_ns"),
                ElementsAre("app,16384,500000", "app,12288,680000", "other,12288,100000"));
}

TEST(PartialRequests, AnOldEmmcFlushHasNoLatency)
{
    const DocumentPtr document = openData("cases/old-emmc-flush.txt");
    EXPECT_THAT(cells(document, "block-summary", "name,count,latency_max_ns"),
                ElementsAre("write,20,870000", "flush,20,"));
    EXPECT_THAT(problemText(document, "block_unpaired"), IsEmpty());
}

// Counted in the file's text: 50 writes with a range, 9 flushes, and 29 commands of which 5 are packed.
TEST(PartialRequests, APhoneWithKernel3)
{
    REQUIRE_CORPUS();
    const DocumentPtr document = openRecording(corpusPath("traces/public/corakwue-ftrace/trace2.txt.gz"));
    EXPECT_THAT(cells(document, "block-summary", "name,count,bytes,paired"),
                ElementsAre("write,50,409600,50", "flush,9,,0"));
    EXPECT_THAT(cells(document, "mmc-summary", "count,bytes"), ElementsAre(fmt::format("29,{}", 409600 + 5 * 512)));
}

TEST(PartialRates, MissingCompletionsDoNotInflateThem)
{
    const DocumentPtr document = openData("cases/completions-overwritten.txt");
    EXPECT_NEAR(std::stod(cells(document, "ufs-summary", "iops").at(0)), 1000, 5);
    EXPECT_NEAR(std::stod(cells(document, "ufs-bursts", "bytes_per_s").at(0)), 4'096'000, 20'000);
    EXPECT_TRUE(columnOf(document, "ufs-commands", "depth").isEstimate);
    EXPECT_THAT(cells(document, "phases", "count,busy_pct,limited_by"), ElementsAre("200,,"));

    StorageRecording sparse;  // Commands far apart, of which only one tells how long it took.
    for (int at = 1; at < 10; ++at)
        sparse.send(at * 100 * oneMs, {});
    sparse.command(1000 * oneMs, 1001 * oneMs, {});
    EXPECT_THAT(cells(sparse.open(), "ufs-summary", "count,iops"), ElementsAre("10,1000"));
}

TEST(PartialRates, SuspectPairsLeaveThePercentiles)
{
    StorageRecording recording;
    for (int at = 0; at < 8; ++at)
        recording.command(100 + at * 100, 150 + at * 100, {});
    recording.send(1000, {});
    recording.file.lost(2000, 0, 2);
    recording.complete(9000, {});
    const DocumentPtr document = recording.open();
    for (const char* table : {"ufs-summary", "ufs-bursts", "phases"})
        EXPECT_THAT(cells(document, table, "paired,suspect,latency_max_ns"), ElementsAre("8,1,50")) << table;
}

TEST(PartialUfs, FailuresAreUnknownWithoutAStatus)
{
    const DocumentPtr document = openData("cases/status-not-traced.txt");
    EXPECT_THAT(cells(document, "ufs-summary", "count,failed"), ElementsAre("20,"));
    EXPECT_THAT(cells(document, "ufs-commands", "outcome"), Each(""));
    EXPECT_THAT(columnOf(document, "ufs-summary", "failed").hint, HasSubstr("scsi_dispatch_cmd_done"));
}

TEST(PartialUfs, HpbReadsAreReads)
{
    const DocumentPtr document = openData("cases/hpb-reads.txt");
    EXPECT_THAT(cells(document, "ufs-bursts", "read_bytes"), ElementsAre("81920"));
    EXPECT_EQ(cells(document, "ufs-commands", "name,offset_bytes").at(0), "HPB_READ,20480");
}

TEST(PartialUfs, UnknownSizesAddUpToUnknown)
{
    const DocumentPtr document = openData("cases/read-16-burst.txt");
    EXPECT_THAT(cells(document, "ufs-bursts", "label,read_bytes,write_bytes,bytes_per_s"), ElementsAre("read,,0,"));
    EXPECT_THAT(cells(document, "ufs-summary", "bytes,bytes_per_s"), ElementsAre(","));
    EXPECT_THAT(cells(document, "ufs-commands", "continuous"), Each(""));
}

std::string ufsRead(const std::string& phase, int lba)
{
    return fmt::format("ufshcd_command: {}: 1d84000.ufshc: tag: 1, DB: 0x0, size: 524288, IS: 0, LBA: {}, opcode: 0x28 "
                       "(READ_10), group_id: 0x0",
                       phase, lba);
}

TEST(PartialUfs, TextFromKernel515CountsBlocks)
{
    TextRecording recording;
    recording.add(0, "app-700", ufsRead("send_req", 1280));
    recording.add(100, "<idle>-0", ufsRead("complete_rsp", 1280));
    EXPECT_THAT(cells(recording.open(), "ufs-commands", "offset_bytes"), ElementsAre("5242880"));
}

TEST(PartialUfs, AClockThatCountsTicksGivesNoDurations)
{
    std::string text = "# tracer: nop\n#\n";
    for (int at = 0; at < 20; ++at) {
        text += fmt::format("app-700 [000] .... {}: {}\n", 1000 + at * 10, ufsRead("send_req", at * 128));
        text += fmt::format("app-700 [000] .... {}: {}\n", at < 19 ? 1001 + at * 10 : 90'000'000,
                            ufsRead("complete_rsp", at * 128));
    }
    const DocumentPtr document = openText(text);
    EXPECT_EQ(cells(document, "ufs-commands", "latency_ns,ctoc_ns,depth"), Lines(20, ",,1"));
    EXPECT_THAT(cells(document, "ufs-summary", "count,active_ns,iops,bytes_per_s,latency_p50_ns"),
                ElementsAre("20,,,,"));
    EXPECT_THAT(columnOf(document, "ufs-commands", "latency_ns").hint, HasSubstr("clock"));
    EXPECT_THAT(cells(document, "findings", "kind"), IsEmpty());
    EXPECT_THAT(cells(document, "phases", "label"), IsEmpty());
}

}  // namespace
}  // namespace tracelane::test
