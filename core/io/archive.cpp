#include "core/io/archive.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/decompress.h"
#include "core/io/platform.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <utility>

namespace tracelane {

bool isArchive(Bytes file)
{
    constexpr std::size_t tarMagicOffset = 257;
    const Bytes tarMagic = file.substr(std::min(file.size(), tarMagicOffset), 8);
    return file.starts_with("PK\x03\x04") || file.starts_with("PK\x05\x06") ||
           tarMagic.starts_with(Bytes("ustar\0", 6)) || tarMagic == Bytes("ustar  \0", 8);
}

bool isPackedStream(Bytes file)
{
    const bool isBzip2 = file.starts_with("BZh") && file.size() > 4 && file.substr(4).starts_with("1AY&SY");
    return isBzip2 || file.starts_with("\xfd\x37zXZ") || file.starts_with("\x04\x22\x4d\x18") ||
           file.starts_with("\x02\x21\x4c\x18");
}

ArchiveReader::ArchiveReader(Bytes file, std::string inputName, std::uint64_t maxOutput, const Job& job)
    : archive_(archive_read_new()), file_(file), inputName_(std::move(inputName)), maxOutput_(maxOutput), job_(job),
      room_(std::size_t{64} << 10, '\0')
{
    if (!archive_)
        throw std::bad_alloc();
    if (isArchive(file)) {
        archive_read_support_format_zip(archive_);
        archive_read_support_format_tar(archive_);
    } else {
        archive_read_support_filter_xz(archive_);
        archive_read_support_filter_bzip2(archive_);
        archive_read_support_filter_lz4(archive_);
        archive_read_support_format_raw(archive_);
        archive_read_support_format_empty(archive_);
    }
}

ArchiveReader::~ArchiveReader()
{
    archive_read_free(archive_);
}

std::optional<std::string> ArchiveReader::next()
{
    const platform::Utf8Locale forNames;
    if (!std::exchange(isOpen_, true) && archive_read_open_memory(archive_, file_.data(), file_.size()) != ARCHIVE_OK)
        fail();
    for (archive_entry* entry = nullptr;;) {
        job_.checkStop();
        const int result = archive_read_next_header(archive_, &entry);
        if (result == ARCHIVE_EOF)
            return std::nullopt;
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
            fail();
        if (++entries_ > limits::archiveMembers) {
            throw Error(inputName_, fmt::format("it holds more than the limit of {} files", limits::archiveMembers),
                        "Unpack it yourself and open the recording");
        }
        if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
            continue;
        isEncrypted_ = archive_entry_is_encrypted(entry) != 0;
        const char* utf8 = archive_entry_pathname_utf8(entry);
        const char* stored = utf8 ? utf8 : archive_entry_pathname(entry);
        // ARCHIVE::MEMBER is handled as a path, so the name must not lead out of it.
        std::string name;
        const auto path = pathFromText(printable(stored ? stored : "")).lexically_normal().relative_path();
        for (const auto& part : path) {
            if (part != ".." && part != "." && !part.empty())
                name += (name.empty() ? "" : "/") + pathText(part);
        }
        return name.empty() ? fmt::format("file-{}", entries_) : name;
    }
}

void ArchiveReader::read(const std::function<void(Bytes)>& sink, std::uint64_t wanted)
{
    if (isEncrypted_)
        throw Error(inputName_, "it is protected by a password", "Unpack it yourself and open the recording");
    for (std::uint64_t given = 0; given < wanted;) {
        job_.report("Unpacking",
                    static_cast<double>(archive_filter_bytes(archive_, -1)) / static_cast<double>(file_.size()));
        const la_ssize_t size = archive_read_data(archive_, room_.data(), room_.size());
        if (size < 0)
            fail();
        if (size == 0)
            return;
        given += static_cast<std::uint64_t>(size);
        unpacked_ += static_cast<std::uint64_t>(size);
        if (unpacked_ > maxOutput_)
            throw unpacksToTooMuch(inputName_);
        sink({room_.data(), static_cast<std::size_t>(size)});
    }
}

void ArchiveReader::fail() const
{
    const char* reason = archive_error_string(archive_);
    throw Malformed(fmt::format("the packed data is cut short or damaged{}",
                                reason ? fmt::format(" ({})", printable(reason)) : ""));
}

MemberPath splitMemberPath(const std::filesystem::path& path)
{
    const std::string text = pathText(path);
    std::error_code missing;
    if (text.find(memberSeparator) == std::string::npos || std::filesystem::exists(path, missing))
        return {path, ""};
    for (auto at = text.find(memberSeparator); at != std::string::npos; at = text.find(memberSeparator, at + 1)) {
        const std::filesystem::path file = pathFromText(text.substr(0, at));
        if (file == "-" || (std::filesystem::exists(file, missing) && !std::filesystem::is_directory(file, missing)))
            return {file, text.substr(at + memberSeparator.size())};
    }
    return {path, ""};
}

}  // namespace tracelane
