#include "core/io/storage.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/platform.h"

#include <cerrno>
#include <fmt/format.h>
#include <utility>

namespace tracelane {
namespace {

constexpr std::size_t spoolMemoryBytes = std::size_t{4} << 20;

class OwnedBytes final : public Storage {
public:
    explicit OwnedBytes(std::string content) : content_(std::move(content)) {}
    [[nodiscard]] Bytes bytes() const override { return content_; }

private:
    std::string content_;
};

[[noreturn]] void failToRead(const std::string& name, int errorNumber)
{
    if (errorNumber == ENOENT)
        throw Error(name, "there is no such file", "Check the path");
    if (errorNumber == EACCES || errorNumber == EPERM)
        throw Error(name, "permission to read it is denied", "Make it readable (chmod or chown), or run as its owner");
    if (errorNumber == ENOMEM)
        throw Error(name, "there is not enough memory to map it", "Raise the limit on address space (ulimit -v)");
    throw Error(name, fmt::format("it cannot be read ({})", std::generic_category().message(errorNumber)),
                "Check that it is an ordinary file on a working disk");
}

[[noreturn]] void failToSpool(const std::string& name, int errorNumber)
{
    throw Error(name,
                fmt::format("it cannot be unpacked into {} ({})", pathText(platform::cacheFolder()),
                            std::generic_category().message(errorNumber)),
                "Free some space there, or set XDG_CACHE_HOME to a folder with room");
}

[[noreturn]] void refuseSize(const std::string& name, std::uint64_t limit)
{
    throw Error(name, fmt::format("it is larger than the limit of {} bytes", limit),
                "Check that it is the right file, or make a smaller one");
}

void readToEnd(std::FILE* file, const std::string& name, const std::function<void(Bytes)>& sink)
{
    std::string piece(std::size_t{64} << 10, '\0');
    while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file))
        sink({piece.data(), size});
    if (std::ferror(file))
        failToRead(name, errno);
}

StoragePtr spoolStream(std::FILE* file, const std::string& name, const Job& job)
{
    Spool spool(name);
    readToEnd(file, name, [&](Bytes piece) {
        job.checkStop();
        spool.append(piece);
    });
    return spool.finish();
}

platform::File openToRead(const std::filesystem::path& path)
{
    platform::File file = platform::open(path, "rb");
    if (!file)
        failToRead(pathText(path), errno);
    return file;
}

}  // namespace

StoragePtr openFile(const std::filesystem::path& path, const Job& job)
{
    if (path == "-") {
        platform::setBinary(stdin);
        return spoolStream(stdin, "standard input", job);
    }

    const std::string name = pathText(path);
    platform::File file = openToRead(path);
    std::error_code notRegular;
    const std::uint64_t size = std::filesystem::file_size(path, notRegular);
    if (notRegular || size == 0)  // Files under /proc and /sys claim to be empty.
        return spoolStream(file.get(), name, job);
    if (size >= limits::fileBytes)
        refuseSize(name, limits::fileBytes);
    StoragePtr storage = platform::map(std::move(file), size);
    if (!storage)
        failToRead(name, errno);
    return storage;
}

StoragePtr storageOf(std::string bytes)
{
    return std::make_shared<OwnedBytes>(std::move(bytes));
}

std::string readSmallFile(const std::filesystem::path& path, std::size_t maxBytes)
{
    std::string content;
    readToEnd(openToRead(path).get(), pathText(path), [&](Bytes piece) {
        if (content.size() + piece.size() > maxBytes)
            refuseSize(pathText(path), maxBytes);
        content += piece;
    });
    return content;
}

Spool::Spool(std::string inputName) : inputName_(std::move(inputName)) {}

Spool::~Spool()
{
    if (file_)
        std::fclose(file_);
}

std::uint64_t Spool::append(Bytes bytes)
{
    const std::scoped_lock lock(mutex_);
    if (size_ + bytes.size() >= limits::fileBytes)
        refuseSize(inputName_, limits::fileBytes);
    const bool worthOwnWrite = file_ && bytes.size() >= spoolMemoryBytes / 32;
    if (!worthOwnWrite && pending_.size() + bytes.size() <= spoolMemoryBytes) {
        pending_ += bytes;
    } else {
        flush(pending_);
        pending_.clear();
        flush(bytes);
    }
    return std::exchange(size_, size_ + bytes.size());
}

std::uint64_t Spool::size() const
{
    const std::scoped_lock lock(mutex_);
    return size_;
}

void Spool::flush(Bytes bytes)
{
    if (!file_) {
        std::error_code reportedByOpen;
        std::filesystem::create_directories(platform::cacheFolder(), reportedByOpen);
        file_ = platform::openUnlinked(platform::cacheFolder()).release();
        if (!file_)
            failToSpool(inputName_, errno);
        std::setvbuf(file_, nullptr, _IONBF, 0);
    }
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        failToSpool(inputName_, errno);
}

StoragePtr Spool::finish()
{
    const std::scoped_lock lock(mutex_);
    if (!file_)
        return storageOf(std::move(pending_));
    flush(std::exchange(pending_, {}));
    StoragePtr storage = platform::map(platform::File(std::exchange(file_, nullptr)), size_);
    if (!storage)
        failToRead(inputName_, errno);
    return storage;
}

}  // namespace tracelane
