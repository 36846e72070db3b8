#include "core/analysis/stalls/slow_operations.h"

#include "core/analysis/common/coverage.h"
#include "core/analysis/files/operations.h"
#include "core/analysis/sched/wait_sites.h"
#include "core/analysis/stalls/cause.h"
#include "core/analysis/stalls/thread_io.h"
#include "core/analysis/syscalls/syscalls.h"

#include <algorithm>
#include <ranges>

namespace tracelane {
namespace {

// How sure a call's name makes it that the call is on a file.
enum class CallKind : std::uint8_t {
    OnFile,
    OnFiles,   // On several, or on a directory, so that no one event names its file. It may open a pipe and wait.
    OnStream,  // As often on a pipe, a socket or a terminal.
    OnAnything,
};

std::optional<CallKind> kindOfCall(std::string_view name)
{
    const auto isAmong = [name](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, name) != names.end();
    };
    if (isAmong({"fsync", "fdatasync", "pread64", "pwrite64", "preadv", "pwritev", "sync_file_range",
                 "arm_sync_file_range", "fallocate", "ftruncate", "ftruncate64", "readahead", "fadvise64", "msync"}))
        return CallKind::OnFile;
    if (isAmong({"sync",       "syncfs",   "open",      "openat",     "openat2",   "creat",          "stat",
                 "stat64",     "lstat",    "lstat64",   "newfstatat", "fstatat64", "statx",          "newstat",
                 "newlstat",   "access",   "faccessat", "faccessat2", "getdents",  "getdents64",     "readlink",
                 "readlinkat", "unlink",   "unlinkat",  "rename",     "renameat",  "renameat2",      "mkdir",
                 "mkdirat",    "rmdir",    "link",      "linkat",     "symlink",   "symlinkat",      "truncate",
                 "fchmod",     "fchmodat", "fchown",    "fchownat",   "utimensat", "getxattr",       "lgetxattr",
                 "fgetxattr",  "setxattr", "lsetxattr", "fsetxattr",  "statfs",    "copy_file_range"}))
        return CallKind::OnFiles;
    if (isAmong({"read", "write", "readv", "writev", "preadv2", "pwritev2", "sendfile", "sendfile64", "splice"}))
        return CallKind::OnStream;
    return isAmong({"ioctl", "close", "io_submit"}) ? std::optional(CallKind::OnAnything) : std::nullopt;
}

struct CallCandidate : SlowOperation {
    CallKind kind = CallKind::OnFile;
    bool touchesFiles = false;
};

// Tells a call's file from the events inside it. A call may also work on other files, as when it collects garbage, so
// an event that is not about the call itself counts only if all such events agree.
class FileClues {
public:
    explicit FileClues(Context& context)
        : trace_(context.trace), volumes_(context.get<Volumes>()), work_(context.get<FileSystemWork>()),
          isAboutCall_(trace_.types().size())
    {
        for (const EventType& type : trace_.types())
            hasInode_.push_back(NumberField(&type, {"ino", "i_ino", "nid"}).field() != nullptr);
        for (const FileSystem* system : context.get<FileSystems>().all) {
            std::vector<const EventType*> types = system->bufferedWrites;
            types.push_back(system->fsync.begin);
            for (const SpanTypes& transfer : system->transfers)
                types.push_back(transfer.begin);
            for (const EventType* type : types) {
                if (type)
                    isAboutCall_[type->id] = true;
            }
        }
    }

    [[nodiscard]] bool mayNameFile(EventIndex event) const { return hasInode_[trace_.typeId(event)]; }

    // Gives whether the call's file is now certain.
    bool settle(CallCandidate& call, EventIndex event) const
    {
        const FileId file = fileOf_(event);
        const FileSystem* system = volumes_.on(file.dev);
        const bool isCertain = file && isAboutCall_[trace_.typeId(event)];
        const bool isClue = file && system && file.ino >= system->firstFileInode &&
                            trace_.cpuContext(event) <= CpuContext::Task && work_.purposeAt(event) == Purpose::Unknown;
        if (!isCertain && !isClue)
            return false;
        if (isCertain || !call.touchesFiles) {
            call.file = file;
            call.fileEvent = event;
        } else if (call.file != file) {
            call.file = {};
        }
        call.touchesFiles = true;
        return isCertain;
    }

private:
    const Trace& trace_;
    const Volumes& volumes_;
    const FileSystemWork& work_;
    const FileFields fileOf_{trace_};
    std::vector<bool> hasInode_;  // By type, as is the next.
    std::vector<bool> isAboutCall_;
};

class OperationFinder {
public:
    explicit OperationFinder(Context& context)
        : context_(context), trace_(context.trace), least_(context.options.stallMin),
          states_(context.get<ThreadStates>()), sites_(context.get<WaitSites>()), kinds_(context.get<ThreadKinds>())
    {
    }

