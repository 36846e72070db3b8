#include "tests/analysis/storage/recording.h"

#include "core/readers/reader.h"

#include <fmt/format.h>

namespace tracelane::test {
namespace {

Lines commandDeclarations(UfsLayout layout)
{
    Lines fields{"unsigned int tag", "u32 doorbell", layout == UfsLayout::B ? "u32 transfer_len" : "int transfer_len",
                 "u64 lba", "u8 opcode"};
    fields.emplace_back(layout >= UfsLayout::D ? "enum ufs_trace_str_t str_t" : "__data_loc char[] str");
    if (layout <= UfsLayout::E || layout == UfsLayout::H)
        fields.emplace_back("__data_loc char[] dev_name");
    if (layout >= UfsLayout::C)
        fields.emplace_back("u8 group_id");
    if (layout >= UfsLayout::E)
        fields.emplace_back("u32 hwq_id");
    if (layout >= UfsLayout::F)
        fields.emplace_back("struct scsi_device * sdev");
    if (layout >= UfsLayout::G)
        fields.emplace_back("struct ufs_hba * hba");
    return fields;
}

std::string cellText(const Value& value)
{
    if (value.isReal())
        return fmt::format("{:.12g}", value.real());
    return value.isInteger() ? std::to_string(value.integer()) : std::string(value.text());
}

void flattenDetails(const std::vector<Detail>& details, const std::string& path, Lines& lines)
{
    for (const Detail& detail : details) {
        lines.push_back(fmt::format("{}{}: {}", path, detail.name, detail.value));
        flattenDetails(detail.children, path + detail.name + "/", lines);
    }
}

}  // namespace

std::string bytesOf(std::initializer_list<int> values)
{
    std::string bytes;
    for (const int value : values)
        bytes += static_cast<char>(value);
    return bytes;
}

std::string cdb10(int opcode, std::uint32_t lba, int blocks)
{
    const auto part = [lba](int shift) { return static_cast<int>(lba >> shift & 0xff); };
    return bytesOf({opcode, 0, part(24), part(16), part(8), part(0), 0, blocks >> 8, blocks});
}

StorageRecording::StorageRecording(UfsLayout layout, const std::string& kernel)
    : file({.kernel = kernel}), layout_(layout)
{
    file.define("ufs:ufshcd_command", commandDeclarations(layout));
    file.define("ufs:ufshcd_upiu", {"__data_loc char[] dev_name",
                                    layout >= UfsLayout::D ? "enum ufs_trace_str_t str_t" : "__data_loc char[] str",
                                    "unsigned char hdr[12]", "unsigned char tsf[16]"});
    for (const std::string step : {"insert", "issue", "requeue", "complete"})
        file.define("block:block_rq_" + step,
                    {"dev_t dev", "sector_t sector", "unsigned int nr_sector", "int error", "char rwbs[8]"});
    file.define("f2fs:f2fs_sync_file_enter", {"dev_t dev", "ino_t ino", "umode_t mode"});
    file.define("f2fs:f2fs_sync_file_exit", {"dev_t dev", "ino_t ino", "int cp_reason", "int datasync", "int ret"});
    file.define("f2fs:f2fs_write_checkpoint", {"dev_t dev", "int reason", "__data_loc char[] dest_msg"});
    file.define("f2fs:f2fs_write_end", {"dev_t dev", "ino_t ino", "unsigned int len", "unsigned int copied"});
    file.define("f2fs:f2fs_gc_begin", {"dev_t dev", "int gc_type"});
    file.define("f2fs:f2fs_gc_end", {"dev_t dev", "int ret", "int seg_freed", "int sec_freed"});
    file.define("ufs:ufshcd_profile_hibern8",
                {"__data_loc char[] dev_name", "__data_loc char[] profile_info", "s64 time_us", "int err"});
}

void StorageRecording::add(const std::string& name, TimeNs time, std::int32_t tid, const PerfFile::FieldValues& values)
{
    file.sample(name, {.time = static_cast<std::uint64_t>(time), .tid = tid}, values);
}

void StorageRecording::command(TimeNs sent, TimeNs completed, const Cmd& command)
{
    send(sent, command);
    complete(completed, command);
}

void StorageRecording::ufs(TimeNs time, const Cmd& command, int phase, std::string phaseText)
{
    const std::string host = fmt::format("{}.ufs", command.host);
    if (phaseText.empty())
        phaseText =
            layout_ == UfsLayout::B ? (phase == 0 ? "scsi_send" : "scsi_cmpl") : (phase == 0 ? "send" : "complete");
    PerfFile::FieldValues values;
    if (layout_ >= UfsLayout::D)
        values["str_t"] = phase;
    else
        values["str"] = phaseText;

    const std::int32_t tid = phase == 0 ? command.tid : 0;
    if (!command.cdb.empty()) {
        const auto low = [](std::int64_t value) { return static_cast<int>(value & 0xff); };
        PerfFile::FieldValues upiu = values;
        upiu.insert({{"dev_name", host},
                     {"tsf", command.cdb},
                     {"hdr", bytesOf({phase == 0 ? 1 : 0x21, 0, low(command.lun), low(command.tag), 0, 0, 0,
                                      phase == 0 ? 0 : low(command.status)})}});
        add("ufs:ufshcd_upiu", time, tid, upiu);
    }

    values.insert(
        {{"tag", command.tag}, {"opcode", command.opcode}, {"lba", command.lba}, {"transfer_len", command.length}});
    if (layout_ <= UfsLayout::E)
        values["dev_name"] = host;
    if (layout_ >= UfsLayout::E)
        values["hwq_id"] = -1;
    if (layout_ >= UfsLayout::F)
        values["sdev"] = 0x1000 + command.host * 0x100 + command.lun;
    if (layout_ >= UfsLayout::G)
        values["hba"] = 0x9000 + command.host;
    if (layout_ == UfsLayout::H)
        values["dev_name"] = fmt::format("{}:0:0:{}", command.host, command.lun);
    add("ufs:ufshcd_command", time, tid, values);
}

void StorageRecording::block(const std::string& step, TimeNs time, std::int32_t tid, const std::string& rwbs,
                             std::int64_t sector, std::int64_t sectors, std::int64_t dev, std::int64_t error)
{
    add("block:block_rq_" + step, time, tid,
        {{"dev", dev}, {"sector", sector}, {"nr_sector", sectors}, {"rwbs", rwbs}, {"error", error}});
}

void StorageRecording::request(TimeNs issued, TimeNs completed, std::int32_t tid, const std::string& rwbs,
                               std::int64_t sector, std::int64_t sectors)
{
    block("issue", issued, tid, rwbs, sector, sectors);
    block("complete", completed, 0, rwbs, sectors == 0 ? -1 : sector, sectors);
}

void StorageRecording::fsync(TimeNs enter, TimeNs exit, std::int32_t tid, std::int64_t reason, std::int64_t mode)
{
    add("f2fs:f2fs_sync_file_enter", enter, tid, {{"dev", disk}, {"ino", 7}, {"mode", mode}});
    add("f2fs:f2fs_sync_file_exit", exit, tid, {{"dev", disk}, {"ino", 7}, {"cp_reason", reason}});
}

void StorageRecording::checkpoint(TimeNs time, std::int32_t tid, const std::string& phase, std::int64_t reason)
{
    add("f2fs:f2fs_write_checkpoint", time, tid, {{"dev", disk}, {"reason", reason}, {"dest_msg", phase}});
}

DocumentPtr StorageRecording::open(AnalysisOptions options) const
{
    return std::make_shared<Document>(readTrace("built.data", storageOf(file.bytes())), std::move(options));
}

DocumentPtr openRecording(const std::filesystem::path& path)
{
    return std::make_shared<Document>(readTrace(path));
}

Lines cells(const DocumentPtr& document, const std::string& table, const std::string& columns,
            const std::string& filter, TimeRange time)
{
    const Rows found = document->query(table, {.filter = Filter::parse(filter), .time = time});
    const Lines names = parseCsv(columns + "\n").front();
    Lines lines(found.rows.size());
    for (const std::string& name : names) {
        const Column column = found.table->findColumn(name).value();
        for (std::size_t at = 0; at < lines.size(); ++at)
            lines[at] += (&name == names.data() ? "" : ",") + cellText(column.get(found.rows.at(at)));
    }
    return lines;
}

std::int64_t columnSum(const DocumentPtr& document, const std::string& table, const std::string& column,
                       const std::string& filter)
{
    std::int64_t sum = 0;
    for (const std::string& cell : cells(document, table, column, filter))
        sum += cell.empty() ? 0 : std::stoll(cell);
    return sum;
}

Lines laneItems(const DocumentPtr& document, const std::string& id, const std::string& series)
{
    const std::vector<Lane> lanes = document->lanes();
    const auto lane = std::ranges::find(lanes, id, &Lane::id);
    if (lane == lanes.end())
        return {"no such lane"};
    const auto found = series.empty() ? lane->series.begin() : std::ranges::find(lane->series, series, &Series::name);
    if (found == lane->series.end())
        return {"no such series"};
    Lines lines;
    for (std::size_t at = 0; at < found->items.size(); ++at) {
        const LaneItem item = found->items[at];
        const bool isLabelled = lane->kind == LaneKind::Spans || lane->kind == LaneKind::Instants;
        const std::string what = !isLabelled   ? cellText(item.value)
                                 : lane->label ? lane->label(item)
                                               : lane->categories.at(item.category).label;
        lines.push_back(item.end > item.start ? fmt::format("{}-{} {}", item.start, item.end, what)
                                              : fmt::format("{} {}", item.start, what));
    }
    return lines;
}

Lines detailLines(const DocumentPtr& document, const std::string& table, Row row)
{
    Lines lines;
    flattenDetails(document->details({document->table(table).get(), row}), "", lines);
    return lines;
}

std::string problemText(const DocumentPtr& document, const std::string& kind)
{
    std::string text;
    for (const Problem& problem : document->problems())
        text += problem.kind == kind ? problem.message : "";
    return text;
}

}  // namespace tracelane::test
