#include "core/readers/reader.h"
#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>

namespace tracelane::test {
namespace {

using testing::Each;
using testing::ElementsAre;

DocumentPtr openNumbersCase(const std::string& name)
{
    return openRecording(sourcePath("tests/data/cases/" + name + ".txt"));
}

// A text trace from lines of "thread-tid microseconds event: fields".
DocumentPtr openLines(const Lines& lines)
{
    std::string text;
    for (const std::string& line : lines) {
        const std::size_t time = line.find(' ');
        const std::size_t event = line.find(' ', time + 1);
        const std::int64_t us = std::stoll(line.substr(time));
        text += fmt::format("{:>24} [000] .... {}.{:06}:{}\n", line.substr(0, time), 100 + us / 1'000'000,
                            us % 1'000'000, line.substr(event));
    }
    return std::make_shared<Document>(readTrace("lines.txt", storageOf(text)));
}

TEST(FsyncCases, AnotherProcesssFlushIsNotCharged)
{
    const Lines rows = cells(openNumbersCase("flush-of-another-process"), "fsyncs", "device_ns,flush_ns");
    EXPECT_EQ(rows.size(), 20U);
    EXPECT_THAT(rows, Each("500000,0"));
}

TEST(FsyncCases, BiosStandInForRequests)
{
    const Lines rows = cells(openNumbersCase("fsync-with-bios-only"), "fsyncs", "commands,bytes,other_ns");
    EXPECT_EQ(rows.size(), 20U);
    EXPECT_THAT(rows, Each("1,4096,1000000"));
}

TEST(FsyncCases, QueueTimeNeedsInserts)
{
    const DocumentPtr document = openNumbersCase("queue-time-not-traced");
    EXPECT_THAT(cells(document, "fsyncs", "device_ns,queue_ns"), Each("500000,"));
    EXPECT_THAT(document->table("fsyncs")->findColumn("queue_ns")->hint, testing::HasSubstr("block_rq_insert"));
}

TEST(FsyncCases, AVolumeFlushesEachOfItsDisks)
{
    StorageRecording recording;
    const std::int64_t second = StorageRecording::disk + 16;
    recording.fsync(100, 900, 10);
    recording.request(150, 200, 10, "WS", 8, 8);
    recording.block("issue", 210, 10, "WS", 8, 8, second);
    recording.block("complete", 250, 0, "WS", 8, 8, second);
    recording.request(300, 400, 21, "FF", 0, 0);
    recording.block("issue", 500, 21, "FF", 0, 0, second);
    recording.block("complete", 700, 0, "FF", -1, 0, second);
    EXPECT_THAT(cells(recording.open(), "fsyncs", "commands,device_ns,flush_ns"), ElementsAre("4,90,300"));
}

TEST(FsyncCases, AFlushServesJustThoseWhoInsertedOne)
{
    StorageRecording recording;
    for (const int tid : {10, 11}) {
        recording.fsync(100 + tid, 900 + tid, tid);
        recording.block("insert", 200 + tid, tid, "FF", 0, 0);
    }
    recording.fsync(120, 920, 12);
    recording.request(300, 400, 21, "FF", 0, 0);
    EXPECT_THAT(cells(recording.open(), "fsyncs", "tid,flush_ns"), ElementsAre("10,100", "11,100", "12,0"));
}

TEST(FsyncCases, ThousandsShareOneCheckpoint)
{
    constexpr int count = 3000;
    StorageRecording recording;
    recording.checkpoint(10'000, 5, "start block_ops");
    for (int at = 0; at < count; ++at) {
        recording.fsync(1 + at, 100'000 + at, 100 + at, 1);
        recording.request(20'000 + at * 10, 20'005 + at * 10, 5, "WSM", at * 8, 8);
    }
    recording.checkpoint(90'000, 5, "finish checkpoint");
    const Lines rows = cells(recording.open(), "fsyncs", "commands,bytes,device_ns,commit_ns");
    EXPECT_EQ(rows.size(), count);
    EXPECT_THAT(rows, Each(fmt::format("{},{},{},80000", count, count * 4096, count * 5)));
}

TEST(F2fsCases, AWriterThatIsOutOfSpaceCollectsInTheForeground)
{
    EXPECT_THAT(cells(openNumbersCase("foreground-gc"), "f2fs-gc", "type"), ElementsAre("foreground"));
}

TEST(F2fsCases, DiscardsAreInBytes)
{
    const DocumentPtr document =
        openLines({"f2fs_discard-9 0 f2fs_issue_discard: dev = (254,2), blkstart = 0x200, blklen = 0x10"});
    EXPECT_THAT(cells(document, "f2fs-discards", "offset_bytes,size_bytes"), ElementsAre("2097152,65536"));
}

TEST(IoByProcess, ALoopDeviceCountsOnceAndForItsUser)
{
    EXPECT_THAT(cells(openNumbersCase("loop-device"), "io-by-process", "process_name,block_read_bytes"),
                ElementsAre("app,81920"));
}

TEST(IoByProcess, AReusedPidIsAnotherProcess)
{
    EXPECT_THAT(cells(openNumbersCase("reused-pid"), "io-by-process", "pid,process_name,buffered_bytes"),
                ElementsAre("700,backup,81920", "700,camera,81920"));
}

TEST(IoByProcess, InsertsAreEnoughToCreditRequests)
{
    EXPECT_THAT(cells(openNumbersCase("insert-and-complete-only"), "io-by-process", "process_name,block_write_bytes"),
                ElementsAre("app,81920"));
}

std::string pageWrite(const std::string& start, int ino, int page, int block)
{
    return fmt::format("{} f2fs_submit_page_write: dev = (8,0), ino = {}, page_index = {:#x}, oldaddr = 0x0, newaddr = "
                       "{:#x}, rw = WRITE(S), type = WARM_DATA",
                       start, ino, page, block);
}

TEST(Origins, WritebackIsSharedAmongThoseWhoDirtiedThePages)
{
    const DocumentPtr document = openLines({
        "one-11 0 f2fs_write_end: dev = (8,0), ino = 7, pos = 0, len = 4096, copied = 4096",
        "two-12 10 f2fs_write_end: dev = (8,0), ino = 7, pos = 4096, len = 4096, copied = 100",
        "two-12 20 f2fs_write_end: dev = (8,0), ino = 8, pos = 0, len = 4096, copied = 4096",
        pageWrite("kworker/u8:1-30 100", 7, 0, 0x100),
        pageWrite("kworker/u8:1-30 101", 7, 1, 0x101),
        pageWrite("kworker/u8:1-30 102", 8, 0, 0x102),
        pageWrite("kworker/u8:1-30 103", 9, 0, 0x103),
        "kworker/u8:1-30 110 block_rq_issue: 8,0 W 16384 () 2048 + 32 [kworker/u8:1]",
        "<idle>-0 200 block_rq_complete: 8,0 W () 2048 + 32 [0]",
        // The block is used again, by a write that no event explains.
        "three-13 300 block_rq_issue: 8,0 WS 4096 () 2048 + 8 [three]",
        "<idle>-0 400 block_rq_complete: 8,0 WS () 2048 + 8 [0]",
    });
    EXPECT_THAT(cells(document, "io-by-process", "process_name,block_write_bytes"),
                testing::UnorderedElementsAre("one,4096", "two,8192", "[writeback],4096", "three,4096"));
    EXPECT_THAT(cells(document, "io-by-file", "ino,block_write_bytes"), ElementsAre("7,8192", "8,4096", "9,4096"));
    EXPECT_THAT(cells(document, "block-requests", "ino,purpose"), ElementsAre("7,data", ","));
    EXPECT_THAT(problemText(document, "io_without_file"), testing::StartsWith("4 KiB"));
}

TEST(Origins, Ext4BlocksMayBeSmall)
{
    const DocumentPtr document = openLines({
        "app-11 0 ext4_ext_map_blocks_exit: dev 8,0 ino 20 flags  lblk 0 pblk 1000 len 8 mflags M ret 8",
        "app-11 10 block_rq_issue: 8,0 R 8192 () 2000 + 16 [app]",
        "other-12 20 block_rq_issue: 8,0 R 8192 () 8000 + 16 [other]",
    });
    EXPECT_THAT(cells(document, "block-requests", "ino"), ElementsAre("20", ""));
}

TEST(Origins, HashReadsAreToldFromData)
{
    const DocumentPtr document = openLines({
        ("app-11 0 erofs_map_blocks_exit: dev = (254,1), nid = 50, flags NULL la 0 pa 8192 llen 4096 plen 4096 mflags "
         "M "
         "ret 0"),
        "app-11 10 block_bio_queue: 254,1 RA 16 + 8 [app]",
        "app-11 11 block_bio_queue: 254,0 RA 16 + 8 [app]",
        "app-11 12 block_bio_remap: 8,0 RA 1016 + 8 <- (254,0) 16",
        "app-11 13 block_bio_queue: 8,0 RA 1016 + 8 [app]",
        "app-11 14 block_rq_issue: 8,0 RA 4096 () 1016 + 8 [app]",
        "kworker/u8:1-30 20 block_bio_queue: 254,0 R 65536 + 8 [kworker/u8:1]",
        "kworker/u8:1-30 21 block_bio_remap: 8,0 R 66536 + 8 <- (254,0) 65536",
        "kworker/u8:1-30 22 block_bio_queue: 8,0 R 66536 + 8 [kworker/u8:1]",
        "kworker/u8:1-30 23 block_rq_issue: 8,0 R 4096 () 66536 + 8 [kworker/u8:1]",
    });
    EXPECT_THAT(cells(document, "block-requests", "purpose,ino"), ElementsAre("readahead,50", "verity,"));
}

TEST(Origins, ABioThatAWorkerSendsOnKeepsItsOwner)
{
    const DocumentPtr document = openLines({
        "app-11 0 block_bio_queue: 254,3 WS 80 + 8 [app]",
        "other-12 5 block_bio_queue: 8,0 WS 80 + 8 [other]",
        "other-12 6 block_rq_issue: 8,0 WS 4096 () 80 + 8 [other]",
        "dmcrypt_write-40 150000 block_bio_remap: 8,0 WS 5080 + 8 <- (8,5) 80",
        "dmcrypt_write-40 150001 block_bio_queue: 8,0 WS 5080 + 8 [dmcrypt_write]",
        "kworker/0:1H-41 150002 block_rq_issue: 8,0 WS 4096 () 5080 + 8 [kworker/0:1H]",
        "<idle>-0 150101 block_rq_complete: 8,0 WS () 5080 + 8 [0]",
        "<idle>-0 150102 block_bio_complete: 254,3 WS 80 + 8 [0]",
    });
    EXPECT_THAT(cells(document, "block-requests", "origin_comm"), ElementsAre("other", "app"));
    EXPECT_THAT(cells(document, "bios", "latency_ns,held_ns", "dev == \"254:3\""), ElementsAre("150102000,150001000"));
}

// ufs:* and f2fs:* alone: the volume's place on the unit is learnt from the sizes and places of its bios.
TEST(Origins, F2fsBiosLeadToCommandsWithoutBlockEvents)
{
    StorageRecording recording;
    recording.file.define("f2fs:f2fs_submit_write_bio", {"dev_t dev", "dev_t target", "sector_t sector", "u32 size"});
    recording.file.define("f2fs:f2fs_submit_page_write", {"dev_t dev", "ino_t ino", "u64 index", "u32 new_blkaddr"});
    recording.file.comm(0, 10, 10, "app");
    recording.file.comm(0, 20, 20, "kworker/0:1H");
    constexpr std::int64_t volume = 254 << 20 | 7;
    for (const int block : {100, 101, 300, 207}) {
        const TimeNs time = block * 1000;
        recording.add("f2fs:f2fs_submit_page_write", time, 10, {{"dev", volume}, {"ino", 9}, {"new_blkaddr", block}});
        recording.add("f2fs:f2fs_submit_write_bio", time + 1, 10,
                      {{"dev", volume}, {"target", volume}, {"sector", block * 8}, {"size", 4096}});
        recording.command(time + 10, time + 90, {.opcode = 0x2a, .lba = 50'000 + block, .tid = 20});
    }
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "io-by-file", "ino,block_write_bytes,top_process"), ElementsAre("9,16384,app"));
}

TEST(FileNames, HoldForOneDeviceAndUntilTheInodeGetsAnother)
{
    const auto named = [](int time, const char* path) {
        return fmt::format("app-11 {} f2fs_datawrite_start: entry_name {}, offset 0, bytes 1, cmdline app, pid 11, "
                           "i_size 0, ino 7",
                           time, path);
    };
    const DocumentPtr document = openLines({
        named(0, "/a"),
        "app-11 1 f2fs_write_end: dev = (254,2), ino = 7, pos = 0, len = 3, copied = 3",
        named(10, "/b"),
        "app-11 11 f2fs_write_end: dev = (254,2), ino = 7, pos = 0, len = 2, copied = 2",
        "other-12 20 ext4_da_write_end: dev 8,3 ino 7 pos 0 len 1 copied 1",
    });
    EXPECT_THAT(cells(document, "io-by-file", "path,buffered_bytes"), ElementsAre("/a,3", "/b,2", ",1"));
}

}  // namespace
}  // namespace tracelane::test
