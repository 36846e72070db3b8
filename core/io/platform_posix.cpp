#ifndef _WIN32

#include "core/io/platform.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tracelane::platform {
namespace {

// A mapping that the SIGBUS handler may repair. The handler can take no lock, hence a fixed table of atomics.
struct GuardedRange {
    std::atomic<bool> taken;
    std::atomic<char*> start;
    std::atomic<std::size_t> size;
    std::atomic<bool> faulted;
};

std::array<GuardedRange, 16384> guardedRanges;
struct sigaction earlierBusAction;
std::size_t systemPageSize = 0;

// Reading a page that the file no longer has raises SIGBUS. Zeros take the place of the rest, and the read goes on.
void onBusError(int /*signal*/, siginfo_t* info, void* /*context*/)
{
    const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    for (GuardedRange& range : guardedRanges) {
        char* start = range.start;
        const std::size_t offset = address - reinterpret_cast<std::uintptr_t>(start);
        if (!start || offset >= range.size)
            continue;
        range.faulted = true;
        const std::size_t page = offset - offset % systemPageSize;
        if (mmap(start + page, range.size - page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
            MAP_FAILED)
            return;
    }
    sigaction(SIGBUS, &earlierBusAction, nullptr);
    std::raise(SIGBUS);
}

GuardedRange* takeGuard()
{
    static std::once_flag installed;
    std::call_once(installed, [] {
        systemPageSize = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        struct sigaction action{};
        action.sa_sigaction = onBusError;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &action, &earlierBusAction);
    });
    for (GuardedRange& range : guardedRanges) {
        if (!range.taken.exchange(true))
            return &range;
    }
    return nullptr;
}

class MappedFile final : public Storage {
public:
    MappedFile(File file, char* start, std::size_t size, GuardedRange& guard)
        : file_(std::move(file)), bytes_(start, size), guard_(guard)
    {
        fstat(fileno(file_.get()), &opened_);
        const auto changed = std::chrono::system_clock::from_time_t(opened_.st_ctim.tv_sec) +
                             std::chrono::nanoseconds(opened_.st_ctim.tv_nsec);
        isSettled_ = isSettled(std::chrono::time_point_cast<std::chrono::system_clock::duration>(changed));
        guard_.faulted = false;
        guard_.size = size;
        guard_.start = start;
    }

    ~MappedFile() override
    {
        munmap(guard_.start.exchange(nullptr), bytes_.size());
        guard_.taken = false;
    }

    [[nodiscard]] Bytes bytes() const override { return bytes_; }

    [[nodiscard]] bool changed() const override
    {
        struct stat now{};
        return guard_.faulted || fstat(fileno(file_.get()), &now) != 0 ||
               static_cast<std::size_t>(now.st_size) != bytes_.size() || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
               now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec;
    }

    // No program can set the time of the last change back, as it can that of the last write.
    [[nodiscard]] std::string identity() const override
    {
        if (!isSettled_ || opened_.st_nlink == 0)
            return {};
        return fmt::format("{} {} {} {}.{} {}.{}", opened_.st_dev, opened_.st_ino, bytes_.size(),
                           opened_.st_mtim.tv_sec, opened_.st_mtim.tv_nsec, opened_.st_ctim.tv_sec,
                           opened_.st_ctim.tv_nsec);
    }

private:
    File file_;
    Bytes bytes_;
    GuardedRange& guard_;
    struct stat opened_{};
    bool isSettled_ = false;
};

}  // namespace

File open(const std::filesystem::path& path, const char* mode)
{
    return File(std::fopen(path.c_str(), mode));
}

File openUnlinked(const std::filesystem::path& folder)
{
    std::string name = (folder / "spool-XXXXXX").string();
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0)
        return nullptr;
    unlink(name.c_str());
    return File(fdopen(descriptor, "w+b"));
}

StoragePtr map(File file, std::uint64_t size)
{
    GuardedRange* guard = takeGuard();
    if (!guard) {
        errno = EMFILE;
        return nullptr;
    }
    void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, fileno(file.get()), 0);
    if (start == MAP_FAILED) {
        guard->taken = false;
        return nullptr;
    }
    return std::make_shared<MappedFile>(std::move(file), static_cast<char*>(start), size, *guard);
}

bool syncToDisk(std::FILE* file)
{
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

void lowerThreadPriority()
{
#ifdef __linux__
    constexpr int lessUrgent = 3;  // More would starve the work on a busy machine.
    static const int usual = getpriority(PRIO_PROCESS, static_cast<id_t>(getpid()));
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), usual + lessUrgent);
#endif
}

Utf8Locale::Utf8Locale()
{
    static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    earlier_ = uselocale(utf8);
}

Utf8Locale::~Utf8Locale()
{
    uselocale(static_cast<locale_t>(earlier_));
}

void setBinary(std::FILE* /*file*/) {}

bool isTerminal(std::FILE* file)
{
    return isatty(fileno(file)) != 0;
}

std::vector<std::string> arguments(int argc, char** argv)
{
    return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

std::filesystem::path pathFromEnvironment(const char* variable)
{
    const char* value = std::getenv(variable);
    return value ? value : "";
}

std::filesystem::path cacheFolder()
{
    if (const auto cache = pathFromEnvironment("XDG_CACHE_HOME"); !cache.empty())
        return cache / "tracelane";
    if (const auto home = pathFromEnvironment("HOME"); access(home.c_str(), W_OK) == 0)
        return home / ".cache" / "tracelane";
    return "/var/tmp";
}

bool makePrivateFolder(const std::filesystem::path& folder)
{
    std::error_code shownByStatus;
    std::filesystem::create_directories(folder.parent_path(), shownByStatus);
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

}  // namespace tracelane::platform

#endif