    std::vector<SlowOperation> find()
    {
        addSystemCalls();
        addFileSystemsOwn();
        keepOutermost();
        findFiles();
        for (CallCandidate& call : calls_) {
            if (!isOnFile(call))
                continue;
            call.isOnOneFile = call.kind != CallKind::OnFiles;
            call.file = call.isOnOneFile ? call.file : FileId();
            found_.push_back(call);
        }
        addSleeps();
        std::ranges::sort(found_, {}, &SlowOperation::begin);
        return std::move(found_);
    }

private:
    [[nodiscard]] bool isSlow(EventIndex begin, EventIndex end) const
    {
        return begin != noEvent && end != noEvent && trace_.time(end) - trace_.time(begin) >= least_;
    }

    void addSystemCalls()
    {
        const auto& calls = context_.get<Syscalls>();
        for (Row row = 0; row < calls.rows.size(); ++row) {
            checkStopAt(context_.job, row);
            const auto [enter, exit] = calls.rows[row];
            if (const auto kind = isSlow(enter, exit) ? kindOfCall(calls.nameOf(row)) : std::nullopt)
                calls_.push_back({{&trace_.thread(enter), enter, exit, calls.nameOf(row)}, *kind});
        }
    }

    void addFileSystemsOwn()
    {
        const auto add = [this](const SlowOperation& operation) {
            if (!kinds_.isKernel(*operation.thread))
                calls_.push_back({operation});
        };
        const auto& fsyncs = context_.get<Fsyncs>();
        for (Row row = 0; row < fsyncs.rows.size(); ++row) {
            if (const EventSpan& span = fsyncs.rows[row]; isSlow(span.begin, span.end))
                add({&trace_.thread(span.begin), span.begin, span.end, "fsync", fsyncs.fileOf(row), span.begin, row});
        }
        for (const auto& [begin, end, file, direction] : context_.get<FileTransfers>().rows) {
            const std::string_view name = direction == Direction::Either ? "file_io"
                                          : direction == Direction::Read ? "read"
                                                                         : "write";
            if (isSlow(begin, end))
                add({&trace_.thread(begin), begin, end, name, file, begin});
        }
    }

    // What lies inside a call tells which file that is on.
    void keepOutermost()
    {
        std::ranges::sort(calls_, {},
                          [](const CallCandidate& call) { return std::pair(call.thread->life, call.begin); });
        std::vector<CallCandidate> kept;
        for (const CallCandidate& call : calls_) {
            if (kept.empty() || kept.back().thread->life != call.thread->life || kept.back().end < call.begin) {
                kept.push_back(call);
                continue;
            }
            CallCandidate& outer = kept.back();
            outer.fsync = std::min(outer.fsync, call.fsync);
            if (!outer.file)
                std::tie(outer.file, outer.fileEvent) = std::tie(call.file, call.fileEvent);
        }
        calls_ = std::move(kept);
    }

    // One pass over the events, however many calls overlap.
    void findFiles()
    {
        std::vector<CallCandidate*> waiting;
        for (CallCandidate& call : calls_) {
            if (!call.file)
                waiting.push_back(&call);
        }
        if (waiting.empty())
            return;
        std::ranges::sort(waiting, {}, &CallCandidate::begin);
        const FileClues clues(context_);
        std::vector<CallCandidate*> current(trace_.threads().size());
        EventIndex event = 0;
        EventIndex lastEnd = 0;
        for (auto next = waiting.begin(); next != waiting.end() || event < lastEnd; ++event) {
            checkStopAt(context_.job, event);
            event = event < lastEnd ? event : std::max(event, (*next)->begin);
            if (next != waiting.end() && (*next)->begin <= event) {
                lastEnd = std::max(lastEnd, (*next)->end);
                current[(*next)->thread->life] = *next;
                ++next;
            }
            if (!clues.mayNameFile(event))
                continue;
            CallCandidate*& call = current[trace_.thread(event).life];
            if (call && (event > call->end || clues.settle(*call, event)))
                call = nullptr;
        }
    }

