#pragma once

#include "core/io/archive.h"

#include <filesystem>

namespace tracelane::ui {

// Enough about the file at a path to notice that it has been replaced.
struct FileStamp {
    bool exists = false;  // False for a pipe too, which cannot be read again.
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    [[nodiscard]] static FileStamp of(const std::filesystem::path& recording)
    {
        const std::filesystem::path path = splitMemberPath(recording).file;
        std::error_code error;
        if (!std::filesystem::is_regular_file(path, error) && !std::filesystem::is_directory(path, error))
            return {};
        return {true, std::filesystem::file_size(path, error), std::filesystem::last_write_time(path, error)};
    }

    bool operator==(const FileStamp&) const = default;
};

}  // namespace tracelane::ui
