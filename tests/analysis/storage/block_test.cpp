#include "tests/analysis/storage/recording.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Lines requestTimes(const StorageRecording& recording)
{
    return cells(recording.open(), "block-requests", "issue_ns,complete_ns");
}

TEST(BlockRequests, HaveQueueAndDeviceTimeAndTheInsertingThread)
{
    StorageRecording recording;
    recording.block("insert", 100, 10, "WS", 64, 8);
    recording.request(150, 400, 20, "WS", 64, 8);
    recording.request(200, 300, 30, "RA", 64, 16);
    recording.block("issue", 500, 30, "D", 8, 8, StorageRecording::disk + 16);
    recording.block("complete", 600, 0, "D", 8, 8, StorageRecording::disk + 16, -5);
    EXPECT_THAT(cells(recording.open(), "block-requests",
                      "dev,rwbs,offset_bytes,size_bytes,insert_ns,queue_ns,latency_ns,tid,depth,error"),
                ElementsAre("2048,WS,32768,4096,100,50,250,10,1,0", "2048,RA,32768,8192,,,100,30,2,0",
                            "2064,D,4096,4096,,,100,30,1,-5"));
}

TEST(BlockRequests, AFlushSequenceIsNoExtraRequest)
{
    StorageRecording recording;
    recording.request(100, 200, 10, "FF", 0, 0);
    recording.block("complete", 210, 0, "WS", 0, 0);
    recording.request(300, 400, 10, "FWFSM", 80, 8);
    recording.request(500, 600, 10, "FF", 0, 0);
    recording.block("complete", 610, 0, "WSM", 80, 0);
    recording.request(700, 800, 10, "N", 0, 0);
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "block-requests", "name,offset_bytes,size_bytes,latency_ns"),
                ElementsAre("flush,,,100", "write,40960,4096,100", "flush,,,100", "other,,,100"));
    EXPECT_THAT(problemText(document, "block_unpaired"), IsEmpty());
}

TEST(BlockRequests, AnOldKernelsFlushEndsWithAnEmptyWrite)
{
    StorageRecording recording;
    recording.block("issue", 100, 10, "FWS", 0, 0);
    recording.block("complete", 200, 0, "WS", 0, 0);
    recording.block("issue", 300, 10, "FF", 0, 0);
    recording.block("complete", 310, 0, "WS", 0, 0);  // A newer kernel's, of the flush before.
    recording.block("complete", 400, 0, "FF", -1, 0);
    EXPECT_THAT(requestTimes(recording), ElementsAre("100,200", "300,400"));
}

TEST(BlockRequests, ARequeuedOrPartlyDoneRequestIsOneRow)
{
    StorageRecording recording;
    recording.block("insert", 50, 10, "W", 0, 24);
    recording.block("issue", 100, 10, "W", 0, 24);
    recording.block("requeue", 110, 10, "W", 0, 24);
    recording.block("insert", 120, 20, "W", 0, 24);
    recording.request(130, 140, 30, "R", 800, 8);
    recording.block("issue", 200, 20, "W", 0, 24);
    recording.block("complete", 300, 0, "W", 0, 8);
    recording.block("complete", 450, 0, "W", 8, 16);
    EXPECT_THAT(cells(recording.open(), "block-requests", "size_bytes,insert_ns,issue_ns,latency_ns,requeues,tid"),
                ElementsAre("4096,,130,10,0,30", "12288,50,200,250,1,10"));
}

TEST(BlockRequests, MergedInsertsAreUsedUp)
{
    StorageRecording recording;
    recording.block("insert", 100, 10, "W", 16, 8);
    recording.block("insert", 110, 11, "W", 32, 8);
    recording.request(200, 300, 20, "W", 8, 32);
    recording.request(400, 500, 21, "W", 32, 8);
    EXPECT_THAT(cells(recording.open(), "block-requests", "insert_ns,tid"), ElementsAre("100,10", ",21"));
}

