#include "core/analysis/device/request_links.h"
#include "core/readers/reader.h"
#include "tests/analysis/devices/text_recording.h"

#include <fmt/format.h>
#include <set>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// The sectors are the differences in stack.diskstats.
TEST(Buses, BytesEqualDiskstats)
{
    for (const DocumentPtr& document :
         {openData("stack.data"), openData("stack.trace.txt.gz"), openDataWithout("stack.trace.txt.gz", {"block_"})}) {
        EXPECT_EQ(columnSum(document, "nvme-commands", "size_bytes", "name == READ"), (3010 - 1730) * 512);
        EXPECT_EQ(columnSum(document, "nvme-commands", "size_bytes", "name == WRITE"), (18184 - 17288) * 512);
        EXPECT_EQ(columnSum(document, "mmc-commands", "size_bytes", "name ~ \"READ*\""), (2072 - 1536) * 512);
        EXPECT_EQ(columnSum(document, "mmc-commands", "size_bytes", "name ~ \"WRITE*\""), (9088 - 8872) * 512);
        for (const char* table : {"nvme-commands", "mmc-commands"})
            EXPECT_THAT(cells(document, table, "outcome"), testing::Each("ok"));
    }
}

TEST(Buses, TextAndBinaryAgree)
{
    const DocumentPtr binary = openData("stack.data");
    const DocumentPtr text = openData("stack.trace.txt.gz");
    const std::string columns = "device,name,offset_bytes,size_bytes,depth,outcome,tid";
    for (const char* table : {"nvme-commands", "mmc-commands"})
        EXPECT_EQ(cells(binary, table, columns, "size_bytes > 0"), cells(text, table, columns, "size_bytes > 0"));
}

// Every request has one command that leads back to it, and no command has two requests.
void expectEachRequestLinked(const std::filesystem::path& path, std::size_t unlinked, std::size_t commands)
{
    SCOPED_TRACE(path);
    Results results(readTrace(path), {});
    const Job job;
    Context context(results, job);
    const auto& links = context.get<RequestLinks>();
    const IoLog& requests = context.get<DeviceLogs>().block->log;
    std::set<std::pair<const DeviceLog*, Row>> seen;
    std::size_t without = 0;
    for (Row row = 0; row < requests.rows.size(); ++row) {
        const BusCommands found = links.commandsOf(row);
        without += found.rows.empty() ? 1 : 0;
        for (const Row command : found.rows) {
            seen.emplace(found.bus, command);
            EXPECT_TRUE(links.requestOf(*found.bus, command) == row || found.bus->log.packsRequests);
        }
    }
    EXPECT_EQ(without, unlinked);
    EXPECT_EQ(seen.size(), commands);
}

// The counts are those of the issues in the text.
TEST(Buses, RequestsAndCommandsLeadToEachOther)
{
    expectEachRequestLinked(sourcePath("tests/data/stack.trace.txt.gz"), 0, 200);
    expectEachRequestLinked(sourcePath("tests/data/timeout.trace.txt.gz"), 0, 31);
}

TEST(Buses, OnAnOldPhone)
{
    REQUIRE_CORPUS();
    expectEachRequestLinked(corpusPath("traces/public/corakwue-ftrace/trace2.txt.gz"), 9, 29);
    const DocumentPtr document = openRecording(corpusPath("traces/public/aosp-mmc/mmc_trace_sample_data"));
    EXPECT_THAT(cells(document, "mmc-summary", "name,count,paired,failed"),
                ElementsAre("READ_MULTIPLE_BLOCK,515,515,", "WRITE_MULTIPLE_BLOCK,88,88,", "ERASE,164,164,"));
    EXPECT_EQ(cells(document, "mmc-commands", "offset_bytes,size_bytes,latency_ns").at(0),
              fmt::format("{},8192,239000", 0x2c6518 * 512));
}

class NvmeRecording : public StorageRecording {
public:
    NvmeRecording()
    {
        file.define("nvme:nvme_setup_cmd",
                    {"int ctrl_id", "int qid", "u8 opcode", "u16 cid", "u32 nsid", "u8 cdw10[24]"});
        file.define("nvme:nvme_complete_rq", {"int ctrl_id", "int qid", "int cid", "u16 status"});
    }

