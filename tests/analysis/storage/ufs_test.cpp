#include "core/query/statistics.h"
#include "tests/analysis/storage/recording.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(UfsCommands, PairOnEveryLayout)
{
    for (int index = 0; index <= static_cast<int>(UfsLayout::H); ++index) {
        SCOPED_TRACE(index);
        const auto layout = static_cast<UfsLayout>(index);
        const std::int64_t perBlock = layout <= UfsLayout::C ? 8 : 1;
        StorageRecording recording(layout);
        recording.command(100, 400, {.tag = 1, .lba = 16 * perBlock});
        recording.command(200, 300, {.tag = 2, .opcode = 0x2a, .lba = 3 * perBlock, .length = 8192, .lun = 1});
        recording.command(500, 600, {.tag = 1, .opcode = 0x35, .lba = -1, .length = layout == UfsLayout::B ? 0 : -1});
        EXPECT_THAT(
            cells(recording.open(), "ufs-commands", "tag,name,offset_bytes,size_bytes,latency_ns,depth"),
            ElementsAre("1,READ_10,65536,4096,300,1", "2,WRITE_10,12288,8192,100,2", "1,SYNCHRONIZE_CACHE,,,100,1"));
    }
}

TEST(UfsCommands, HostsHaveTheirOwnTagsAndDepth)
{
    for (const UfsLayout layout : {UfsLayout::A, UfsLayout::E, UfsLayout::F, UfsLayout::G, UfsLayout::H}) {
        StorageRecording recording(layout);
        recording.command(100, 400, {.lba = 0, .lun = 2, .cdb = cdb10(0x28, 0, 1)});
        recording.command(200, 300, {.lba = 0, .lun = 1, .host = 1, .cdb = cdb10(0x28, 0, 1)});
        EXPECT_THAT(cells(recording.open(), "ufs-commands", "device,lun,latency_ns,depth,status"),
                    ElementsAre("0.ufs,2,300,1,0", "1.ufs,1,100,1,0"));
    }
}

TEST(UfsCommands, CutOffCommandsHaveNoLatencyAndNoDepth)
{
    StorageRecording recording;
    recording.complete(50, {.tag = 5});
    recording.send(100, {.tag = 1});  // Its completion is lost, and the tag is used again.
    recording.command(200, 300, {.tag = 1, .lba = 9});
    recording.send(400, {.tag = 2});  // Its completion and the next send are both lost.
    recording.complete(500, {.tag = 2, .lba = 77});
    recording.send(600, {.tag = 3});
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "ufs-commands", "tag,send_ns,complete_ns,latency_ns,depth"),
                ElementsAre("5,,50,,", "1,100,,,", "1,200,300,100,1", "2,400,,,", "2,,500,,", "3,600,,,"));
    EXPECT_THAT(laneItems(document, "ufs/0/depth"), ElementsAre("200 1", "300 0"));
    EXPECT_THAT(cells(document, "ufs-summary", "count,bytes,paired,latency_max_ns"), ElementsAre("4,16384,1,100"));
    EXPECT_THAT(problemText(document, "ufs_unpaired"), HasSubstr("5 UFS commands"));
}

TEST(UfsCommands, APairAcrossALossIsSuspect)
{
    StorageRecording recording;
    recording.command(100, 200, {});
    recording.send(300, {});
    recording.file.lost(400, 0, 2);
    recording.complete(500, {});
    recording.command(600, 700, {});
    EXPECT_THAT(cells(recording.open(), "ufs-commands", "suspect"), ElementsAre("0", "1", "0"));
}

TEST(UfsCommands, WhatIsNotScsiStaysOutOfPairing)
{
    StorageRecording qualcomm(UfsLayout::B);
    qualcomm.send(100, {});
    TimeNs time = 100;
    for (const char* phase : {"dme_send", "dme_cmpl_1", "dev_cmd_send", "dev_cmd_cmpl", "query_send", "query_cmpl"})
        qualcomm.ufs(time += 10, {.opcode = 1, .lba = 0, .length = 0}, 0, phase);
    qualcomm.complete(300, {});
    EXPECT_THAT(cells(qualcomm.open(), "ufs-commands", "name,latency_ns"), ElementsAre("READ_10,200"));

    StorageRecording pixel(UfsLayout::C);
    const Cmd empty{.opcode = 0, .lba = -1, .length = -1};
    pixel.send(100, empty);
    pixel.ufs(200, empty, 2, "dev_complete");
    pixel.command(300, 450, empty);
    EXPECT_THAT(cells(pixel.open(), "ufs-commands", "name,latency_ns"), ElementsAre("TEST_UNIT_READY,150"));
}

