#ifdef _WIN32

#include "core/io/draft.h"

#include <cerrno>
#include <fcntl.h>
#include <io.h>
#include <mutex>
#include <set>

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

namespace tracelane::platform {
namespace {

std::mutex draftsMutex;
std::set<std::filesystem::path> liveDrafts;

// Runs on a thread of its own, before the program ends.
BOOL WINAPI removeDrafts(DWORD /*event*/)
{
    removeAllDrafts();
    return FALSE;
}

}  // namespace

void removeAllDrafts()
{
    const std::scoped_lock lock(draftsMutex);
    for (const std::filesystem::path& draft : liveDrafts)
        DeleteFileW(draft.c_str());
}

Draft::Draft(std::filesystem::path path) : path_(std::move(path))
{
    [[maybe_unused]] static const bool isHandled = SetConsoleCtrlHandler(removeDrafts, TRUE) != 0;
    const std::scoped_lock lock(draftsMutex);
    liveDrafts.insert(path_);
}

Draft::~Draft()
{
    DeleteFileW(path_.c_str());
    const std::scoped_lock lock(draftsMutex);
    liveDrafts.erase(path_);
}

// It inherits its folder's permissions. Sharing lets it be deleted while it is open.
File Draft::create(const std::filesystem::path& /*model*/) const
{
    const HANDLE file = CreateFileW(path_.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        errno = GetLastError() == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return nullptr;
    }
    return File(_fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_BINARY), "wb"));
}

File duplicateForWriting(int descriptor)
{
    const int copy = _dup(descriptor);
    return File(copy < 0 ? nullptr : _fdopen(copy, "wb"));
}

void makeWriteSignalsErrors() {}

}  // namespace tracelane::platform

#endif
