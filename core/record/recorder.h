#pragma once

#include "core/base/error.h"
#include "core/record/presets.h"
#include "core/record/recording.h"

namespace tracelane::record {

struct Options {
    std::filesystem::path output;
    std::optional<std::string> phone;  // A serial, empty for the only phone, and none for this machine.
    Preset preset = Preset::Storage;
    std::vector<std::string> eventGlobs;
    std::optional<TimeNs> duration;
    std::vector<std::string> command;  // Runs on the target, and its end stops the recording.
    bool isWatched = false;            // Events are fetched more often, which costs the target more.
};

// Called on the recorder's thread. Texts are printable sentences.
struct Listener {
    std::function<void(const std::string& text)> remark = [](const std::string&) {};
    std::function<void(std::string_view stage)> stage = [](std::string_view) {};
    std::function<void(const std::shared_ptr<Recording>&, const std::string& summary)> started = [](auto&&...) {};
};

struct Outcome {
    Recording::Totals totals;
    std::optional<int> commandStatus;  // If the command ended by itself.
    std::optional<Error> failure;      // What cut the recording short. The file holds what had arrived.

    [[nodiscard]] std::string summary() const;  // How many events there are, and how many were lost.
};

// How far behind the present every CPU's events have arrived, while the recording is watched and keeps up.
inline constexpr TimeNs watchedDelay = 400'000'000;

// Records until the duration or the command ends, or `stop` is requested, and leaves the target as it was.
// Throws Error or Cancelled if it does not get to start, and then the output is untouched.
[[nodiscard]] Outcome record(const Options& options, const Listener& listener, const std::stop_token& stop);

}  // namespace tracelane::record
