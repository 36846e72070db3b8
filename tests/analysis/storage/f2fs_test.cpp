#include "tests/analysis/storage/recording.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;

constexpr std::int64_t volume = 254 << 20 | 53;

StorageRecording iostatRecording()
{
    StorageRecording recording;
    recording.file.define("f2fs:f2fs_iostat",
                          {"dev_t dev", "u64 app_dio", "u64 app_wio", "u64 fs_cdio", "u64 fs_nio", "u64 brand_new"});
    recording.file.define("f2fs:f2fs_iostat_latency",
                          {"dev_t dev", "u32 d_wr_s_peak", "u32 d_wr_s_avg", "u32 d_wr_s_cnt"});
    const auto sample = [&](TimeNs ms, std::int64_t dev, std::int64_t direct, std::int64_t node, std::int64_t peak) {
        recording.add("f2fs:f2fs_iostat", ms * oneMs, 1,
                      {{"dev", dev}, {"app_dio", direct}, {"app_wio", direct}, {"fs_nio", node}});
        recording.add("f2fs:f2fs_iostat_latency", ms * oneMs, 1,
                      {{"dev", dev}, {"d_wr_s_peak", peak}, {"d_wr_s_cnt", peak}});
    };
    sample(1000, volume, 100, 0, 0);
    sample(1100, volume, 300, 200, 4);
    sample(1200, StorageRecording::disk, 1000, 0, 0);
    sample(1600, volume, 100, 50, 0);
    return recording;
}

TEST(F2fsCounters, HaveARowForEachDeviceAndCounter)
{
    const DocumentPtr document = iostatRecording().open();
    const std::string columns = "sum,max,min,dur,count,avg,dev";
    EXPECT_THAT(cells(document, "f2fs-counters", columns, "name == write_app_total"),
                ElementsAre("1000,1000,1000,0,1,1000,2048", "500,300,100,600000000,3,166.666666667,65077"));
    EXPECT_THAT(cells(document, "f2fs-counters", "name,sum", "dev == \"254:53\"", {1100 * oneMs, 1100 * oneMs}),
                ElementsAre("write_app_direct,300", "write_app_total,300", "write_fs_node,200",
                            "write_sync_data_peak,4", "write_sync_data_cnt,4", "write_fs_cdata,0", "brand_new,0",
                            "write_sync_data_avg,0"));
}

TEST(F2fsCharts, ShowRatesOnlyOverTheTimeThatWasCounted)
{
    const DocumentPtr document = iostatRecording().open();
    EXPECT_THAT(laneItems(document, "f2fs/254:53/writes", "app direct"),
                ElementsAre("1000000000-1100000000 3000", "1100000000-1200000000 1000"));
    EXPECT_THAT(laneItems(document, "f2fs/254:53/latency-peak", "sync write data"),
                ElementsAre("1000000000-1100000000 4000000"));
    EXPECT_THAT(laneItems(document, "f2fs/254:53/amplification", "so far"),
                ElementsAre("1000000000-1100000000 1.5", "1100000000-1200000000 1.5"));
    for (const Lane& lane : document->lanes()) {
        for (const Series& series : lane.series)
            EXPECT_EQ(series.hiddenByDefault, series.name == "app total" || series.name == "each interval");
    }
}

TEST(F2fsCharts, HaveNoRateWhereASampleMayBeLost)
{
    StorageRecording recording = iostatRecording();
    recording.file.lost(1400 * oneMs, 0, 1);
    EXPECT_THAT(laneItems(recording.open(), "f2fs/254:53/writes", "app direct"),
                ElementsAre("1000000000-1100000000 3000"));
}

