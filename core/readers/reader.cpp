#include "core/readers/reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/archive.h"
#include "core/io/decompress.h"
#include "core/readers/archive_members.h"
#include "core/readers/blktrace/blktrace_readers.h"
#include "core/readers/cache/index_cache.h"
#include "core/readers/chrome/chrome_reader.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/file_sets.h"
#include "core/readers/perf/perf_reader.h"
#include "core/readers/perfetto/perfetto_reader.h"
#include "core/readers/text/text_reader.h"
#include "core/readers/tracedat/tracedat_reader.h"
#include "core/readers/unwrap.h"
#include "core/tracepoint/tracefs.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

// In the order in which they are asked.
const std::array readers{
    &perfReader,   &traceDatReader, &blktraceReader,  &perfettoReader,
    &chromeReader, &blkparseReader, &blkTracerReader, &textReader,
};

[[noreturn]] void refuseUnknown(const std::string& name, Bytes file)
{
    if (file.empty())
        throw Error(name, "it is empty", "Check that the recorder ran, and copy the file again");
    if (file.starts_with("PERFFILE"))
        throw Error(name, "it is a perf.data in the obsolete PERFFILE format",
                    "Record again with a perf newer than 2012");
    if (file.starts_with("SIMPLEPERF"))
        throw Error(name, "it is a report by `simpleperf report-sample`, without tracepoint fields",
                    "Open the perf.data that it was made from");
    if (file.substr(0, 4096).find("PERFILE2") != Bytes::npos)
        throw Error(name, "it is a perf.data with other text in front of it", "Copy it again, with `adb pull`");
    if (file.starts_with("7z\xbc\xaf") || file.starts_with("Rar!"))
        throw Error(name, "it is a 7z or rar archive", "Unpack it and open the recording inside");
    throw Error(name, "it is not a recording of any kind that Tracelane knows",
                "Open a perf.data, a trace.dat, ftrace text, blktrace's files or a Perfetto or Chrome trace");
}

const Reader* readerOf(Bytes file)
{
    const auto* reader = std::ranges::find_if(readers, [&](const Reader* known) { return known->recognises(file); });
    return reader == readers.end() ? nullptr : *reader;
}

// The text reader takes any page, to say what it lacks. An archive's other pages are no recordings.
bool isRecording(Bytes start)
{
    const bool isPage =
        scan::trimmed(start).starts_with('<') && (scan::contains(start, "<html") || scan::contains(start, "<HTML"));
    return readerOf(start) && (!isPage || scan::contains(start, "System Trace") ||
                               scan::contains(start, "trace-data") || scan::contains(start, "trace-viewer"));
}

std::shared_ptr<Trace> readFiles(const std::string& name, RecordingFiles files, const ReadOptions& options,
                                 const Job& job)
{
    if (const std::string missing = missingFromFileSet(files.names); !missing.empty()) {
        files.problems.push_back({"missing_parts", Severity::Warning, 1,
                                  fmt::format("There is no {}, so that CPU's events are missing unless it was offline. "
                                              "Copy all of blktrace's files into one folder.",
                                              printable(missing))});
    }
    std::vector<StoragePtr> parts(files.contents.begin() + 1, files.contents.end());
    const ReaderInput input{name, files.contents.front(), std::move(parts), options, job};
    const Bytes file = input.storage->bytes();
    refuseMangled(name, file);
    const Reader* reader = readerOf(file);
    if (!reader)
        refuseUnknown(name, file);

    TraceBuilder builder(name);
    for (Problem& problem : files.problems)
        builder.addProblem(std::move(problem));
    try {
        StoragePtr payloads = reader->read(input, builder);
        if (input.storage->changed() || std::ranges::any_of(input.parts, &Storage::changed))
            throw changedWhileReading(name);
        if (!files.member.empty())
            builder.info.details.emplace_back("Archive member", files.member);
        builder.info.isPreview = options.previewBytes != 0;
        if (!options.kallsyms.empty())
            builder.symbols.functions = options.kallsyms;
        return builder.finish(std::move(payloads), job);
    } catch (const Malformed& malformed) {
        if (input.storage->changed())
            throw changedWhileReading(name);
        throw Error(name, malformed.what(), "Copy the file again (from a phone, with `adb pull`), or record again");
    }
}

void unwrapFiles(const std::string& name, RecordingFiles& files, std::uint64_t maxBytes, const Job& job)
{
    const bool isPerfFolder = !files.names.empty() && files.names.front() == "data";
    for (StoragePtr& content : std::span(files.contents).first(isPerfFolder ? 1 : files.contents.size())) {
        content = unwrap(name, std::move(content), files.problems, job, maxBytes);
        maxBytes -= std::min<std::uint64_t>(maxBytes, content->bytes().size());
    }
    // blktrace leaves an empty file for a CPU with no I/O.
    if (!isPerfFolder)
        std::ranges::stable_partition(files.contents, [](const StoragePtr& one) { return !one->bytes().empty(); });
}

