#ifndef _WIN32

#include "core/io/draft.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tracelane::platform {
namespace {

// A signal handler can take no lock, hence a fixed table of atomics.
std::array<std::atomic<const char*>, 256> liveDrafts;
std::atomic<bool> isRemovingDrafts = false;

void removeDraftsAndEnd(int number)
{
    removeAllDrafts();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

// A signal that is ignored, as under nohup, or that the program handles itself, stays so.
void removeDraftsOnSignals()
{
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction current{};
        if (sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
            std::signal(number, removeDraftsAndEnd);
    }
}

void replaceLiveDraft(const char* from, const char* to)
{
    for (std::atomic<const char*>& draft : liveDrafts) {
        if (const char* expected = from; draft.compare_exchange_strong(expected, to))
            break;
    }
    while (isRemovingDrafts)
        pause();  // Another thread is ending the program, and may still read the path.
}

File streamOf(int descriptor)
{
    return File(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
}

}  // namespace

void removeAllDrafts()
{
    isRemovingDrafts = true;
    for (const std::atomic<const char*>& draft : liveDrafts) {
        if (const char* path = draft)
            unlink(path);
    }
}

Draft::Draft(std::filesystem::path path) : path_(std::move(path))
{
    removeDraftsOnSignals();
    replaceLiveDraft(nullptr, path_.c_str());
}

Draft::~Draft()
{
    unlink(path_.c_str());
    replaceLiveDraft(path_.c_str(), nullptr);
}

File Draft::create(const std::filesystem::path& model) const
{
    struct stat old{};
    const bool replaces = stat(model.c_str(), &old) == 0;
    const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (descriptor >= 0 && replaces) {
        const bool keepsGroup = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
        // What the old group was allowed is not handed to another.
        const mode_t groupBits = keepsGroup ? old.st_mode & S_IRWXG : (old.st_mode & S_IRWXO) << 3;
        fchmod(descriptor, (old.st_mode & (S_IRWXU | S_IRWXO)) | groupBits);
    }
    return streamOf(descriptor);
}

File duplicateForWriting(int descriptor)
{
    if (const int flags = fcntl(descriptor, F_GETFL); flags < 0 || (flags & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return nullptr;
    }
    return streamOf(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

void makeWriteSignalsErrors()
{
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace tracelane::platform

#endif
