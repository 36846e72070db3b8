#pragma once

#include "core/io/storage.h"

#include <chrono>
#include <vector>

// What core/io needs of the operating system. Failures set errno.
namespace tracelane::platform {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, FileCloser>;

[[nodiscard]] File open(const std::filesystem::path& path, const char* mode);

// A new file in the folder that has no name, or loses it when closed.
[[nodiscard]] File openUnlinked(const std::filesystem::path& folder);

// Maps the first `size` bytes, which must be more than none. Null on failure.
[[nodiscard]] StoragePtr map(File file, std::uint64_t size);

[[nodiscard]] bool syncToDisk(std::FILE* file);

// Lets other threads go before this one and those that it starts, where the system can tell threads apart.
void lowerThreadPriority();

// While it lives, the C library takes this thread's text for UTF-8, whatever the user's locale.
class Utf8Locale {
public:
    Utf8Locale();
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale();

private:
    [[maybe_unused]] void* earlier_ = nullptr;
};

// Stops standard input or output from translating line ends.
void setBinary(std::FILE* file);

// Whether a person is watching: a terminal that can redraw a line.
[[nodiscard]] bool isTerminal(std::FILE* file);

// The arguments of main() after the program's name, as UTF-8.
[[nodiscard]] std::vector<std::string> arguments(int argc, char** argv);

// Empty if the variable is not set.
[[nodiscard]] std::filesystem::path pathFromEnvironment(const char* variable);

[[nodiscard]] std::filesystem::path cacheFolder();

// Makes it if it is missing. False unless it is this user's, and nobody else can look into it.
[[nodiscard]] bool makePrivateFolder(const std::filesystem::path& folder);

// Whether a write from now on would show in a file's time, which is kept in steps of up to 2 seconds.
[[nodiscard]] inline bool isSettled(std::chrono::system_clock::time_point changed)
{
    using namespace std::chrono;
    const bool isCoarse = changed.time_since_epoch() % seconds(1) == seconds(0);
    return system_clock::now() - changed > milliseconds(isCoarse ? 2'100 : 20);
}

}  // namespace tracelane::platform
