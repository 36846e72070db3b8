#include "core/record/presets.h"

#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/query/pattern.h"

#include <fmt/ranges.h>
#include <set>

namespace tracelane::record {
namespace {

// Events that serve one purpose. Kernels differ in their names, so one match is enough.
struct EventGroup {
    std::string_view globs;
    std::string_view cost;  // Of having none. Empty if that goes without saying.
    std::string_view fs;    // The cost arises only where this is mounted.
    Preset from = Preset::Storage;
};

constexpr EventGroup eventGroups[] = {
    {"task:task_newtask task:task_rename sched:sched_process_exit", "short-lived threads have no names"},
    {"block:block_rq_insert block:block_rq_issue block:block_rq_requeue block:block_rq_complete block:block_rq_merge "
     "block:block_rq_error",
     "there are no block requests"},
    {"block:block_bio_queue block:block_bio_remap block:block_bio_*merge block:block_bio_complete block:block_split "
     "block:block_getrq block:block_rq_remap",
     "I/O cannot be followed through partitions and mapped devices"},
    {"ufs:* nvme:nvme_setup_*cmd nvme:nvme_complete_rq mmc:mmc_request_* mmc:mmc_blk_* mmc:mmc_resume_host",
     "there are no device commands"},
    {"scsi:scsi_dispatch_cmd_* scsi:scsi_eh_wakeup"},
    {"f2fs:f2fs_sync_file_* f2fs:f2fs_write_checkpoint f2fs:f2fs_gc_begin f2fs:f2fs_gc_end f2fs:f2fs_issue_flush "
     "f2fs:f2fs_issue_discard",
     "fsyncs, checkpoints and garbage collection on f2fs are not seen", "f2fs"},
    {"f2fs:f2fs_write_end f2fs:f2fs_submit_*bio f2fs:f2fs_submit_page_write f2fs:f2fs_submit_folio_write "
     "f2fs:f2fs_map_blocks f2fs:f2fs_direct_IO_* f2fs:f2fs_readpages f2fs:f2fs_evict_inode",
     "I/O on f2fs is not tied to files", "f2fs"},
    {"f2fs:f2fs_data*_start f2fs:f2fs_data*_end android_fs:android_fs_data*",
     "files on f2fs that are deleted before the end have no names", "f2fs"},
    {"f2fs:f2fs_iostat", "there are no f2fs rate charts", "f2fs"},
    {"f2fs:f2fs_iostat_latency", "there are no f2fs latency charts", "f2fs"},
    {"ext4:ext4_sync_file_* ext4:ext4_da_write_end ext4:ext4_write_end ext4:ext4_*_map_blocks_exit "
     "ext4:ext4_es_lookup_extent_exit ext4:ext4_free_inode ext4:ext4_direct_IO_* ext4:ext4_writepages "
     "ext4:ext4_writepages_result ext4:ext4_journalled_write_end",
     "fsyncs and files on ext4 are not seen", "ext4"},
    {"jbd2:jbd2_start_commit jbd2:jbd2_end_commit jbd2:jbd2_run_stats jbd2:jbd2_submit_inode_data",
     "journal commits are not seen", "ext4"},
    {"erofs:*erofs_map_blocks*exit erofs:erofs_read*", "I/O on erofs is not tied to files", "erofs"},
    {"iomap:iomap_dio_* iomap:iomap_iter_dstmap filemap:mm_filemap_add_to_page_cache"},
    {"writeback:writeback_single_inode_start writeback:writeback_single_inode"},
    {"writeback:balance_dirty_pages", "throttled writers are not recognised"},

    {"sched:sched_switch", "there are no thread states, and so hardly any stalls", "", Preset::Stalls},
    {"sched:sched_waking sched:sched_wakeup_new", "waiting for a CPU is not told from sleep", "", Preset::Stalls},
    {"sched:sched_blocked_reason filemap:mm_filemap_fault f2fs:f2fs_filemap_fault", "", "", Preset::Stalls},
    {"raw_syscalls:sys_enter raw_syscalls:sys_exit", "a stall is not tied to the call that it held up", "",
     Preset::Stalls},
    {"lock:contention_begin lock:contention_end", "a lock's holder is known only from who woke the waiter", "",
     Preset::Stalls},
};

// The calls that read, write, sync, open, list, resize, rename and delete files.
std::vector<int> fileSystemCalls(std::string_view architecture)
{
    if (architecture == "x86_64") {
        return {0,  1,   2,   17,  18,  19,  20,  26,  40,  74,  75,  76,  77,  82,  83,
                87, 162, 217, 257, 258, 263, 264, 277, 285, 295, 296, 306, 316, 327, 328};
    }
    if (architecture == "aarch64" || architecture == "riscv64")
        return {34, 35, 38, 45, 46, 47, 56, 61, 63,  64,  65,  66,  67,
                68, 69, 70, 71, 81, 82, 83, 84, 227, 267, 276, 286, 287};
    if (architecture.starts_with("arm"))
        return {3,   4,   5,   10,  36,  38,  118, 144, 145, 146, 148, 180,
                181, 194, 217, 322, 323, 328, 329, 352, 361, 362, 373};
    return {};
}

// The recording's own transport is left out only here. Its scheduling is part of what others waited for, and
// completions arrive in interrupts on top of whichever thread runs.
std::string systemCallFilter(const Machine& machine)
{
    const std::string notOurs = R"(!(comm~"tracelane*"||comm=="toybox"||comm=="adbd"||comm~"shell svc*"))";
    const std::vector<int> calls = fileSystemCalls(machine.architecture);
    return calls.empty() ? notOurs : fmt::format("(id=={})&&{}", fmt::join(calls, "||id=="), notOurs);
}

// Before 30df81f2228d, ufshcd_command can follow a null hardware queue. Which stable and vendor kernels have that fix
// cannot be told from their release.
bool mayCrashOnUfsCommands(const Machine& machine)
{
    Bytes release = machine.release;
    const int major = scan::takeNumber<int>(release).value_or(0);
    scan::takePrefix(release, ".");
    const std::pair version{major, scan::takeNumber<int>(release).value_or(0)};
    const bool mayHaveMcq = version >= std::pair{5, 10};
    return version < std::pair{7, 1} &&
           std::ranges::any_of(machine.ufsQueueCounts, [&](auto count) { return count ? *count > 1 : mayHaveMcq; });
}

Pattern eventPattern(Bytes glob)
{
    std::string text(glob);
    std::ranges::replace(text, '/', ':');
    return Pattern::glob(text.find(':') == std::string::npos ? "*:" + text : text);
}

class AvailableEvents {
public:
    explicit AvailableEvents(Bytes list)
    {
        // They become words for a shell and names of folders.
        const auto isPlain = [](char c) { return scan::isWordCharacter(c) || c == '-' || c == ':'; };
        for (Bytes name = scan::takeToken(list); !name.empty(); name = scan::takeToken(list)) {
            if (std::ranges::all_of(name, isPlain) && std::ranges::count(name, ':') == 1 && !name.starts_with('-'))
                names_.push_back(name);
        }
    }

