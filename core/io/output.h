#pragma once

#include "core/base/bytes.h"

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace tracelane {

namespace platform {
class Draft;
}

// Where an export goes. write() and commit() throw Error, or OutputClosed.
class Output {
public:
    Output() = default;
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    virtual ~Output() = default;

    virtual void write(Bytes bytes) = 0;
    virtual void commit() {}
};

// The reader of a pipe has gone, as after `| head`. It is no failure.
class OutputClosed : public std::exception {};

class StringOutput final : public Output {
public:
    void write(Bytes bytes) override { text.append(bytes); }

    std::string text;
};

class StandardOutput final : public Output {
public:
    StandardOutput();
    void write(Bytes bytes) override;
    void commit() override;
};

// Writes beside the target and replaces it at commit(). Without a commit the target stays as it was, also if a
// signal ends the program. A descriptor such as /dev/stdout, a device or a pipe is written through, never replaced.
class FileOutput final : public Output {
public:
    // Refuses a target that is one of the inputs, or lies in an input folder.
    explicit FileOutput(const std::filesystem::path& target, std::span<const std::filesystem::path> inputs = {});
    ~FileOutput() override;

    void write(Bytes bytes) override;
    void commit() override;

    [[nodiscard]] bool isTerminal() const;
    [[nodiscard]] bool isWrittenThrough() const { return !draft_; }

private:
    [[noreturn]] void fail(int errorNumber) const;

    std::string name_;
    std::filesystem::path target_;
    std::unique_ptr<platform::Draft> draft_;
    std::FILE* file_ = nullptr;
};

}  // namespace tracelane
