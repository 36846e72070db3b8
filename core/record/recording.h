#pragma once

#include "core/io/storage.h"
#include "core/record/growing_file.h"
#include "core/record/mentions.h"

#include <chrono>

namespace tracelane::record {

// The events that have arrived so far. The recorder's thread adds to it, and any thread may look.
class Recording {
public:
    struct Totals {
        std::uint64_t events = 0;
        std::uint64_t lost = 0;
        bool hasUncountedLoss = false;
        TimeRange range;  // From the first event to the target's present, as far as events let that be guessed.

        [[nodiscard]] bool hasLoss() const { return lost > 0 || hasUncountedLoss; }
    };

    // Starts the file at once. Throws Error.
    Recording(FileOutput& output, const std::filesystem::path& path, FileDescription description, Mentions mentions);

    [[nodiscard]] Totals totals() const;

    // The range, or as much of its end as is quickly read into memory.
    [[nodiscard]] TimeRange affordable(TimeRange range);

    // A trace.dat of only this stretch, which costs what the stretch holds. Throws Error, or Cancelled.
    [[nodiscard]] StoragePtr stretch(TimeRange range, const Job& job);

    // The rest is for the recorder. CPUs are given by their index in the description.
    void addPages(std::size_t cpu, Bytes pages);  // Throws Error.
    [[nodiscard]] std::uint64_t eventsOf(std::size_t cpu) const { return cpus_.at(cpu).events; }
    [[nodiscard]] InodesByDevice lastingInodes() const { return mentions_.lastingInodes(); }
    [[nodiscard]] FileDescription description() const;
    void finish(const FileDescription& description) { file_.finish(description); }

private:
    struct Cpu {
        PageWriter writer;
        std::uint64_t events = 0;
    };

    GrowingFile file_;
    SymbolMap symbols_;
    FileDescription atStart_;
    std::vector<Cpu> cpus_;

    mutable std::mutex mutex_;
    Mentions mentions_;
    Totals totals_;
    TimeNs clockOffset_ = -latestTime;  // From our steady clock to the events', less the least delay seen.
};

}  // namespace tracelane::record
