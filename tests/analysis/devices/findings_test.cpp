#include "tests/analysis/devices/text_recording.h"

namespace tracelane::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Failures, ATimeoutComesFirstAndNamesTheReset)
{
    for (const Lines& without : {Lines{}, Lines{"scsi_"}, Lines{"ufshcd_upiu"}, Lines{"ufshcd_command"},
                                 Lines{"ufshcd_init"}, Lines{"block_"}}) {
        SCOPED_TRACE(testing::PrintToString(without));
        const DocumentPtr document = openDataWithout("timeout.trace.txt.gz", without);
        EXPECT_THAT(cells(document, "findings", "kind,severity,message").at(0),
                    AllOf(StartsWith("failed_command,error,1 MiB READ_10 timed out"), HasSubstr("the host was reset"),
                          HasSubstr("sent again")));
        EXPECT_THAT(cells(document, "ufs-commands", "offset_bytes,outcome", "outcome != ok"),
                    ElementsAre("19562496,timed_out"));
        EXPECT_EQ(columnSum(document, "ufs-summary", "failed"), 1);
        EXPECT_EQ(cells(document, "findings", "kind", "kind != latency_outlier").size(), 1U);
    }
}

TEST(Failures, ScsiEventsAloneShowATimeout)
{
    const DocumentPtr document = openDataWithout("timeout.trace.txt.gz", {"ufshcd_"});
    EXPECT_THAT(cells(document, "findings", "message").at(0), StartsWith("1 MiB READ_10 timed out after 1.03 s."));
}

TEST(Failures, AnAbortedCommandIsOne)
{
    const DocumentPtr document = openData("cases/aborted-command.txt");
    EXPECT_THAT(cells(document, "ufs-commands", "outcome,latency_ns", "name == WRITE_10"),
                ElementsAre("aborted,", ",400000"));
    EXPECT_THAT(cells(document, "ufs-summary", "name,failed"), ElementsAre("READ_10,", "WRITE_10,1"));
    EXPECT_THAT(cells(document, "findings", "message"),
                ElementsAre(StartsWith("4 KiB WRITE_10 was aborted after 30.5 s.")));
}

TEST(Failures, ScsiResultsStandInForUpius)
{
    StorageRecording recording;
    recording.file.define("scsi:scsi_dispatch_cmd_done",
                          {"unsigned int host_no", "int result", "__data_loc unsigned char[] cmnd"});
    TimeNs time = 0;
    for (const int result : {0, 0x02, 0x03 << 16, 0x07 << 16}) {
        time += 100;
        recording.command(time, time + 50, {});
        recording.add("scsi:scsi_dispatch_cmd_done", time + 51, 0, {{"result", result}, {"cmnd", cdb10(0x28, 8, 1)}});
    }
    EXPECT_THAT(cells(recording.open(), "ufs-commands", "status,outcome"),
                ElementsAre("0,ok", "2,error", "0,timed_out", "0,error"));
}

