#include "tests/support/archive_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <memory>
#include <stdexcept>

namespace tracelane::test {

std::string archived(const char* format, const ArchiveMembers& members, const char* filter)
{
    std::string bytes;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(), archive_write_free);
    const auto check = [&](la_ssize_t result) {
        if (result < ARCHIVE_WARN)
            throw std::runtime_error(archive_error_string(writer.get()));
    };
    check(archive_write_set_format_by_name(writer.get(), format));
    if (filter)
        check(archive_write_add_filter_by_name(writer.get(), filter));
    check(archive_write_set_bytes_in_last_block(writer.get(), 1));
    const auto append = [](archive*, void* target, const void* data, std::size_t size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
    for (const auto& [name, content] : members) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
        check(archive_write_header(writer.get(), entry.get()));
        check(archive_write_data(writer.get(), content.data(), content.size()));
    }
    check(archive_write_close(writer.get()));
    return bytes;
}

std::string packedWith(const char* filter, const std::string& bytes)
{
    return archived("raw", {{"data", bytes}}, filter);
}

}  // namespace tracelane::test
