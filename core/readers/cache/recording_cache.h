#pragma once

#include "core/readers/cache/cache_folder.h"
#include "core/readers/cache/checked_file.h"

#include <deque>
#include <thread>

namespace tracelane {

// What the cache holds of one recording, as that is now: its index, and a file for each result.
class RecordingCache final : public ResultCache {
public:
    RecordingCache(IndexCache cache, CacheKey key);
    ~RecordingCache() override;  // Waits for the writing, if that has started.

    [[nodiscard]] std::shared_ptr<Trace> findIndex(const Job& job);
    void keepIndex(const Trace& trace);  // The trace must outlive this.

    [[nodiscard]] std::optional<StoredResult> find(std::string_view name, const Job& job) override;
    [[nodiscard]] bool isWorthKeeping(std::chrono::nanoseconds work) const override;
    void keep(std::string_view name, StoredResult result) override;
    void startWriting() override;
    [[nodiscard]] bool changed() const override;

private:
    using Write = std::function<void(CacheFolder&, const Job&)>;

    // A file's first section says what it was made from, and which result it is. The index has no name.
    [[nodiscard]] std::optional<CheckedFile> read(std::string_view name, const Job& job);
    void write(CacheFolder& folder, std::string_view name, std::vector<Bytes> sections, const Job& job) const;

    void enqueue(Write next);
    void writeAll(const std::stop_token& stop);

    IndexCache cache_;
    CacheKey key_;
    std::string stem_;
    std::string fingerprint_;

    mutable std::mutex mutex_;
    std::condition_variable_any queueChanged_;
    std::vector<std::weak_ptr<const Storage>> mapped_;
    std::deque<Write> queue_;
    bool isClosing_ = false;
    std::jthread writer_;
};

}  // namespace tracelane