    void setUp(TimeNs time, int queue, int id, int opcode, const std::string& words)
    {
        add("nvme:nvme_setup_cmd", time, 10,
            {{"qid", queue}, {"cid", id}, {"opcode", opcode}, {"nsid", queue == 0 ? 0 : 1}, {"cdw10", words}});
    }
    void finish(TimeNs time, int queue, int id, int status = 0)
    {
        add("nvme:nvme_complete_rq", time, 0, {{"qid", queue}, {"cid", id}, {"status", status}});
    }
};

std::string nvmeRange(int block, int blocks)
{
    return bytesOf({block, 0, 0, 0, 0, 0, 0, 0, blocks - 1, 0});
}

TEST(Nvme, RequestsGiveTheBlockSizeAndADiscardsRange)
{
    NvmeRecording recording;
    recording.setUp(100, 1, 0x3005, 0x02, nvmeRange(16, 8));
    recording.block("issue", 110, 10, "R", 128, 64);
    recording.setUp(120, 2, 5, 0x09, nvmeRange(0, 1));
    recording.block("issue", 130, 10, "D", 800, 16);
    recording.finish(200, 2, 5, 0x4002);
    recording.finish(300, 1, 5);  // Without the count of its uses.
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "nvme-commands", "device,name,offset_bytes,size_bytes,latency_ns,depth,outcome"),
                ElementsAre("nvme0,READ,65536,32768,200,1,ok", "nvme0,DSM,409600,8192,80,2,error"));
    EXPECT_FALSE(columnOf(document, "nvme-commands", "size_bytes").isEstimate);
    EXPECT_THAT(cells(document, "findings", "message"), ElementsAre("DSM failed with status INVALID_FIELD."));
    EXPECT_THAT(laneItems(document, "nvme/0/commands"),
                ElementsAre("100-300 32 KiB READ", "120-200 8 KiB DSM (failed)"));
}

TEST(Nvme, WithoutRequestsTheBlockSizeIsInferredAndSaidToBe)
{
    NvmeRecording recording;
    recording.setUp(100, 1, 5, 0x01, nvmeRange(3, 1));
    recording.finish(200, 1, 5);
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "nvme-commands", "offset_bytes,size_bytes"), ElementsAre("12288,4096"));
    EXPECT_TRUE(columnOf(document, "nvme-summary", "bytes").isEstimate);
    EXPECT_THAT(problemText(document, "nvme_block_size"), HasSubstr("block_rq_issue"));
}

