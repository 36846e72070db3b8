#include "core/readers/reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/perf/perf_reader.h"
#include "core/readers/perfetto/perfetto_reader.h"
#include "core/readers/text/text_reader.h"
#include "core/readers/tracedat/tracedat_reader.h"
#include "core/readers/unwrap.h"
#include "core/tracepoint/tracefs.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {
namespace {

// In the order in which they are asked.
const std::array readers{
    &perfReader,
    &traceDatReader,
    &perfettoReader,
    &textReader,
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
    if (file.starts_with("PK\x03\x04") || file.substr(std::min<std::size_t>(file.size(), 257)).starts_with("ustar"))
        throw Error(name, "it is a zip or tar archive", "Unpack it and open the recording inside");
    throw Error(name, "it is not a recording of any kind that Tracelane knows",
                "Open a perf.data, a trace.dat, ftrace text or a Perfetto trace");
}

TracePtr readStorages(const std::string& name, StoragePtr storage, std::vector<StoragePtr> parts,
                      const ReadOptions& options, const Job& job)
{
    Problems wrapperProblems;
    const ReaderInput input{name, unwrap(name, std::move(storage), wrapperProblems, job), std::move(parts), options,
                            job};
    const Bytes file = input.storage->bytes();
    refuseMangled(name, file);
    const auto* reader = std::ranges::find_if(readers, [&](const Reader* known) { return known->recognises(file); });
    if (reader == readers.end())
        refuseUnknown(name, file);

    TraceBuilder builder(name);
    for (Problem& problem : wrapperProblems)
        builder.addProblem(std::move(problem));
    try {
        StoragePtr payloads = (*reader)->read(input, builder);
        if (input.storage->changed() || std::ranges::any_of(input.parts, &Storage::changed))
            throw changedWhileReading(name);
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

// `perf record --threads` writes a folder: "data", and "data.N" for each ring buffer.
std::vector<StoragePtr> openParts(const std::filesystem::path& folder, const Job& job)
{
    std::map<std::pair<std::size_t, std::string>, std::filesystem::path> byNumber;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        const std::string file = pathText(entry.path().filename());
        if (file.starts_with("data.") && file.size() > 5 &&
            file.find_first_not_of("0123456789", 5) == std::string::npos)
            byNumber[{file.size(), file}] = entry.path();
    }
    std::vector<StoragePtr> parts;
    parts.reserve(byNumber.size());
    for (const auto& [number, path] : byNumber)
        parts.push_back(openFile(path, job));
    return parts;
}

}  // namespace

TracePtr readTrace(const std::filesystem::path& path, const ReadOptions& options, const Job& job)
{
    const std::string name = path == "-" ? "standard input" : pathText(path);
    std::error_code missing;
    const bool isFolder = path != "-" && std::filesystem::is_directory(path, missing);
    if (isFolder && !std::filesystem::exists(path / "data", missing))
        throw Error(name, "it is a folder, and not one that `perf record --threads` made", "Open a file in it");
    const std::filesystem::path file = isFolder ? path / "data" : path;
    StoragePtr storage = openFile(file, job);
    auto parts = file.filename() == "data" ? openParts(std::filesystem::absolute(file).parent_path(), job)
                                           : std::vector<StoragePtr>();
    TracePtr trace = readStorages(name, std::move(storage), std::move(parts), options, job);
    releaseFreedMemory();
    return trace;
}

TracePtr readTrace(const std::string& name, StoragePtr storage, const ReadOptions& options, const Job& job)
{
    return readStorages(name, std::move(storage), {}, options, job);
}

TracePtr readPreview(const std::filesystem::path& path, std::uint64_t bytes, ReadOptions options, const Job& job)
{
    constexpr std::uint64_t worthwhileRatio = 4;
    std::error_code notRegular;
    if (const auto size = std::filesystem::file_size(path, notRegular); notRegular || size / worthwhileRatio < bytes)
        return nullptr;
    try {
        StoragePtr storage = openFile(path, job);
        if (isWrapped(storage->bytes()))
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
