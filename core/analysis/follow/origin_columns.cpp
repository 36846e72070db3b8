#include "core/analysis/common/columns.h"
#include "core/analysis/files/file_names.h"
#include "core/analysis/follow/origins.h"

#include <fmt/format.h>

namespace tracelane {

void addOriginColumns(Context& context, Table& requests)
{
    const Trace& trace = context.trace;
    const auto& origins = context.get<IoOrigins>();
    const auto& names = context.get<FileNames>();
    const auto& volumes = context.get<Volumes>();
    const auto& bios = context.get<Bios>();
    const auto& io = context.get<TopIo>();
    const std::size_t firstAdded = requests.columns.size();
    const auto ofShare = [&origins, &io](auto get) {
        return [&origins, &io, get](Row row) {
            const IoShare* share = io.areRequests() ? origins.mainShareOf(row) : nullptr;
            return share ? Value(get(*share)) : Value();
        };
    };
    const auto inferredWithout = [](const std::string& events) { return fmt::format("Inferred. Record {}.", events); };
    const bool knowsAll = !origins.hasUnexplained;
    const std::string forFiles = context.get<FileSystems>().list(&FileSystem::recordForFiles);
    const bool filesAreInferred = !origins.missingForPurposes.empty() && origins.files.size() > 1;

    addColumn(requests, "origin_tid", "Origin TID", Unit::Number, ofShare([&trace](const IoShare& share) {
                  return share.origin == noEvent ? Value() : Value(trace.thread(share.origin).tid);
              }))
        .help("The thread that caused this request, even if a kernel worker sent it. For writeback, the thread that "
              "wrote the data")
        .estimateIf(!origins.missingForOrigins.empty(), inferredWithout(origins.missingForOrigins))
        .hidden();
    addColumn(requests, "origin_comm", "Origin", Unit::Text, ofShare([&trace](const IoShare& share) {
                  return share.origin == noEvent ? std::nullopt : threadNameAt(trace, share.origin);
              }))
        .help("That thread's name. Empty where only a kernel worker is known")
        .estimateIf(!origins.missingForOrigins.empty(), inferredWithout(origins.missingForOrigins));
    addColumn(requests, "fs", "File system", Unit::Text, ofShare([&](const IoShare& share) {
                  return volumes.nameOn(share.file != 0      ? origins.fileOf(share).dev
                                        : share.bio != noRow ? bios.rows[share.bio].dev
                                                             : io.devOfRow(share.io));
              }))
        .hidden();
    addColumn(requests, "ino", "Inode", Unit::Number, ofShare([&origins](const IoShare& share) {
                  return share.file != 0 ? Value(origins.fileOf(share).ino) : Value();
              }))
        .help("The file that it reads or writes. If there are several, the one with the most bytes")
        .partlyKnownUnless(knowsAll, forFiles)
        .estimateIf(filesAreInferred, inferredWithout(origins.missingForPurposes))
        .hidden(origins.files.size() == 1);
    addColumn(requests, "path", "File", Unit::Text, ofShare([&](const IoShare& share) {
                  return share.file != 0 ? names.find(origins.fileOf(share), share.submitted) : std::nullopt;
              }))
        .partlyKnownUnless(!names.empty(), FileNames::toRecord)
        .estimateIf(filesAreInferred && !names.empty(), inferredWithout(origins.missingForPurposes))
        .hidden(names.empty());
    addColumn(requests, "purpose", "Purpose", Unit::Text,
              ofShare([](const IoShare& share) { return nameOf(share.purpose); }))
        .help("data, readahead, metadata, journal, checkpoint, gc, verity or swap")
        .partlyKnownUnless(knowsAll, forFiles)
        .estimateIf(!origins.missingForPurposes.empty(), inferredWithout(origins.missingForPurposes));

    // What explains a request can lie long before it.
    for (Column& column : std::span(requests.columns).subspan(firstAdded)) {
        ColumnOptions(column).estimateIf(!trace.losses().empty() && !column.isEstimate,
                                         "Records were lost, so the file or the purpose of a request may be missing.");
    }
}

}  // namespace tracelane