TEST(Nvme, ATimeoutEndsInAReset)
{
    NvmeRecording recording;
    recording.setUp(oneMs, 1, 5, 0x02, nvmeRange(8, 8));
    recording.setUp(2 * oneMs, 1, 6, 0x01, nvmeRange(16, 8));
    recording.setUp(30'001 * oneMs, 0, 1, 0x08, bytesOf({1, 0, 5, 0}));
    recording.finish(30'002 * oneMs, 0, 1);
    recording.finish(30'500 * oneMs, 1, 5, 0x371);
    recording.finish(30'501 * oneMs, 1, 6, 0x371);
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "nvme-commands", "name,outcome"),
                ElementsAre("READ,timed_out", "WRITE,reset", "ABORT_CMD,ok"));
    EXPECT_THAT(cells(document, "findings", "message"),
                ElementsAre(testing::AllOf(StartsWith("4 KiB READ timed out after 30"),
                                           HasSubstr("the controller was reset"), HasSubstr("1 other command"))));
}

class MmcRecording : public StorageRecording {
public:
    explicit MmcRecording(bool hasSector)
    {
        Lines fields{"u32 cmd_opcode",          "u32 cmd_arg",
                     "unsigned int blocks",     "unsigned int blksz",
                     "unsigned int data_flags", "struct mmc_request * mrq",
                     "__data_loc char[] name"};
        if (hasSector)
            fields.emplace_back("unsigned int blk_addr");
        file.define("mmc:mmc_request_start", fields);
        file.define("mmc:mmc_request_done", {"u32 cmd_opcode", "int cmd_err", "int data_err",
                                             "struct mmc_request * mrq", "__data_loc char[] name"});
    }

    void run(TimeNs start, TimeNs end, int opcode, PerfFile::FieldValues values, int error = 0)
    {
        values.insert({{"cmd_opcode", opcode}, {"mrq", start}, {"name", "mmc1"}, {"blksz", 512}});
        add("mmc:mmc_request_start", start, 10, values);
        add("mmc:mmc_request_done", end, 0,
            {{"cmd_opcode", opcode}, {"mrq", start}, {"name", "mmc1"}, {"data_err", error}});
    }
};

TEST(Mmc, QueuedTasksFlushesAndErases)
{
    MmcRecording recording(true);
    recording.run(100, 400, 0, {{"blocks", 8}, {"blk_addr", 64}, {"data_flags", 0x200}});
    recording.run(200, 300, 0, {{"blocks", 16}, {"blk_addr", 0}, {"data_flags", 0x100}}, -110);
    recording.run(500, 600, 6, {{"cmd_arg", 0x03200101}});
    recording.run(700, 710, 35, {{"cmd_arg", 1024}});
    recording.run(720, 730, 36, {{"cmd_arg", 1039}});
    recording.run(740, 800, 38, {{"cmd_arg", 3}});
    recording.run(900, 950, 8, {}, -110);
    const DocumentPtr document = recording.open();
    EXPECT_THAT(cells(document, "mmc-commands", "device,name,offset_bytes,size_bytes,latency_ns,depth,outcome"),
                ElementsAre("mmc1,QUEUED_READ,32768,4096,300,1,ok", "mmc1,QUEUED_WRITE,0,8192,100,2,timed_out",
                            "mmc1,FLUSH_CACHE,,,100,1,ok", "mmc1,ERASE_GROUP_START,,,10,1,ok",
                            "mmc1,ERASE_GROUP_END,,,10,1,ok", "mmc1,ERASE,524288,8192,60,1,ok",
                            "mmc1,SEND_EXT_CSD,,,50,1,error"));
    EXPECT_THAT(cells(document, "findings", "severity,message"),
                ElementsAre("error,QUEUED_WRITE timed out.", "note,SEND_EXT_CSD failed with error -110."));
}

TEST(Mmc, AnAddressCountsSectorsUnlessItStepsInBytes)
{
    for (const auto& [step, offset] : {std::pair(8, "2097152"), std::pair(4096, "4096")}) {
        MmcRecording recording(false);
        for (int at = 0; at < 3; ++at)
            recording.run(100 + at * 100, 150 + at * 100, 18, {{"blocks", 8}, {"cmd_arg", 4096 + at * step}});
        EXPECT_EQ(cells(recording.open(), "mmc-commands", "offset_bytes").at(0), offset);
    }
}

TEST(Scsi, CommandsAreThoseOfTheUfsDriver)
{
    const DocumentPtr document = openData("timeout.trace.txt.gz");
    const std::string columns = "lun,offset_bytes,size_bytes,outcome,tid";
    EXPECT_EQ(cells(document, "scsi-commands", columns), cells(document, "ufs-commands", columns, "name == READ_10"));
}

TEST(InterconnectBandwidth, VotesBecomeCounters)
{
    TextRecording recording;
    for (const char* node : {"xm_ufs_mem", "ebi"})
        recording.add(0, "app-700",
                      fmt::format("icc_set_bw: path=ufs-ddr dev=1d84000.ufshc node={} avg_bw=4000 peak_bw=9000 "
                                  "agg_avg=5000 agg_peak=9500",
                                  node));
    recording.add(50, "app-700",
                  "icc_set_bw: path=ufs-ddr dev=1d84000.ufshc node=ebi avg_bw=0 peak_bw=1 agg_avg=1000 agg_peak=9500");
    recording.add(90, "app-700",
                  "bus_update_request: time= 100.000090000 name=sdhc1 index=1 src=78 dest=512 ab=1600000 ib=3200000");
    const DocumentPtr document = recording.open();
    EXPECT_THAT(laneItems(document, "interconnect/1d84000.ufshc ufs-ddr/average"),
                ElementsAre("100000000000 4000000", "100000050000 0"));
    EXPECT_THAT(laneItems(document, "interconnect/sdhc1 78 → 512/peak"), ElementsAre("100000090000 3200000"));
    EXPECT_EQ(cells(document, "interconnect-bandwidth", "node,node_average_bytes_per_s").at(1), "ebi,5000000");
}

}  // namespace
}  // namespace tracelane::test