    // Returns whether any matched.
    bool addMatches(Bytes glob, std::set<Bytes>& chosen) const
    {
        const Pattern pattern = eventPattern(glob);
        bool isFound = false;
        for (const Bytes name : names_) {
            if (pattern.matches(name)) {
                chosen.insert(name);
                isFound = true;
            }
        }
        return isFound;
    }

private:
    std::vector<Bytes> names_;
};

}  // namespace

void checkEventGlob(const std::string& glob)
{
    std::ignore = eventPattern(glob);
}

EventChoice chooseEvents(Preset preset, const std::vector<std::string>& globs, Bytes available, const Machine& machine,
                         const std::vector<StoredDevice>& devices)
{
    const AvailableEvents kernel(available);
    EventChoice choice;
    std::set<Bytes> chosen;
    for (const EventGroup& group : eventGroups) {
        if (group.from > preset)
            continue;
        bool isFound = false;
        for (Bytes rest = group.globs; !rest.empty();)
            isFound = kernel.addMatches(scan::takeToken(rest), chosen) || isFound;
        const bool matters = group.fs.empty() || std::ranges::count(devices, group.fs, &StoredDevice::fs) > 0;
        if (!isFound && matters && !group.cost.empty()) {
            const Bytes first = group.globs.substr(0, group.globs.find(' '));
            choice.remarks.push_back(fmt::format("This kernel lacks {}{}, so {}.", first,
                                                 first == group.globs ? "" : " and its like", group.cost));
        }
    }
    std::set<Bytes> askedFor;
    for (const std::string& glob : globs) {
        if (!kernel.addMatches(glob, askedFor))
            choice.remarks.push_back(fmt::format("This kernel has no event that matches {}.", printable(glob)));
    }
    chosen.insert(askedFor.begin(), askedFor.end());
    if (mayCrashOnUfsCommands(machine) && chosen.erase("ufs:ufshcd_command") > 0) {
        choice.remarks.emplace_back("ufs:ufshcd_command is left out, because it can crash a kernel whose UFS host has "
                                    "multi-circular queues (MCQ). Commands come from ufs:ufshcd_upiu instead.");
    }

    for (const Bytes name : chosen) {
        const std::size_t colon = name.find(':');
        ChosenEvent& event = choice.events.emplace_back(
            ChosenEvent{std::string(name.substr(0, colon)), std::string(name.substr(colon + 1))});
        if (event.system == "raw_syscalls" && !askedFor.contains(name))
            event.filter = systemCallFilter(machine);
        if (name == "f2fs:f2fs_evict_inode" && !askedFor.contains(name))
            event.filter = "nlink==0";  // A deleted file's number may go to another.
        event.takesStacks =
            name == "sched:sched_switch" && preset == Preset::Stalls && !chosen.contains("sched:sched_blocked_reason");
    }
    return choice;
}

std::uint64_t bufferKibForEachCpu(Preset preset, const Machine& machine)
{
    // Some seconds of the heaviest load, but never so much memory that the page cache behaves differently.
    constexpr std::uint64_t leastKib = 1024;
    constexpr std::uint64_t shareOfAvailable = 16;
    const std::uint64_t wantedKib = preset == Preset::Stalls ? 32 * 1024 : 16 * 1024;
    const std::uint64_t spareKib = machine.availableKib.value_or(0) / shareOfAvailable;
    return std::clamp<std::uint64_t>(spareKib / std::max<std::size_t>(1, machine.cpus.size()), leastKib, wantedKib);
}

}  // namespace tracelane::record