TEST(UfsCommands, TheUnitOfLbaComesFromTheBestEvidence)
{
    const auto offsetOf = [](const StorageRecording& recording) {
        const DocumentPtr document = recording.open();
        const std::string offset = cells(document, "ufs-commands", "offset_bytes").front();
        return offset + " " + problemText(document, "ufs_lba_unit");
    };
    StorageRecording byCdb(UfsLayout::E);  // The layout says blocks, the CDB sectors.
    byCdb.command(100, 200, {.lba = 80, .cdb = cdb10(0x28, 10, 1)});
    EXPECT_THAT(offsetOf(byCdb), testing::MatchesRegex("40960 .*sectors.*CDB.*"));

    StorageRecording smallBlocks(UfsLayout::E);
    smallBlocks.command(100, 200, {.lba = 80, .cdb = cdb10(0x28, 80, 8)});
    EXPECT_THAT(offsetOf(smallBlocks), testing::MatchesRegex("40960 .*Blocks are 512 bytes.*"));

    StorageRecording byRequest(UfsLayout::C, "5.10.0");
    byRequest.block("issue", 90, 10, "R", 640, 8);
    byRequest.command(100, 200, {.lba = 80});
    EXPECT_THAT(offsetOf(byRequest), testing::MatchesRegex("327680 .*block requests.*"));

    for (const auto& [step, expected] : {std::pair(1, "327680 .*values.*"), std::pair(8, "40960 .*values.*")}) {
        StorageRecording backport(UfsLayout::D, "5.10.0");
        for (int at = 0; at < 4; ++at)
            backport.command(100 + at * 100, 150 + at * 100, {.lba = 80 + at * step});
        EXPECT_THAT(offsetOf(backport), testing::MatchesRegex(expected));
    }
}

TEST(UfsCommands, RangesThatTheEventLacks)
{
    StorageRecording recording(UfsLayout::A, "5.4.0");
    const std::string read16 = bytesOf({0x88, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3});
    recording.command(100, 150, {.opcode = 0x88, .lba = -1, .length = -1, .cdb = read16});
    recording.command(200, 250, {.opcode = 0x88, .lba = -1, .length = -1});
    recording.command(300, 350, {.opcode = 0x42, .lba = -1, .length = -1, .cdb = cdb10(0x42, 0, 24)});
    recording.block("issue", 390, 10, "D", 64, 16);
    recording.command(400, 450, {.opcode = 0x42, .lba = -1, .length = -1});
    recording.command(500, 550, {.opcode = 0x35, .lba = (1LL << 61) - 1, .length = -1, .cdb = cdb10(0x35, 0, 0)});
    EXPECT_THAT(cells(recording.open(), "ufs-commands", "offset_bytes,size_bytes"),
                ElementsAre("17592186052608,12288", ",", ",", "32768,8192", ","));
}

TEST(UfsCommands, ComeFromUpiusWhereOnlyThoseWereRecorded)
{
    StorageRecording recording;
    for (const int phase : {0, 1}) {
        recording.add("ufs:ufshcd_upiu", 100 + phase * 50, 1,
                      {{"str_t", phase},
                       {"dev_name", "host"},
                       {"hdr", bytesOf({phase * 0x20 + 1, 0, 2, 7})},
                       {"tsf", cdb10(0x2a, 3, 2)}});
    }
    EXPECT_THAT(
        cells(recording.open(), "ufs-commands", "device,tag,name,lun,offset_bytes,size_bytes,latency_ns,status"),
        ElementsAre("host,7,WRITE_10,2,12288,8192,50,0"));
}