    // A call that mostly sleeps of its own will is waiting for input, unless it waits for a file system in user space.
    [[nodiscard]] bool isOnFile(const CallCandidate& call) const
    {
        if (call.kind == CallKind::OnFile)
            return true;
        const TimeRange range{trace_.time(call.begin), trace_.time(call.end)};
        TimeNs idle = 0;
        TimeNs blocked = 0;
        for (const Row row : states_.rowsBefore(call.thread->life, range.end) | std::views::reverse) {
            const StateSpan& span = states_.rows[row];
            if (span.begin < call.begin)
                break;
            const TimeNs time = commonPart(states_.range(row), range).duration();
            if (span.state == ThreadState::Sleeping && !sites_.of(row).has(FunctionRole::Storage))
                idle += time;
            else if (isAsleep(span.state))
                blocked += time;
        }
        if (idle * 2 > range.duration())
            return false;
        if (call.kind == CallKind::OnFiles || call.file || call.touchesFiles ||
            (call.kind == CallKind::OnStream && blocked * 2 > range.duration()))
            return true;
        const std::span<const SubmittedIo> own = context_.get<ThreadIo>().returnedBy(call.thread->life, call.end);
        return !own.empty() && own.back().entered > call.begin;
    }

    [[nodiscard]] bool isInCall(LifeId life, const StateSpan& span, std::size_t calls) const
    {
        const std::span<const SlowOperation> all(found_.data(), calls);
        const auto call = std::ranges::lower_bound(all, std::pair(life, span.begin), {}, [](const SlowOperation& of) {
            return std::pair(of.thread->life, of.end);
        });
        return call != all.end() && call->thread->life == life && call->begin < span.end;
    }

    // A sleep with lost records in it may be two.
    void addSleeps()
    {
        const Gaps gaps(trace_);
        const std::size_t calls = found_.size();
        for (Row row = 0; row < states_.rows.size(); ++row) {
            checkStopAt(context_.job, row);
            const StateSpan& span = states_.rows[row];
            if (span.state != ThreadState::Blocked || span.isOpen || !isSlow(span.begin, span.end))
                continue;
            const Thread& thread = *states_.threadOf(row);
            if (kinds_.isKernel(thread) || isInCall(thread.life, span, calls) || gaps.during(states_.range(row)))
                continue;
            if (const WaitSite site = sites_.of(row); !site.has(FunctionRole::KernelThread))
                found_.push_back(
                    {&thread, span.begin, endOfSleep(row), operationOf(row, site), {}, noEvent, noRow, row});
        }
    }

    // A long wait for a CPU after it is part of the same hold-up.
    [[nodiscard]] EventIndex endOfSleep(Row row) const
    {
        const std::span<const Row> rows = states_.rowsOf(states_.threadOf(row)->life);
        const auto next = std::ranges::upper_bound(rows, row);
        if (next == rows.end())
            return states_.rows[row].end;
        const StateSpan& after = states_.rows[*next];
        const bool isLong = after.state == ThreadState::Runnable && !after.isOpen && isSlow(after.begin, after.end);
        return isLong ? after.end : states_.rows[row].end;
    }

    [[nodiscard]] std::string_view operationOf(Row row, const WaitSite& site) const
    {
        if (site.has(FunctionRole::Fsync))
            return "fsync";
        if (site.has(FunctionRole::PageFault) || (!site.hasChain && followsFault(row)))
            return "page_fault";
        return site.has(FunctionRole::Write) ? "write" : site.has(FunctionRole::Read) ? "read" : "";
    }

    // Whether the thread had a fault on a file's page since it last got the CPU, and made no system call after it.
    [[nodiscard]] bool followsFault(Row row) const
    {
        const EventIndex begin = states_.rows[row].begin;
        const Row run = fault_ ? states_.rowAt(begin) : noRow;
        for (EventIndex event = begin; run != noRow && event > states_.rows[run].begin; --event) {
            if (trace_.cpu(event) != trace_.cpu(begin))
                continue;
            if (isOfType(trace_, event, fault_))
                return true;
            if (trace_.time(begin) - trace_.time(event) > longestFault ||
                trace_.type(event).name.find("sys_e") != std::string::npos)
                break;
        }
        return false;
    }

    static constexpr TimeNs longestFault = 2'000'000;

    Context& context_;
    const Trace& trace_;
    const TimeNs least_;
    const ThreadStates& states_;
    const WaitSites& sites_;
    const ThreadKinds& kinds_;
    const EventType* fault_ = recordedType(trace_, "filemap:mm_filemap_fault");
    std::vector<CallCandidate> calls_;
    std::vector<SlowOperation> found_;  // The calls come first, by thread and time.
};

}  // namespace

std::vector<SlowOperation> findSlowOperations(Context& context)
{
    return context.trace.info().countsTicks ? std::vector<SlowOperation>() : OperationFinder(context).find();
}

}  // namespace tracelane
