#include "core/io/output.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/platform.h"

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
    : name_(pathText(target))
{
    // Through any link, so that the file is replaced and the link stays.
    std::error_code unresolved;
    target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(target, unresolved), unresolved);
    if (unresolved)
        target_ = target;
    for (const std::filesystem::path& input : inputs) {
        if (isPartOfInput(target_, input))
            throw Error(name_, "it is an input, which is never overwritten", "Choose another name for the output");
    }

    const auto status = std::filesystem::status(target, unresolved);
    if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
        file_ = platform::open(target, "wb").release();
    } else {
        if (std::filesystem::exists(status) && !platform::open(target, "ab"))
            fail(errno);  // Renaming would get round a read-only file's protection.
        draft_ = target_.parent_path() / fmt::format(".tracelane-{:08x}.part", std::random_device()());
        file_ = platform::open(draft_, "wb").release();
    }
    if (!file_)
        fail(errno);
    if (std::filesystem::is_regular_file(status))
        std::filesystem::permissions(draft_, status.permissions(), unresolved);
}

FileOutput::~FileOutput()
{
    if (file_)
        std::fclose(file_);
    std::error_code ignored;
    if (!draft_.empty())
        std::filesystem::remove(draft_, ignored);
}

void FileOutput::write(Bytes bytes)
{
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        fail(errno);
}

void FileOutput::commit()
{
    if (std::fflush(file_) != 0 || (!draft_.empty() && !platform::syncToDisk(file_)))
        fail(errno);
    if (std::fclose(std::exchange(file_, nullptr)) != 0)
        fail(errno);
    if (draft_.empty())
        return;
    std::error_code error;
    std::filesystem::rename(draft_, target_, error);
    if (error)
        fail(error.default_error_condition().value());
    draft_.clear();
}

void FileOutput::fail(int errorNumber) const
{
    failToWrite(name_, errorNumber);
}

}  // namespace tracelane
