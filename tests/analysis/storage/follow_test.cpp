#include "tests/analysis/storage/recording.h"

#include <fmt/format.h>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

// Thread 10 syncs a write, and a worker flushes for it. Thread 30 reads meanwhile, and another disk flushes.
StorageRecording syncedWrite()
{
    StorageRecording recording;
    recording.fsync(1000, 2000, 10);
    recording.block("insert", 1100, 10, "WS", 80, 8);
    recording.request(1200, 1500, 20, "WS", 80, 8);
    recording.command(1210, 1480, {.tag = 1, .opcode = 0x2a, .lba = 10, .tid = 20});
    recording.request(1205, 1900, 30, "R", 160, 8);
    recording.command(1220, 1890, {.tag = 2, .lba = 20, .tid = 30});
    recording.request(1510, 1710, 21, "FF", 0, 0);
    recording.command(1520, 1700, {.tag = 3, .opcode = 0x35, .lba = 0, .length = -1, .tid = 21});
    recording.block("issue", 1750, 22, "FF", 0, 0, StorageRecording::disk + 16);
    recording.block("complete", 1800, 0, "FF", -1, 0, StorageRecording::disk + 16);
    return recording;
}

Lines linkLines(const DocumentPtr& document, const std::string& table, Row row)
{
    Lines lines;
    for (const Link& link : document->links({document->table(table).get(), row})) {
        if (link.from.table->name.starts_with("io-by-"))
            continue;
        lines.push_back(fmt::format("{} {} {} {} {}", link.from.table->rowNoun, link.from.row,
                                    link.inferred ? "~>" : "->", link.to.table->rowNoun, link.to.row));
    }
    return lines;
}

TEST(FollowIo, AnFsyncsTimeIsSplitWithoutOverlap)
{
    const DocumentPtr document = syncedWrite().open();
    EXPECT_THAT(cells(document, "fsyncs", "commands,bytes,device_ns,flush_ns,queue_ns,other_ns"),
                ElementsAre("2,4096,300,200,100,400"));
    EXPECT_THAT(detailLines(document, "fsyncs", 0),
                IsSupersetOf({"Where the time went/Device: 300 ns (30%)",
                              "Where the time went/File system and other: 400 ns (40%)"}));
    EXPECT_THAT(detailLines(document, "ufs-commands", 0),
                IsSupersetOf({"Where the time went: 400 ns", "Where the time went/Queue: 100 ns (25%)",
                              "Where the time went/Device: 270 ns (68%)"}));
}

TEST(FollowIo, AnyMemberLeadsToTheFamily)
{
    const DocumentPtr document = syncedWrite().open();
    const auto family = UnorderedElementsAre("fsync 0 ~> request 0", "request 0 -> command 0", "fsync 0 ~> request 2",
                                             "request 2 -> command 2");
    EXPECT_THAT(linkLines(document, "fsyncs", 0), family);
    EXPECT_THAT(linkLines(document, "block-requests", 0), family);
    EXPECT_THAT(linkLines(document, "ufs-commands", 0), family);
    EXPECT_THAT(linkLines(document, "ufs-commands", 1), ElementsAre("request 1 -> command 1"));
    EXPECT_THAT(linkLines(document, "ufs-commands", 2),
                UnorderedElementsAre("fsync 0 ~> request 2", "request 2 -> command 2"));
}

TEST(FollowIo, EveryEventOfARowLeadsBackToIt)
{
    const DocumentPtr document = openRecording(sourcePath("resources/samples/bench-6.1.data"));
    for (const char* name : {"ufs-commands", "block-requests", "fsyncs", "f2fs-checkpoints"}) {
        const TablePtr table = document->table(name);
        ASSERT_GT(table->rowCount, 10U);
        for (Row row = 0; row < table->rowCount; ++row) {
            for (const EventIndex event : table->events(row))
                ASSERT_EQ(document->owner(event), (Item{table.get(), row})) << name << " " << row;
        }
    }
}

TEST(FollowIo, ACheckpointsWritesCountOnlyForAnFsyncThatNeededIt)
{
    StorageRecording recording;
    recording.fsync(100, 900, 10, 1);
    recording.fsync(110, 910, 11);
    recording.checkpoint(200, 50, "start block_ops");
    recording.request(300, 400, 50, "WSM", 8, 16);
    recording.checkpoint(800, 50, "finish checkpoint");
    EXPECT_THAT(cells(recording.open(), "fsyncs", "commands,bytes,device_ns"), ElementsAre("1,8192,100", "0,0,0"));
}

TEST(FollowIo, UfsCommandsStandInForBlockRequests)
{
    StorageRecording recording;
    recording.fsync(100, 900, 10);
    recording.command(200, 300, {.opcode = 0x2a});
    recording.command(400, 450, {.opcode = 0x35, .lba = 0, .length = -1, .tid = 21});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "fsyncs", "commands,device_ns,flush_ns,other_ns"), ElementsAre("2,100,50,650"));
    EXPECT_THAT(linkLines(document, "fsyncs", 0), ElementsAre("fsync 0 ~> command 0", "fsync 0 ~> command 1"));
    EXPECT_THAT(cells(document, "io-by-process", "pid,buffered_bytes,block_write_bytes"), ElementsAre("10,,4096"));
}

TEST(IoByProcess, CreditsTheInserterAndLabelsTheKernelsOwnWork)
{
    StorageRecording recording;
    for (const auto& [tid, name] :
         {std::pair(10, "app"), {20, "kworker/1:1H"}, {30, "kworker/u16:2"}, {40, "f2fs_ckpt-8:0"}})
        recording.file.comm(0, tid, tid, name);
    recording.add("f2fs:f2fs_write_end", 50, 10, {{"copied", 777}});
    recording.block("insert", 100, 10, "WS", 0, 80);
    recording.request(110, 120, 20, "WS", 0, 80);
    recording.request(200, 210, 30, "W", 0, 64);
    recording.request(300, 310, 40, "WSM", 0, 32);
    recording.add("f2fs:f2fs_gc_begin", 400, 10, {{"gc_type", 1}});
    recording.request(410, 420, 10, "R", 0, 8);
    recording.request(430, 440, 10, "W", 0, 16);
    recording.add("f2fs:f2fs_gc_end", 450, 10, {{"seg_freed", 2}});
    recording.request(500, 510, 10, "D", 0, 800);
    const DocumentPtr document = recording.open();
    const std::string columns = "pid,process_name,buffered_bytes,block_write_bytes,block_read_bytes";
    EXPECT_THAT(cells(document, "io-by-process", columns),
                ElementsAre("10,app,777,40960,0", ",[writeback],0,32768,0", ",[f2fs checkpoint],0,16384,0",
                            ",[f2fs GC],0,8192,4096"));
    EXPECT_THAT(cells(document, "io-by-process", columns, "", {0, 60}), ElementsAre("10,app,777,0,0"));
    EXPECT_THAT(cells(document, "f2fs-gc", "type,latency_ns,seg_freed"), ElementsAre("foreground,50,2"));
}

}  // namespace
}  // namespace tracelane::test
