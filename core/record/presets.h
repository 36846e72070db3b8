#pragma once

#include "core/record/machine.h"

#include <array>

namespace tracelane::record {

enum class Preset : std::uint8_t { Storage, Stalls };

inline constexpr std::array<std::string_view, 2> presetNames{"storage", "stalls"};

struct ChosenEvent {
    std::string system;
    std::string name;
    std::string filter;  // In the kernel's language. Empty for all of them.
    bool takesStacks = false;

    [[nodiscard]] std::string fullName() const { return system + ':' + name; }
    [[nodiscard]] std::string folder() const { return system + '/' + name; }
};

struct EventChoice {
    std::vector<ChosenEvent> events;   // By system.
    std::vector<std::string> remarks;  // What is left out and what that costs, as sentences.
};

// `available` is the kernel's available_events. A glob is "system:name", or a name in any system.
// Throws std::invalid_argument for a glob that is none.
[[nodiscard]] EventChoice chooseEvents(Preset preset, const std::vector<std::string>& globs, Bytes available,
                                       const Machine& machine, const std::vector<StoredDevice>& devices);

void checkEventGlob(const std::string& glob);  // Throws as chooseEvents would.

[[nodiscard]] std::uint64_t bufferKibForEachCpu(Preset preset, const Machine& machine);

}  // namespace tracelane::record