TEST(BlockRequests, TwinsPairOldestFirst)
{
    StorageRecording recording;
    recording.request(100, 300, 10, "R", 8, 8);
    recording.request(200, 400, 10, "R", 8, 8);
    recording.request(500, 700, 10, "R", 8, 8);
    recording.block("issue", 600, 10, "R", 8, 8);
    EXPECT_THAT(requestTimes(recording), ElementsAre("100,300", "200,400", "500,700", "600,"));
}

TEST(BlockRequests, AMissingCompletionDoesNotShiftLaterOnes)
{
    for (const bool isReported : {true, false}) {
        StorageRecording recording;
        recording.block("issue", 100, 10, "FF", 0, 0);
        if (isReported)
            recording.file.lost(150, 0, 1);
        else  // With requeues in the recording, the next issue is no reissue.
            recording.block("requeue", 50, 10, "R", 8, 8);
        for (const TimeNs start : {200, 400, 600})
            recording.request(start, start + 50, 10, "FF", 0, 0);
        EXPECT_THAT(requestTimes(recording), ElementsAre("100,", "200,250", "400,450", "600,650"));
    }
}

TEST(BlockRequests, GiveLanesBurstsAndFindingsWithoutUfs)
{
    StorageRecording recording;
    for (int at = 0; at < 9; ++at)
        recording.request((at + 1) * oneMs, (at + 1) * oneMs + (at == 8 ? 7 * oneMs : 1000), 10, "R", at * 256, 256);
    const DocumentPtr document = recording.open();
    EXPECT_EQ(laneItems(document, "block/8:0/requests").front(), "1000000-1001000 128 KiB read");
    EXPECT_EQ(laneItems(document, "block/8:0/depth").size(), 18U);
    EXPECT_THAT(cells(document, "block-bursts", "label,read_bytes"), ElementsAre("128 KiB sequential read,1179648"));
    EXPECT_THAT(cells(document, "findings", "kind,latency_ns"), ElementsAre("latency_outlier,7000000"));
}

TEST(Scheduler, ShowsWhoRunsAndNothingThatItCannotKnow)
{
    StorageRecording recording;
    recording.file.define("sched:sched_switch", {"pid_t prev_pid", "char next_comm[16]", "pid_t next_pid"});
    const auto change = [&](TimeNs time, int from, int to) {
        recording.add("sched:sched_switch", time, from, {{"prev_pid", from}, {"next_pid", to}, {"next_comm", "app"}});
    };
    change(100, 0, 5);
    change(200, 5, 0);
    change(300, 0, 6);
    change(400, 9, 7);  // A switch is missing.
    recording.send(450, {});
    recording.file.lost(500, 0, 2);
    change(600, 7, 8);
    recording.send(700, {});
    EXPECT_THAT(laneItems(recording.open(), "sched/0"),
                ElementsAre("100-200 app 5", "300 app 6", "400-450 app 7", "600-700 app 8"));
}

TEST(Interconnect, BothEventsShareALaneAndATable)
{
    StorageRecording recording;
    for (const char* name : {"google_icc_trace:google_icc_event", "google_irm_trace:google_irm_event"})
        recording.file.define(name, {"__data_loc char[] event", "u64 timestamp"});
    recording.add("google_irm_trace:google_irm_event", 100, 1, {{"event", "vote"}, {"timestamp", 9}});
    recording.add("google_icc_trace:google_icc_event", 200, 1, {{"event", "set"}, {"timestamp", 3}});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(laneItems(document, "interconnect"), ElementsAre("100 vote", "200 set"));
    EXPECT_THAT(
        cells(document, "interconnect", "ts_ns,name,source,timestamp"),
        ElementsAre("100,vote,google_irm_trace:google_irm_event,9", "200,set,google_icc_trace:google_icc_event,3"));
}

}  // namespace
}  // namespace tracelane::test
