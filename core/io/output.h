#pragma once

#include "core/base/bytes.h"

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

namespace tracelane {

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

// Writes beside the target and replaces it at commit(). Without a commit the target stays as it was.
class FileOutput final : public Output {
public:
    // Refuses a target that is one of the inputs, or lies in an input folder.
    explicit FileOutput(const std::filesystem::path& target, std::span<const std::filesystem::path> inputs = {});
    ~FileOutput() override;

    void write(Bytes bytes) override;
    void commit() override;

private:
    [[noreturn]] void fail(int errorNumber) const;

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path draft_;  // Empty for a device or a pipe, which is written directly.
    std::FILE* file_ = nullptr;
};

}  // namespace tracelane