TEST(Failures, AResetCutsShortWhatIsInFlightButAResumeIsNone)
{
    StorageRecording recording;
    for (const char* name : {"ufs:ufshcd_init", "ufs:ufshcd_system_resume"})
        recording.file.define(name, {"s64 usecs", "int err"});
    recording.command(oneMs, 2 * oneMs, {});
    recording.add("ufs:ufshcd_init", 50 * oneMs, 5, {{"usecs", 20'000}});
    recording.add("ufs:ufshcd_system_resume", 51 * oneMs, 5, {{"usecs", 30'000}});
    recording.send(9000 * oneMs, {.tag = 1, .lba = 70});
    recording.add("ufs:ufshcd_init", 9100 * oneMs, 5, {{"usecs", 20'000}});
    recording.command(9101 * oneMs, 9102 * oneMs, {.tag = 1, .lba = 70});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "ufs-commands", "outcome"), ElementsAre("", "reset", ""));
    EXPECT_THAT(cells(document, "findings", "title,count"), ElementsAre("READ_10 was cut short by a reset,1"));
}

TEST(Failures, ThoseAlikeAreOneFinding)
{
    StorageRecording recording;
    for (const TimeNs start : {100, 300}) {
        recording.block("issue", start - 10, 10, "R", 64, 8);
        recording.command(start, start + 50, {.cdb = cdb10(0x28, 8, 1), .status = 2});
        recording.block("complete", start + 60, 0, "R", 64, 8, StorageRecording::disk, -5);
    }
    recording.block("issue", 500, 10, "W", 64, 8);
    recording.block("complete", 600, 0, "W", 64, 8, StorageRecording::disk, -5);
    EXPECT_THAT(cells(recording.open(), "findings", "start_ns,count,message"),
                ElementsAre("100,2,READ_10 failed 2 times with status CHECK_CONDITION. This is the first.",
                            "500,1,A write request on 8:0 failed with error -5."));
}

// Reads a millisecond apart, for a median of 100 µs.
StorageRecording withQuickReads(int count = 20)
{
    StorageRecording recording;
    for (int at = 1; at <= count; ++at)
        recording.command(at * oneMs, at * oneMs + 100'000, {});
    return recording;
}

TEST(Outliers, AreSlowBothOutrightAndForTheirKind)
{
    StorageRecording recording = withQuickReads();
    recording.command(100 * oneMs, 105 * oneMs - 1, {});
    recording.command(200 * oneMs, 205 * oneMs, {});
    for (const TimeNs start : {300, 310, 320})
        recording.command(start * oneMs, (start + 6) * oneMs, {.length = 128 << 10});
    recording.send(500 * oneMs, {});
    recording.file.lost(510 * oneMs, 0, 3);
    recording.complete(590 * oneMs, {});
    EXPECT_THAT(cells(recording.open(), "findings", "kind,latency_ns,count"),
                ElementsAre("lost_data,,1", "latency_outlier,5000000,1"));
}

TEST(Outliers, ThatRecurAreOneFinding)
{
    StorageRecording recording = withQuickReads(40);
    for (int at = 1; at <= 30; ++at)
        recording.command(at * 100 * oneMs, (at * 100 + (at == 7 ? 9 : 6)) * oneMs, {});
    EXPECT_THAT(
        cells(recording.open(), "findings", "start_ns,figure,count,message"),
        ElementsAre("700000000,9 ms,30,4 KiB READ_10 took 9 ms, 90× the median of 100 µs for reads up to 64 KiB. It "
                    "was alone at the device. It is the worst of 30 such outliers, at 30 different times."));
}

TEST(Outliers, NameOnlyWhatWasInTheirWay)
{
    const auto causeWith = [](auto addMore) {
        StorageRecording recording = withQuickReads();
        recording.command(100 * oneMs, 110 * oneMs, {.tag = 9});
        addMore(recording);
        return cells(recording.open(), "findings", "message", "start_ns == 100ms").at(0);
    };
    const auto addWrites = [](StorageRecording& recording, TimeNs sent, std::int32_t tid) {
        for (const int tag : {1, 2, 3})
            recording.command(sent * oneMs, (99 + tag * 3) * oneMs, {.tag = tag, .opcode = 0x2a, .tid = tid});
    };
    const auto addCheckpoint = [](StorageRecording& recording) {
        recording.checkpoint(98 * oneMs, 5, "start block_ops");
        recording.checkpoint(109 * oneMs, 5, "finish checkpoint");
    };
    EXPECT_THAT(causeWith([&](StorageRecording& recording) { addWrites(recording, 101, 11); }),
                EndsWith("It was passed over by 3 later commands."));
    EXPECT_THAT(causeWith([&](StorageRecording& recording) { addWrites(recording, 99, 11); }),
                EndsWith("It was behind 3 earlier commands."));
    EXPECT_THAT(
        causeWith([](StorageRecording& recording) { recording.command(99 * oneMs, 102 * oneMs, {.opcode = 0x35}); }),
        EndsWith("The device completed nothing for 8 ms."));
    EXPECT_THAT(
        causeWith([](StorageRecording& recording) { recording.command(99 * oneMs, 109 * oneMs, {.opcode = 0x35}); }),
        EndsWith("A flush was at the device for 9 ms of that time."));
    EXPECT_THAT(causeWith([](StorageRecording& recording) {
                    recording.add("ufs:ufshcd_profile_hibern8", 108 * oneMs, 5,
                                  {{"profile_info", "exit"}, {"time_us", 7000}});
                }),
                EndsWith("For 7 ms the link or the device was waking up."));

    // A checkpoint at the same time is a cause only if its commands were at the device.
    EXPECT_THAT(causeWith(addCheckpoint), EndsWith("It was alone at the device."));
    EXPECT_THAT(causeWith([&](StorageRecording& recording) {
                    addCheckpoint(recording);
                    addWrites(recording, 99, 5);
                }),
                AllOf(HasSubstr("the device served 3 commands for"), HasSubstr("checkpoint")));
}

}  // namespace
}  // namespace tracelane::test
