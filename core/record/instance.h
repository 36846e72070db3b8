#pragma once

#include "core/record/control_shell.h"
#include "core/record/file_head.h"
#include "core/record/presets.h"

namespace tracelane::record {

// A tracefs instance of our own on the target. All throws Error.
class Instance {
public:
    // Looks at the machine, and changes nothing yet.
    Instance(const Target& target, const Job& job);

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] ControlShell& shell() { return shell_; }
    [[nodiscard]] std::string cpuFolder(std::uint32_t cpu) const;

    [[nodiscard]] std::vector<StoredDevice> devices(const Job& job);
    [[nodiscard]] std::string availableEvents(const Job& job);

    // Makes the instance with tracing off, and switches the events on. Those that the kernel refuses are taken out of
    // the choice, with a remark. Fills in what the description says about the kernel and the events.
    void create(EventChoice& choice, std::uint64_t bufferKib, FileDescription& description, const Job& job);

    // Adds the threads that run now, and the names of their processes.
    void addThreads(FileDescription& description, const Job& job);

    [[nodiscard]] std::vector<BufferStatistics> statistics();

    // The answer to a request that must succeed.
    std::string require(std::string_view request, std::string_view purpose, const Job& job = {});

private:
    void describePages(FileDescription& description, const Job& job);
    void switchOn(EventChoice& choice, const Job& job);

    const Target& target_;
    ControlShell shell_;
    Machine machine_;
};

}  // namespace tracelane::record
