#pragma once

#include "core/base/job.h"
#include "core/io/child_process.h"

#include <chrono>

namespace tracelane::record {

using Clock = std::chrono::steady_clock;
using Process = std::unique_ptr<platform::ChildProcess>;
using Capture = platform::ChildProcess::Capture;

// A line of `adb devices`.
struct Phone {
    std::string serial;
    std::string state;  // "device" when it is ready.
    std::string model;

    bool operator==(const Phone&) const = default;
};

// Throws Error if adb is missing or fails.
[[nodiscard]] std::vector<Phone> listPhones(const Job& job);

// The phone with this serial, or without one the only phone. Throws Error unless it is there and ready.
[[nodiscard]] Phone choosePhone(const std::vector<Phone>& phones, const std::string& serial);

// Words that a shell reads back as they are.
[[nodiscard]] std::string shellWords(const std::vector<std::string>& words);

// Appends what the process prints until `isEnough`. False if its output ends first, or pauses for longer than that.
bool readUntil(platform::ChildProcess& process, std::string& text, Clock::duration patience, const Job& job,
               const std::function<bool()>& isEnough);

// The machine that is recorded, as a place to start programs.
class Target {
public:
    // A phone by its serial, the only phone if that is empty, or without one this machine. Throws Error without root.
    Target(const std::optional<std::string>& serial, const Job& job);
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    ~Target();  // Takes back `adb root`.

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool isPhone() const { return !serial_.empty(); }

    // Both throw Error.
    [[nodiscard]] Process startAsRoot(const std::vector<std::string>& words, Capture capture) const;
    [[nodiscard]] Process startUsersCommand(const std::vector<std::string>& words) const;  // Ends with its input.

private:
    enum class Elevation : std::uint8_t { None, AndroidSu, CommonSu };

    [[nodiscard]] Process start(const std::vector<std::string>& words, Capture capture) const;
    [[nodiscard]] bool hasRoot(const Job& job) const;
    void becomeRoot(const Job& job);
    void takeBackAdbRoot();

    std::string serial_;
    std::string name_ = "this machine";
    Elevation elevation_ = Elevation::None;
    bool hasRestartedAdbd_ = false;
};

}  // namespace tracelane::record