TEST(F2fsWrites, GroupByThreadInodeAndDevice)
{
    StorageRecording recording;
    recording.file.define("android_fs:android_fs_datawrite_start", {"__data_loc char[] pathbuf", "ino_t ino"});
    const auto write = [&](std::uint64_t time, int tid, std::int64_t dev, int copied, const std::string& path) {
        recording.file.sample("android_fs:android_fs_datawrite_start", {.time = time, .tid = tid, .pid = 10},
                              {{"ino", 7}, {"pathbuf", path}});
        recording.file.sample("f2fs:f2fs_write_end", {.time = time + 1, .tid = tid, .pid = 10},
                              {{"dev", dev}, {"ino", 7}, {"len", 4096}, {"copied", copied}});
    };
    recording.file.comm(0, 10, 10, "app");
    recording.file.comm(0, 10, 11, "pool");
    write(100, 11, volume, 4096, "/a.db");
    recording.file.comm(150, 10, 11, "writer");
    write(200, 11, volume, 100, "/a.db");
    write(300, 10, StorageRecording::disk, 5000, "/other");
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "f2fs-writes", "tid,thread_name,pid,process_name,ino,dev,bytes,write_count,file"),
                ElementsAre("10,app,10,app,7,2048,5000,1,/other", "11,writer,10,app,7,65077,4196,2,/a.db"));

    const std::string totals = "total_write_count,distinct_processes,total_bytes_written,distinct_device_count,"
                               "distinct_inode_count,distinct_thread_count";
    EXPECT_THAT(cells(document, "f2fs-write-totals", totals), ElementsAre("3,1,9196,2,1,2"));
    EXPECT_THAT(cells(document, "f2fs-write-totals", totals, "", {0, 1}), ElementsAre(",0,,0,0,0"));
}

TEST(F2fsSpans, CheckpointsEndAtTheirLastEvent)
{
    StorageRecording recording;
    recording.checkpoint(50, 5, "finish checkpoint");
    recording.checkpoint(100, 6, "start block_ops", 0x10);
    recording.checkpoint(150, 6, "finish block_ops", 0x10);
    recording.checkpoint(200, 5, "start block_ops");
    recording.checkpoint(230, 5, "finish block_ops");
    recording.checkpoint(300, 5, "finish checkpoint");
    recording.checkpoint(400, 5, "start block_ops");
    recording.checkpoint(410, 5, "finish block_ops");
    EXPECT_THAT(cells(recording.open(), "f2fs-checkpoints", "start_ns,end_ns,block_ops_ns"),
                ElementsAre(",50,", "100,150,50", "200,300,30", "400,,10"));
}

TEST(F2fsSpans, CheckpointPhasesAreInferredFromPointers)
{
    PerfFile file;
    file.define("f2fs:f2fs_write_checkpoint", {"dev_t dev", "int reason", "char * msg"});
    for (const auto& [time, message] :
         {std::pair(10U, 0x2000), {20, 0x1000}, {500, 0x3000}, {510, 0x2000}, {540, 0x1000}})
        file.sample("f2fs:f2fs_write_checkpoint", {.time = time}, {{"reason", 4}, {"msg", message}});
    StorageRecording recording;
    recording.file = file;
    EXPECT_THAT(cells(recording.open(), "f2fs-checkpoints", "start_ns,end_ns"), ElementsAre(",20", "500,540"));
}

TEST(F2fsSpans, FsyncsPairByThread)
{
    StorageRecording recording;
    recording.file.comm(0, 10, 10, "app");
    recording.file.comm(0, 11, 11, "app");
    recording.add("f2fs:f2fs_sync_file_enter", 50, 10, {{"ino", 3}});
    recording.fsync(100, 400, 10);
    recording.fsync(200, 300, 11, 1, 040755);
    recording.fsync(500, 600, 11);
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "fsyncs", "tid,latency_ns,cp_reason,is_dir,commands,other_ns"),
                ElementsAre("10,,,0,,", "10,300,0,0,,", "11,100,1,1,,", "11,100,0,0,,"));
    EXPECT_THAT(cells(document, "fsync-summary", "process_name,cp_reason,count,total_ns,latency_max_ns"),
                ElementsAre("app,0,2,400,300", "app,1,1,100,100", "app,,1,,"));
}

}  // namespace
}  // namespace tracelane::test
