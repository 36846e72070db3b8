#pragma once

#include "core/analysis/files/file_names.h"
#include "core/analysis/mapping/devices.h"
#include "core/analysis/markers/app_sections.h"
#include "core/analysis/sched/wait_sites.h"
#include "core/analysis/stalls/pause_index.h"
#include "core/analysis/stalls/stalls.h"
#include "core/analysis/stalls/thread_io.h"

namespace tracelane {

// What would explain more of this recording's stalls, the most useful first.
[[nodiscard]] std::vector<std::string> missingForStalls(Context& context);

// Puts stalls into words. Sentences are printable, and names are bytes. Safe from any thread.
class StallWording {
public:
    [[nodiscard]] static StallWording compute(Context& context) { return StallWording(context); }

    [[nodiscard]] std::string sentence(const Stall& stall) const;
    [[nodiscard]] std::string_view advice(const Stall& stall) const;

    [[nodiscard]] std::string_view operation(const Stall& stall) const;  // For a bare sleep, its state.
    [[nodiscard]] FileId file(const Stall& stall) const { return fileAndEvent(stall).first; }
    [[nodiscard]] std::optional<Bytes> path(const Stall& stall) const;
    [[nodiscard]] std::optional<Bytes> marker(const Stall& stall) const;

private:
    explicit StallWording(Context& context);

    [[nodiscard]] std::pair<FileId, EventIndex> fileAndEvent(const Stall& stall) const;
    [[nodiscard]] std::string place(const Stall& stall) const;
    [[nodiscard]] std::string reason(const Blame& blame) const;
    [[nodiscard]] std::string reasonInFileSystem(const Blame& blame) const;
    [[nodiscard]] std::string whatIsKnown(const Stall& stall) const;
    [[nodiscard]] std::string othersAtDevice(const Stall& stall) const;

    const Trace& trace_;
    const ThreadStates& states_;
    const WaitSites& sites_;
    const ThreadKinds& kinds_;
    const TopIo& io_;
    const ThreadIo& threadIo_;
    const IoOrigins& origins_;
    const PauseIndex& pauses_;
    const FileNames& names_;
    const FileSystems& systems_;
    const Volumes& volumes_;
    const Devices& devices_;
    const AppSections& markers_;
    std::vector<std::string> missing_;
};

// "RenderThread", "RenderThread of Camera" or "thread 42". Bytes.
[[nodiscard]] std::string describeThread(const Thread& thread);

}  // namespace tracelane
