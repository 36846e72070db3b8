#pragma once

#include "core/base/bytes.h"
#include "core/base/job.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tracelane {

// Bytes, and what keeps them alive.
struct SharedBytes {
    Bytes bytes;
    std::shared_ptr<const void> owner;
};

// A result as the cache holds it. Its large arrays stand apart, so that they can be used where they lie.
struct StoredResult {
    std::string description;
    std::vector<SharedBytes> arrays;
};

// What has been worked out from one recording, kept for its next opening. Use it through cached(). Safe from any
// thread.
class ResultCache {
public:
    ResultCache() = default;
    ResultCache(const ResultCache&) = delete;
    ResultCache& operator=(const ResultCache&) = delete;
    virtual ~ResultCache() = default;

    [[nodiscard]] virtual std::optional<StoredResult> find(std::string_view name, const Job& job) = 0;
    [[nodiscard]] virtual bool isWorthKeeping(std::chrono::nanoseconds work) const = 0;
    virtual void keep(std::string_view name, StoredResult result) = 0;

    // Nothing is written before this, so that writing takes no core from work that the user waits for.
    virtual void startWriting() = 0;

    [[nodiscard]] virtual bool changed() const = 0;  // Whether a file that is in use has been changed since.
};

}  // namespace tracelane
