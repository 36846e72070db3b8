#include "ui/window/early_read.h"

#include "core/io/platform.h"

namespace tracelane::ui {

std::shared_ptr<EarlyRead> EarlyRead::start(const std::filesystem::path& path)
{
    std::error_code absent;
    return path != "-" && std::filesystem::is_regular_file(path, absent) ? std::make_shared<EarlyRead>(path) : nullptr;
}

EarlyRead::EarlyRead(const std::filesystem::path& path)
    : path_(std::filesystem::absolute(path).lexically_normal()), stamp_(FileStamp::of(path_)),
      reader_([this](const std::stop_token& stop) { read(stop); })
{
}

void EarlyRead::read(const std::stop_token& stop)
{
    platform::lowerThreadPriority();
    const auto note = [this](std::string_view stage, double fraction) {
        const std::scoped_lock lock(mutex_);
        stage_ = stage;
        fraction_ = fraction;
    };
    try {
        TracePtr trace = openDocument({.path = path_, .cacheUse = CacheUse::FindOrKeepLater}, {stop, note})->tracePtr();
        const std::scoped_lock lock(mutex_);
        trace_ = std::move(trace);
    } catch (...) {
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
    }
    changed_.notify_all();
}

bool EarlyRead::isOf(const Source& source) const
{
    return source.path == path_ && source.formats.empty() && source.kallsyms.empty() && FileStamp::of(path_) == stamp_;
}

bool EarlyRead::isDone() const
{
    const std::scoped_lock lock(mutex_);
    return trace_ || failure_;
}

TracePtr EarlyRead::take(const Job& job)
{
    constexpr std::chrono::milliseconds betweenReports(40);
    const std::stop_callback stopReading(job.stop, [this] { reader_.request_stop(); });
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, job.stop, betweenReports, [this] { return trace_ || failure_; }))
        job.report(stage_.empty() ? "Reading" : stage_, fraction_);
    if (failure_)
        std::rethrow_exception(failure_);
    return trace_;
}

}  // namespace tracelane::ui
