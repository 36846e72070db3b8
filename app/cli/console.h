#pragma once

#include "core/base/job.h"
#include "core/trace/problems.h"

#include <chrono>
#include <mutex>

namespace tracelane::cli {

// Standard error: warnings, errors and, on a terminal, a line of progress.
class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] std::stop_source stopSource() const { return stop_; }

    // Messages must be printable already.
    void say(std::string_view message);
    void error(std::string_view message);
    void warn(std::string_view message);
    void warn(std::string_view fileName, const Problems& problems);  // Passes over mere notes.

    // Makes way for results on the same terminal: no progress is shown from here on.
    void endProgress();

private:
    void showProgress(std::string_view stage, double fraction);
    void replaceProgress(std::string_view line);

    std::stop_source stop_;
    Job job_;
    std::mutex mutex_;
    bool showsProgress_;
    std::size_t progressWidth_ = 0;
    std::chrono::steady_clock::time_point nextProgress_;
};

}  // namespace tracelane::cli
