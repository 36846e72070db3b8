#ifdef _WIN32

#include "core/base/text.h"
#include "core/io/platform.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <random>
#include <sys/stat.h>

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

#include <shellapi.h>

namespace tracelane::platform {
namespace {

HANDLE handleOf(std::FILE* file)
{
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

// Windows lets nobody shorten a mapped file, so its pages cannot vanish. They can still be written to.
class MappedFile final : public Storage {
public:
    MappedFile(File file, const char* start, std::size_t size) : file_(std::move(file)), bytes_(start, size)
    {
        GetFileInformationByHandle(handleOf(file_.get()), &opened_);
        FILE_BASIC_INFO basic{};
        if (!GetFileInformationByHandleEx(handleOf(file_.get()), FileBasicInfo, &basic, sizeof basic))
            return;
        using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
        constexpr std::chrono::seconds from1601To1970(11'644'473'600);
        const Ticks changed(std::max(basic.ChangeTime.QuadPart, basic.LastWriteTime.QuadPart));
        if (isSettled(std::chrono::system_clock::time_point(changed - from1601To1970))) {
            identity_ =
                fmt::format("{} {} {} {} {} {}", opened_.dwVolumeSerialNumber, opened_.nFileIndexHigh,
                            opened_.nFileIndexLow, size, basic.LastWriteTime.QuadPart, basic.ChangeTime.QuadPart);
        }
    }

    ~MappedFile() override { UnmapViewOfFile(bytes_.data()); }

    [[nodiscard]] Bytes bytes() const override { return bytes_; }

    [[nodiscard]] bool changed() const override
    {
        BY_HANDLE_FILE_INFORMATION now{};
        if (!GetFileInformationByHandle(handleOf(file_.get()), &now))
            return true;
        // Our own spool's write time may be brought up to date after it is mapped.
        const bool isSpool = (now.dwFileAttributes & FILE_ATTRIBUTE_TEMPORARY) != 0;
        return (std::uint64_t{now.nFileSizeHigh} << 32 | now.nFileSizeLow) != bytes_.size() ||
               (!isSpool && CompareFileTime(&now.ftLastWriteTime, &opened_.ftLastWriteTime) != 0);
    }

    [[nodiscard]] std::string identity() const override { return identity_; }

private:
    File file_;
    Bytes bytes_;
    BY_HANDLE_FILE_INFORMATION opened_{};
    std::string identity_;
};

// The console outlives the program, so it gets its code page back.
class Utf8Console {
public:
    Utf8Console() { SetConsoleOutputCP(CP_UTF8); }
    ~Utf8Console() { SetConsoleOutputCP(earlier_); }

private:
    UINT earlier_ = GetConsoleOutputCP();
};

const Utf8Console utf8Console;

}  // namespace

File open(const std::filesystem::path& path, const char* mode)
{
    return File(_wfopen(path.c_str(), pathFromText(mode).c_str()));
}

File openUnlinked(const std::filesystem::path& folder)
{
    std::random_device random;
    const std::filesystem::path name = folder / fmt::format("spool-{:08x}{:08x}", random(), random());
    const int descriptor = _wopen(
        name.c_str(), _O_CREAT | _O_EXCL | _O_RDWR | _O_BINARY | _O_TEMPORARY | _O_SHORT_LIVED, _S_IREAD | _S_IWRITE);
    return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "w+b"));
}

StoragePtr map(File file, std::uint64_t size)
{
    const HANDLE mapping = CreateFileMappingW(handleOf(file.get()), nullptr, PAGE_READONLY, 0, 0, nullptr);
    const void* start = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : nullptr;
    if (!start)
        errno = GetLastError() == ERROR_NOT_ENOUGH_MEMORY ? ENOMEM : EIO;
    if (mapping)
        CloseHandle(mapping);  // The view keeps it alive.
    return start ? std::make_shared<MappedFile>(std::move(file), static_cast<const char*>(start), size) : nullptr;
}

bool syncToDisk(std::FILE* file)
{
    return _commit(_fileno(file)) == 0;
}

void lowerThreadPriority()
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

// Names are wide characters here, which no locale touches.
Utf8Locale::Utf8Locale() = default;
Utf8Locale::~Utf8Locale() = default;

void setBinary(std::FILE* file)
{
    _setmode(_fileno(file), _O_BINARY);
}

bool isTerminal(std::FILE* file)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(file), &mode) != 0;  // _isatty is true of NUL too.
}

// argv is in the system's code page, which cannot hold every name.
std::vector<std::string> arguments(int /*argc*/, char** /*argv*/)
{
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int index = 1; index < count; ++index)
        words.push_back(pathText(wide[index]));
    LocalFree(wide);
    return words;
}

std::filesystem::path pathFromEnvironment(const char* variable)
{
    const wchar_t* value = _wgetenv(pathFromText(variable).c_str());
    return value ? value : L"";
}

std::filesystem::path cacheFolder()
{
    for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA", "TEMP"}) {
        if (const auto folder = pathFromEnvironment(variable); !folder.empty())
            return folder / "tracelane";
    }
    return ".";
}

// It inherits the permissions of the user's own application data.
bool makePrivateFolder(const std::filesystem::path& folder)
{
    std::error_code failed;
    std::filesystem::create_directories(folder, failed);
    return !failed;
}

}  // namespace tracelane::platform

#endif
