#pragma once

#include "core/io/platform.h"

namespace tracelane::platform {

// A new file that is meant to take another's place. Unless it has been renamed, it is removed with this object, or
// by a signal that ends the program, such as Ctrl+C.
class Draft {
public:
    explicit Draft(std::filesystem::path path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    // Creates it, with the owner, group and permissions of `model` if that exists, as far as the user may set them.
    [[nodiscard]] File create(const std::filesystem::path& model) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

// For a program that is about to end at once.
void removeAllDrafts();

// A second handle of a descriptor that the program was given, sharing its position. Null unless it may be written to.
[[nodiscard]] File duplicateForWriting(int descriptor);

// A closed pipe or a file past its size limit then fails the write instead of killing the program.
void makeWriteSignalsErrors();

}  // namespace tracelane::platform
