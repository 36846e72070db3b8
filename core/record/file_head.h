#pragma once

#include "core/readers/tracedat/header.h"
#include "core/readers/tracedat/recorder_notes.h"
#include "core/record/page_writer.h"

namespace tracelane::record {

// What a trace.dat says besides its events. The texts are the kernel's.
struct FileDescription {
    PageLayout page;
    std::string headerPage;
    std::string headerEvent;
    std::map<std::string, std::vector<std::string>> formats;  // By system.
    std::string printkFormats;
    std::string kallsyms;
    std::string uname;
    std::vector<std::uint32_t> cpus;
    std::vector<std::string> statistics;  // For each of the CPUs, or none.
    std::map<std::int32_t, std::string> lastThreadNames;
    tracedat::RecorderNotes notes;
};

// The start of a trace.dat of version 7, after which only pages follow. It ends with the table of where each CPU's are.
class FileHead {
public:
    explicit FileHead(const FileDescription& description);

    [[nodiscard]] Bytes upToTable() const { return start_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }  // With the table: a whole number of pages.

    // The rest of the head, for an extent for each CPU.
    [[nodiscard]] std::string table(const std::vector<tracedat::CpuExtent>& extents) const;

    // The whole head, where pages of these sizes follow it without gaps.
    [[nodiscard]] std::string before(const std::vector<std::uint64_t>& sizes) const;

private:
    std::string start_;
    std::vector<std::uint32_t> cpus_;
    std::uint64_t tableEnd_ = 0;
    std::uint64_t size_ = 0;
};

}  // namespace tracelane::record
