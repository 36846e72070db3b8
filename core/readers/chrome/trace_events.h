#pragma once

#include "core/trace/trace_builder.h"

#include <nlohmann/json_fwd.hpp>
#include <set>

namespace tracelane::chrome {

// Collects the slices, instants and counters of a Chrome trace, and words them as the markers that atrace writes.
class TraceEvents {
public:
    void take(const nlohmann::json& event);

    [[nodiscard]] bool empty() const { return threads_.empty() && unknown_ == 0; }
    void addTo(TraceBuilder& builder, Spool& spool, const Job& job);

private:
    static constexpr TimeNs noEnd = INT64_MAX;

    struct Entry {
        char letter = 0;  // atrace's, or X for a slice whose end is known.
        TimeNs start = 0;
        TimeNs end = noEnd;
        std::string name;  // With a counter's value or an async slice's number after it.
        std::string category;
        std::string arguments;
    };

    struct ThreadEntries {
        std::int32_t pid = 0;
        std::int32_t tid = 0;
        std::string name;
        std::vector<Entry> entries;
    };

    struct AsyncSlice {
        std::size_t cookie = 0;
        std::string name;  // An end may leave it out.
    };

    class Writer;

    ThreadEntries& threadOf(const nlohmann::json& event);
    void takeAsync(const nlohmann::json& event, bool begins, Entry entry);
    static std::uint64_t pairSlices(std::vector<Entry>& entries);

    std::map<std::string, std::int32_t> pids_;  // By their JSON, since they may be any number or text.
    std::map<std::pair<std::int32_t, std::string>, ThreadEntries> threads_;
    std::set<std::int32_t> usedTids_;
    std::int32_t nextMadeUpId_ = 1 << 30;
    std::map<std::int32_t, std::string> processNames_;
    std::map<std::string, AsyncSlice> async_;  // By category and id.
    std::uint64_t unknown_ = 0;
};

}  // namespace tracelane::chrome
