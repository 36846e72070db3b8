#include "tests/support/stand_in_phone.h"

#include <algorithm>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <thread>

namespace tracelane::test {
namespace {

constexpr std::string_view standInTracefs = "root/sys/kernel/tracing/";
constexpr std::size_t standInTextBytes = 16;

struct StandInFormat {
    std::string system;
    std::string name;
    std::vector<std::string> numbers;  // Of 8 bytes each.
    std::string text{};
};

const std::vector<StandInFormat>& standInFormats()
{
    static const std::vector<StandInFormat> formats{
        {"block", "block_rq_issue", {"dev", "sector", "nr_sector", "bytes"}, "rwbs"},
        {"block", "block_rq_complete", {"dev", "sector", "nr_sector", "error"}, "rwbs"},
        {"block", "block_rq_requeue", {"dev", "sector", "nr_sector"}, "rwbs"},
        {"f2fs", "f2fs_write_end", {"dev", "ino", "pos", "len", "copied"}},
        {"f2fs", "f2fs_evict_inode", {"dev", "ino", "nlink"}},
        {"f2fs", "f2fs_iostat", {"dev"}},
        {"ftrace", "kernel_stack", {"size", "caller", "next_caller"}},
        {"irq", "irq_handler_entry", {"irq"}, "name"},
        {"raw_syscalls", "sys_enter", {"id"}},
        {"sched", "sched_switch", {"prev_pid", "prev_state", "next_pid"}},
        {"task", "task_newtask", {"pid", "clone_flags"}, "comm"},
        {"task", "task_rename", {"pid"}, "newcomm"},
        {"ufs", "ufshcd_command", {"tag"}},
        {"ufs", "ufshcd_upiu", {"str_t"}}};
    return formats;
}

std::string standInFormatText(const StandInFormat& format, std::size_t id)
{
    std::string text = fmt::format("name: {}\nID: {}\nformat:\n", format.name, id);
    std::size_t offset = 0;
    const auto add = [&](const std::string& declaration, std::size_t size) {
        text += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:0;\n", declaration, offset, size);
        offset += size;
    };
    add("unsigned short common_type", 2);
    add("unsigned char common_flags", 1);
    add("unsigned char common_preempt_count", 1);
    add("int common_pid", 4);
    text += '\n';
    for (const std::string& number : format.numbers)
        add("unsigned long " + number, 8);
    if (!format.text.empty())
        add(fmt::format("char {}[{}]", format.text, standInTextBytes), standInTextBytes);
    return text + fmt::format("\nprint fmt: \"{0}=%lu\", REC->{0}\n", format.numbers.front());
}

std::string littleEndian(std::uint64_t value, std::size_t size)
{
    return {reinterpret_cast<const char*>(&value), size};
}

std::string standInPage(const StandInPhone::Event& event, std::uint64_t lostBefore)
{
    const auto format = std::ranges::find(standInFormats(), event.name, &StandInFormat::name);
    const auto id = static_cast<std::uint64_t>(format - standInFormats().begin()) + 1;
    std::string payload = littleEndian(id, 4) + littleEndian(static_cast<std::uint64_t>(event.tid), 4);
    for (const std::uint64_t number : event.numbers)
        payload += littleEndian(number, 8);
    payload.resize(8 + 8 * format->numbers.size());
    payload += event.text;
    payload.resize(8 + 8 * format->numbers.size() + (format->text.empty() ? 0 : standInTextBytes));
    const std::uint64_t lossFlags = lostBefore == 0 ? 0 : 3U << 30;
    std::string page = littleEndian(event.time, 8) + littleEndian((payload.size() + 4) | lossFlags, 8) +
                       littleEndian(payload.size() / 4, 4) + payload + littleEndian(lostBefore, 8);
    page.resize(4096);
    return page;
}

std::string standInStatistics(std::uint64_t unread, std::uint64_t read, std::uint64_t lost)
{
    return fmt::format("entries: {}\noverrun: {}\ncommit overrun: 0\nbytes: 0\ndropped events: 0\nread events: {}\n",
                       unread, lost, read);
}

struct stat statusOf(const std::filesystem::path& path)
{
    struct stat status{};
    stat(path.c_str(), &status);
    return status;
}

}  // namespace

StandInPhone::StandInPhone()
{
    setenv("STAND_IN_PHONE", folder_.path().c_str(), 1);
    put("devices", "A1B2   device usb:1-1 product:x model:Test_Phone transport_id:1\n");
    put("uid", "0\n");
    put("root-by", "nothing\n");
    put("log", "");
    put("uname", "Linux localhost 6.1.99-android14 aarch64\n");
    put("ro.product.model", "Test Phone\n");
    put("ps", "  PID ARGS\n  700 com.example.messenger\n");
    put("root/proc/700/task/700/comm", "ample.messenger\n");
    put("root/proc/700/task/701/comm", "SQLite $(x) \\n\n");
    put("root/proc/meminfo", "MemAvailable:  262144 kB\n");
    put("root/proc/sys/kernel/kptr_restrict", "2\n");
    put("root/proc/kallsyms", "ffffffc000001000 T io_schedule\nffffffc000002000 T after_it\n"
                              "ffffffc000003000 T never_called\nffffffc000004000 t f2fs_sync_file\t[f2fs]\n");
    addTracefs();
    addStorage();
}

StandInPhone::~StandInPhone()
{
    unsetenv("STAND_IN_PHONE");
}

void StandInPhone::addTracefs() const
{
    const std::string tracefs(standInTracefs);
    std::filesystem::create_directories(path(tracefs + "instances"));
    put(tracefs + "printk_formats", "");
    put(tracefs + "events/header_page", "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                        "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                                        "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                        "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n");
    put(tracefs + "events/header_event", "# compressed entry header\n");
    std::string available;
    for (std::size_t id = 1; const StandInFormat& format : standInFormats()) {
        const std::string event = fmt::format("events/{}/{}/", format.system, format.name);
        put(tracefs + event + "format", standInFormatText(format, id++));
        put("instance/" + event + "enable", "0\n");
        available += format.system == "ftrace" ? "" : fmt::format("{}:{}\n", format.system, format.name);
    }
    put(tracefs + "available_events", available);
    std::filesystem::create_directory_symlink(path("buffers"), path("instance/per_cpu"));
    for (const char* cpu : {"cpu0", "cpu1"}) {
        put(fmt::format("root/sys/devices/system/cpu/{}/online", cpu), "1\n");
        put(fmt::format("buffers/{}/stats", cpu), standInStatistics(0, 0, 0));
    }
}

void StandInPhone::addStorage() const
{
    std::filesystem::create_directories(path("data"));
    const dev_t data = statusOf(path("data")).st_dev;
    const std::string dataNumber = fmt::format("{}:{}", major(data), minor(data));
    const std::map<std::string, std::string> files{{"block/sdq/size", "1000000"},
                                                   {"block/sdq/dev", "65:0"},
                                                   {"block/sdq/sdq9/dev", "65:9"},
                                                   {"block/sdq/sdq9/start", "2048"},
                                                   {"block/loop0/size", "0"},
                                                   {"block/loop0/dev", "7:0"},
                                                   {"block/dm-0/size", "9000"},
                                                   {"block/dm-0/dev", "240:0"},
                                                   {"block/dm-0/dm/name", "base"},
                                                   {"block/dm-0/slaves/sdq9/dev", "65:9"},
                                                   {"block/dm-1/size", "9000"},
                                                   {"block/dm-1/dev", dataNumber},
                                                   {"block/dm-1/dm/name", "userdata"},
                                                   {"block/dm-1/slaves/dm-0/dev", "240:0"},
                                                   {"class/scsi_host/host0/proc_name", "ufshcd"},
                                                   {"class/scsi_host/host0/nr_hw_queues", "1"},
                                                   {"fs/f2fs/dm-1/iostat_enable", "0"},
                                                   {"fs/f2fs/dm-1/iostat_period_ms", "3000"}};
    for (const auto& [name, text] : files)
        put("root/sys/" + name, text + '\n');
    const std::string heading = "Targets in the device-mapper table for it:\n";
    put("table-base", heading + "0-9000: linear, 65:9 16\n");
    put("table-userdata", fmt::format("{}0-9000: default-key, aes-xts-plain64 {} 0 240:0 0\n", heading, key));
    put("root/proc/self/mountinfo", fmt::format("50 1 {0} /media /storage rw - f2fs /dev/block/dm-1 rw\n"
                                                "51 1 {0} / {1} rw shared:5 - f2fs /dev/block/dm-1 rw\n",
                                                dataNumber, path("data").string()));
}

void StandInPhone::put(const std::string& relative, std::string_view text) const
{
    std::filesystem::create_directories(path(relative).parent_path());
    writeFile(path("draft"), text);
    std::filesystem::rename(path("draft"), path(relative));
}

void StandInPhone::removeEvent(const std::string& name) const
{
    const std::string list = std::string(standInTracefs) + "available_events";
    std::string text = readFile(path(list));
    put(list, text.erase(text.find(name + '\n'), name.size() + 1));
}

std::uint32_t StandInPhone::dataDevice() const
{
    const dev_t data = statusOf(path("data")).st_dev;
    return major(data) << 20 | minor(data);
}

std::uint64_t StandInPhone::addFile(const std::string& name) const
{
    put("data/" + name, "");
    return statusOf(path("data/" + name)).st_ino;
}

void StandInPhone::produce(std::size_t cpu, const std::vector<Event>& events, std::uint64_t lostBefore)
{
    const std::string buffer = fmt::format("buffers/cpu{}/", cpu);
    for (int tries = 0; tries < 3000 && std::filesystem::exists(path(buffer + "pages")); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    lost_.at(cpu) += lostBefore;
    std::string pages;
    for (const Event& event : events)
        pages += standInPage(event, pages.empty() ? lostBefore : 0);
    put(buffer + "stats", standInStatistics(events.size(), produced_[cpu], lost_[cpu]));
    produced_[cpu] += events.size();
    put(buffer + "stats-when-read", standInStatistics(0, produced_[cpu], lost_[cpu]));
    put(buffer + "pages", pages);
}

std::map<std::string, std::string> StandInPhone::settings() const
{
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path("root")))
        all[entry.path().string()] = entry.is_regular_file() ? readFile(entry.path()) : "";
    return all;
}

std::string StandInPhone::removedInstanceFile(const std::string& relative) const
{
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
        if (entry.path().filename().string().starts_with("removed-") && exists(entry.path() / relative))
            return readFile(entry.path() / relative);
    }
    return "";
}

}  // namespace tracelane::test
