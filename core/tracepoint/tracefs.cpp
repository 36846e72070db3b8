#include "core/tracepoint/tracefs.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/io/storage.h"
#include "core/tracepoint/field_parser.h"

#include <algorithm>

namespace tracelane {

namespace fs = std::filesystem;

namespace {

fs::path eventsFolderOf(const fs::path& folder)
{
    std::error_code error;
    return fs::is_directory(folder / "events", error) ? folder / "events" : folder;
}

std::vector<fs::path> subfoldersOf(const fs::path& folder, std::error_code& error)
{
    std::vector<fs::path> folders;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->is_directory(ignored))
            folders.push_back(entry->path());
    }
    std::ranges::sort(folders);
    return folders;
}

// Anything but a regular file, a named pipe say, could keep a read waiting for ever.
std::string readTracefsFile(const fs::path& path)
{
    std::error_code error;
    if (fs::is_other(path, error))
        throw Error(pathText(path), "it is not a regular file", "Copy the folder again");
    return readSmallFile(path, limits::formatBytes);
}

std::optional<std::string> readOptionalFile(const fs::path& path)
{
    try {
        return readTracefsFile(path);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Abi abiOfTracefs(const fs::path& events)
{
    Abi abi;
    for (const Field& field : parseFields(readOptionalFile(events / "header_page").value_or(""), abi)) {
        if (field.name == "commit" && field.size == 4)
            abi.longSize = 4;
    }
    return abi;
}

void readTracefsEvent(TracefsFormats& result, const fs::path& event, Abi abi)
{
    const fs::path path = event / "format";
    try {
        EventFormat format = parseEventFormat(pathText(event.parent_path().filename()), readTracefsFile(path), abi);
        const std::string idFile = readOptionalFile(event / "id").value_or("");
        std::string_view idText = scan::trimmed(idFile);
        format.id = scan::takeNumber<std::uint64_t>(idText).value_or(format.id);
        result.formats.push_back(std::move(format));
    } catch (const Error& error) {
        result.unreadable.push_back(pathText(path) + ": " + error.cause());
    } catch (const Malformed& error) {
        result.unreadable.push_back(pathText(path) + ": " + error.what());
    }
}

[[noreturn]] void failToList(const fs::path& folder, std::error_code error)
{
    if (error == std::errc::permission_denied)
        throw Error(pathText(folder), "permission denied: only root may read the kernel's tracepoints",
                    "Run this with sudo, or give a recording or a copy of the folder");
    throw Error(pathText(folder), "the folder cannot be listed (" + error.message() + ")",
                "Give a mounted tracefs, such as /sys/kernel/tracing, or a copy of it");
}

}  // namespace

bool looksLikeTracefs(const fs::path& folder)
{
    std::error_code error;
    for (const fs::path& system : subfoldersOf(eventsFolderOf(folder), error)) {
        for (const fs::path& event : subfoldersOf(system, error)) {
            if (fs::exists(event / "format", error))
                return true;
        }
    }
    return fs::exists(eventsFolderOf(folder) / "header_page", error);
}

TracefsFormats readTracefs(const fs::path& folder)
{
    const fs::path events = eventsFolderOf(folder);
    std::error_code error;
    const std::vector<fs::path> systems = subfoldersOf(events, error);
    if (error)
        failToList(events, error);

    const Abi abi = abiOfTracefs(events);
    TracefsFormats result;
    for (const fs::path& system : systems) {
        for (const fs::path& event : subfoldersOf(system, error))
            readTracefsEvent(result, event, abi);
        if (error)
            result.unreadable.push_back(pathText(system) + ": " + error.message());
    }
    std::ranges::stable_sort(result.formats, {}, &EventFormat::fullName);
    return result;
}

}  // namespace tracelane
