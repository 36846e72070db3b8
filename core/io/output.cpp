#include "core/io/output.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/io/archive.h"
#include "core/io/draft.h"

#include <cerrno>
#include <fmt/format.h>
#include <random>
#include <utility>

namespace tracelane {
namespace {

[[noreturn]] void failToWrite(const std::string& name, int errorNumber)
{
    if (errorNumber == EPIPE)
        throw OutputClosed();
    const bool noRoom = errorNumber == ENOSPC || errorNumber == EFBIG;
    throw Error(name, fmt::format("it cannot be written ({})", std::generic_category().message(errorNumber)),
                noRoom ? "Free some space, or write to another disk"
                       : "Choose a file in a folder that exists and that you may write to");
}

bool isPartOfInput(const std::filesystem::path& target, const std::filesystem::path& input)
{
    std::error_code missing;
    if (input == "-")
        return std::filesystem::is_regular_file(target, missing) &&
               std::filesystem::equivalent(target, "/dev/stdin", missing);
    if (std::filesystem::equivalent(target, input, missing))
        return true;
    return std::filesystem::exists(target, missing) &&
           std::filesystem::equivalent(target.parent_path(), input, missing);
}

// /dev/fd/N, which is /proc/PID/fd/N on Linux. It looks like a link, but stands for an open file.
bool isDescriptor(const std::filesystem::path& resolved)
{
    const std::filesystem::path folder = resolved.parent_path();
    return folder == "/dev/fd" || (folder.filename() == "fd" && pathText(folder).starts_with("/proc/"));
}

// Where the path leads, whether or not a file is there yet. It stops at a descriptor.
std::filesystem::path followLinks(std::filesystem::path path)
{
    constexpr int mostLinks = 40;
    std::error_code error;
    for (int links = 0; links < mostLinks; ++links) {
        const auto folder = std::filesystem::canonical(std::filesystem::absolute(path, error).parent_path(), error);
        if (error)
            break;
        path = folder / path.filename();
        if (isDescriptor(path) || !std::filesystem::is_symlink(path, error))
            break;
        path = folder / std::filesystem::read_symlink(path, error);
    }
    return path;
}

platform::File openDescriptor(const std::filesystem::path& path)
{
    std::error_code unknown;
    const std::string name = pathText(path.filename());
    std::string_view digits = name;
    const std::optional<int> number = scan::takeNumber<int>(digits);
    const bool isOwn = number && digits.empty() && std::filesystem::equivalent(path.parent_path(), "/dev/fd", unknown);
    return isOwn ? platform::duplicateForWriting(*number) : platform::open(path, "ab");
}

}  // namespace

StandardOutput::StandardOutput()
{
    platform::setBinary(stdout);
}

void StandardOutput::write(Bytes bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
        failToWrite("standard output", errno);
}

void StandardOutput::commit()
{
    if (std::fflush(stdout) != 0)
        failToWrite("standard output", errno);
}

FileOutput::FileOutput(const std::filesystem::path& target, std::span<const std::filesystem::path> inputs)
    : name_(pathText(target)), target_(followLinks(target))
{
    for (const std::filesystem::path& input : inputs) {
        if (isPartOfInput(target_, splitMemberPath(input).file))
            throw Error(name_, "it is an input, which is never overwritten", "Choose another name for the output");
    }

    std::error_code unresolved;
    const auto status = std::filesystem::symlink_status(target_, unresolved);
    if (isDescriptor(target_)) {
        file_ = openDescriptor(target_).release();
    } else if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
        file_ = platform::open(target_, "wb").release();
    } else {
        if (std::filesystem::exists(status) && !platform::open(target_, "ab"))
            fail(errno);  // Renaming would get round a read-only file's protection.
        draft_ = std::make_unique<platform::Draft>(target_.parent_path() /
                                                   fmt::format(".tracelane-{:08x}.part", std::random_device()()));
        file_ = draft_->create(target_).release();
    }
    if (!file_)
        fail(errno);
}

FileOutput::~FileOutput()
{
    if (file_)
        std::fclose(file_);
}

bool FileOutput::isTerminal() const
{
    return platform::isTerminal(file_);
}

void FileOutput::write(Bytes bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        fail(errno);
}

void FileOutput::commit()
{
    if (std::fflush(file_) != 0 || (draft_ && !platform::syncToDisk(file_)))
        fail(errno);
    if (std::fclose(std::exchange(file_, nullptr)) != 0)
        fail(errno);
    if (!draft_)
        return;
    std::error_code error;
    std::filesystem::rename(draft_->path(), target_, error);
    if (error)
        fail(error.default_error_condition().value());
}

void FileOutput::fail(int errorNumber) const
{
    failToWrite(name_, errorNumber);
}

}  // namespace tracelane