std::shared_ptr<Trace> readInput(const std::string& name, RecordingFiles files, const ReadOptions& options,
                                 const Job& job)
{
    std::uint64_t packedBytes = 0;
    for (const StoragePtr& content : files.contents)
        packedBytes += content->bytes().size();
    const std::uint64_t maxBytes = unpackLimit(packedBytes);
    unwrapFiles(name, files, maxBytes, job);

    const std::string archiveName =
        name.substr(0, name.size() - (files.member.empty() ? 0 : files.member.size() + memberSeparator.size()));
    if (const StoragePtr archive = files.contents.front(); isArchive(archive->bytes())) {
        const Problems outer = std::move(files.problems);
        files = unpackRecording({archiveName, archive, maxBytes, isRecording}, files.member, job);
        if (archive->changed())
            throw changedWhileReading(archiveName);
        if (files.problems.empty())
            files.problems = outer;
        unwrapFiles(name, files, maxBytes, job);
    } else if (!files.member.empty()) {
        throw Error(archiveName, "it is no zip or tar archive, so it has no members", "Open it by its own name");
    }
    return readFiles(name, std::move(files), options, job);
}

// A file, with those beside it that belong to it, or the recording that a folder is.
RecordingFiles openFiles(const std::filesystem::path& path, const Job& job)
{
    std::error_code unreadable;
    const bool isFolder = path != "-" && std::filesystem::is_directory(path, unreadable);
    const std::string picked = isFolder ? "" : pathText(path.filename());
    if (!isFolder && !(mayLeadFileSet(picked) && std::filesystem::exists(path, unreadable)))
        return {.contents = {openFile(path, job)}};

    const std::filesystem::path folder = isFolder ? path : path.parent_path();
    std::set<std::string> names{picked};
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        if (entry.is_regular_file(unreadable))
            names.insert(pathText(entry.path().filename()));
    }
    RecordingFiles files{.names = fileSetOf(std::vector(names.begin(), names.end()), picked)};
    if (files.names.empty()) {
        throw Error(pathText(path), "it is a folder, and not one that blktrace or `perf record --threads` made",
                    "Open a file in it");
    }
    for (const std::string& name : files.names)
        files.contents.push_back(openFile(folder / pathFromText(name), job));
    return files;
}

}  // namespace

TracePtr readTrace(const std::filesystem::path& path, const ReadOptions& options, const Job& job, CacheUse cacheUse)
{
    const auto [file, member] = splitMemberPath(path);
    RecordingFiles files = openFiles(file, job);
    files.member = member;
    const std::string name = path == "-" ? "standard input" : pathText(path);
    const CacheKey key{name, file, member, files.contents.front()};

    // The cache checks one file, so it takes no index that others went into.
    const bool usesCache =
        cacheUse != CacheUse::None && files.contents.size() == 1 && options.formats.empty() && options.kallsyms.empty();
    IndexCache cache = usesCache ? IndexCache::ofUser() : IndexCache{.mostBytes = 0};
    cache.isReadOnly = cacheUse == CacheUse::Find;
    TracePtr trace = cache.find(key, job);
    if (!trace) {
        const std::shared_ptr<Trace> read = readInput(name, std::move(files), options, job);
        releaseFreedMemory();
        // A command must wait for what it writes, so it keeps results only of a recording that is asked about again.
        if (cacheUse == CacheUse::FindOrKeep)
            cache.leastWork = std::chrono::nanoseconds::max();
        cache.keep(key, *read);
        trace = read;
    }
    if (trace->cache() && cacheUse == CacheUse::FindOrKeep)
        trace->cache()->startWriting();
    return trace;
}

TracePtr readTrace(const std::string& name, StoragePtr storage, const ReadOptions& options, const Job& job)
{
    return readInput(name, {.contents = {std::move(storage)}}, options, job);
}

TracePtr readPreview(const std::filesystem::path& path, std::uint64_t bytes, ReadOptions options, const Job& job)
{
    constexpr std::uint64_t worthwhileRatio = 4;
    std::error_code notRegular;
    if (const auto size = std::filesystem::file_size(path, notRegular); notRegular || size / worthwhileRatio < bytes)
        return nullptr;
    if (mayLeadFileSet(pathText(path.filename())))
        return nullptr;
    try {
        StoragePtr storage = openFile(path, job);
        if (isWrapped(storage->bytes()) || isArchive(storage->bytes()))
            return nullptr;
        options.previewBytes = bytes;
        TracePtr preview = readTrace(pathText(path), std::move(storage), options, job);
        return preview->size() > 0 ? preview : nullptr;
    } catch (const Error&) {
        return nullptr;  // Reading the whole file will say what is wrong.
    }
}

std::vector<EventFormat> readFormats(const std::filesystem::path& source, const Job& job)
{
    std::vector<EventFormat> formats;
    if (looksLikeTracefs(source)) {
        formats = readTracefs(source).formats;
    } else {
        const TracePtr trace = readTrace(source, {}, job);
        for (const EventType& type : trace->types()) {
            if (!type.format.source.empty() && trace->info().hasRawPayloads)
                formats.push_back(type.format);
        }
    }
    if (formats.empty()) {
        throw Error(pathText(source), "it holds no tracepoint formats",
                    "Give a complete recording made as root, or a copy of /sys/kernel/tracing");
    }
    return formats;
}

SymbolMap readKallsyms(const std::filesystem::path& path, const Job& job)
{
    const std::string name = pathText(path);
    Problems problems;
    const StoragePtr storage = unwrap(name, openFile(path, job), problems, job);
    if (!problems.empty())
        throw Error(name, "it is cut short or damaged", "Copy it again");
    SymbolMap symbols = SymbolMap::fromKallsyms(storage->bytes());
    if (symbols.empty()) {
        throw Error(name, "it holds no symbols with addresses",
                    "Copy /proc/kallsyms as root, after `echo 0 > /proc/sys/kernel/kptr_restrict`");
    }
    return symbols;
}

}  // namespace tracelane
