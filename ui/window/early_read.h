#pragma once

#include "core/document/source.h"
#include "ui/window/file_stamp.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace tracelane::ui {

// Reads a recording while Qt is still starting and the window is being built. It needs neither.
class EarlyRead {
public:
    // Null for what is no regular file: a pipe can be read only once, and the window may be the one to want it.
    [[nodiscard]] static std::shared_ptr<EarlyRead> start(const std::filesystem::path& path);

    explicit EarlyRead(const std::filesystem::path& path);

    // Whether it reads just this source, as its file is now.
    [[nodiscard]] bool isOf(const Source& source) const;
    [[nodiscard]] bool isDone() const;

    // Waits, and reports the progress to the job. Throws what reading threw. If the job stops, so does the reading.
    [[nodiscard]] TracePtr take(const Job& job);

private:
    void read(const std::stop_token& stop);

    std::filesystem::path path_;
    FileStamp stamp_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::string stage_;
    double fraction_ = 0;
    TracePtr trace_;
    std::exception_ptr failure_;
    std::jthread reader_;  // Last, since it uses the rest.
};

}  // namespace tracelane::ui