TEST(UfsCommands, IntervalsContinuityAndOvertaking)
{
    StorageRecording recording(UfsLayout::H);
    recording.command(100, 900, {.tag = 0, .lba = 10});
    recording.command(200, 300, {.tag = 1, .lba = 50, .lun = 1});
    recording.command(400, 600, {.tag = 2, .lba = 11});
    recording.command(1000, 1100, {.opcode = 0x35, .lba = 0, .length = -1});
    recording.command(1500, 1700, {.lba = 12});
    EXPECT_THAT(cells(recording.open(), "ufs-commands", "ctoc_ns,ctod_ns,depth,continuous,overtaken_by"),
                ElementsAre("300,,1,0,2", "200,,2,0,0", "300,,2,1,0", "100,100,1,0,0", "200,400,1,0,0"));
}

TEST(UfsBursts, AreLabelledAndRatesLeaveOutIdleTime)
{
    StorageRecording recording;
    recording.file.comm(0, 10, 10, "bench");
    const auto run = [&](TimeNs start, int count, auto make) {
        for (int at = 0; at < count; ++at)
            recording.command(start + at * oneMs, start + (at + 1) * oneMs - (at + 1 < count), make(at));
    };
    run(oneMs, 10, [](int at) { return Cmd{.opcode = 0x2a, .lba = at * 128, .length = 512 << 10}; });
    run(61 * oneMs, 8, [](int at) { return Cmd{.lba = 1 + at * 37}; });
    run(500 * oneMs, 7, [](int at) { return Cmd{.lba = 1 + at * 37}; });
    run(900 * oneMs, 8, [](int at) { return Cmd{.opcode = 0x42, .lba = at * 512, .length = 1 << 20}; });
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "ufs-bursts", "label,commands,iops,bytes_per_s,top_process"),
                ElementsAre("512 KiB sequential write,10,1000,524288000,bench",
                            "4 KiB random read,8,1000,4096000,bench", "discard,8,1000,0,bench"));
    EXPECT_THAT(cells(document, "ufs-summary", "name,count,active_ns,bytes_per_s"),
                ElementsAre("READ_10,15,15000000,4096000", "WRITE_10,10,10000000,524288000", "UNMAP,8,8000000,"));
    EXPECT_THAT(cells(document, "ufs-summary", "name,count", "size_bytes == 512K"), ElementsAre("WRITE_10,10"));

    // A filter leaves the runs whole, whichever rows it keeps. A stretch of time cuts them.
    EXPECT_THAT(cells(document, "ufs-summary", "count,active_ns,iops", "send_ns < 5ms"), ElementsAre("4,10000000,400"));
    EXPECT_THAT(cells(document, "ufs-summary", "count,active_ns", "", {0, 4'500'000}), ElementsAre("4,3500000"));
    const Rows reads = document->query("ufs-commands", {Filter::parse("name == READ_10")});
    EXPECT_EQ(operationStatistics(*reads.table, reads.rows)[0].activeNs, 15 * oneMs);
    const PickedTime overlapping{{0, 63 * oneMs}, {62 * oneMs, 64 * oneMs}, {505 * oneMs, 600 * oneMs}};
    EXPECT_EQ(operationStatistics(*reads.table, reads.rows, overlapping)[0].activeNs, 5 * oneMs);
    const std::vector<MarkSet> marks = document->marks();
    EXPECT_EQ(std::ranges::find(marks, "burst", &MarkSet::noun)->marks.size(), 3U);
    EXPECT_EQ(recording.open({.burstGap = 51 * oneMs})->table("ufs-bursts")->rowCount, 2U);
}

TEST(UfsSummary, PercentilesAreByNearestRank)
{
    StorageRecording recording;
    for (int at = 1; at <= 200; ++at)
        recording.command(at * 1000, at * 1000 + at, {});
    EXPECT_THAT(cells(recording.open(), "ufs-summary", "latency_p50_ns,latency_p90_ns,latency_p99_ns,latency_p999_ns"),
                ElementsAre("100,180,198,200"));
}

}  // namespace
}  // namespace tracelane::test
