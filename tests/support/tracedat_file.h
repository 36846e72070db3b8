#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <string>
#include <vector>

namespace tracelane::test {

// Writes a trace.dat in memory, without any of the product's code. It has two CPUs, threads 1 "init" and 42 "my app",
// and one event, test:tick, with the fields `value` and `note`.
class TraceDatFile {
public:
    struct Options {
        int version = 7;
        std::string compression = "none";  // Or, in version 7, "zstd" or "zlib".
        ByteOrder order = ByteOrder::Little;
        int longSize = 8;
    };

    static constexpr std::uint16_t tickId = 100;

    TraceDatFile() = default;
    explicit TraceDatFile(Options options) : options_(std::move(options)) {}

    // Starts a page; what follows goes into it.
    void page(std::uint32_t cpu, std::uint64_t time, const std::string& instance = "");
    void missedBefore(std::optional<std::uint64_t> count);

    void tick(std::uint32_t delta, std::uint32_t value, const std::string& note = "", std::int32_t tid = 42,
              std::uint16_t typeId = tickId);
    void timeExtend(std::uint64_t delta);
    void absoluteTime(std::uint64_t time);
    void discarded(std::uint32_t delta);
    void raw(const std::string& bytes) { pages_.back().records += bytes; }

    void option(std::uint16_t id, const std::string& data);

    [[nodiscard]] std::string number(std::uint64_t value, int size) const;
    [[nodiscard]] std::string bytes() const;

    // One with every kind of record, an instance and losses.
    [[nodiscard]] static std::string sample(const Options& options);

private:
    struct Page {
        std::string instance;
        std::uint32_t cpu = 0;
        std::uint64_t time = 0;
        std::uint64_t flags = 0;
        std::string records;
        std::string missedCount;
    };

    [[nodiscard]] std::string recordHead(std::uint32_t kind, std::uint64_t delta) const;
    [[nodiscard]] std::string cpuData(const std::string& instance, std::uint32_t cpu) const;
    [[nodiscard]] std::vector<std::string> instances() const;
    [[nodiscard]] std::vector<std::string> blocks() const;
    [[nodiscard]] std::string optionBytes(std::uint16_t id, const std::string& data) const;
    [[nodiscard]] std::string packed(const std::string& plain) const;
    [[nodiscard]] std::string section(std::uint16_t id, bool isCompressed, const std::string& body) const;
    void appendVersion6(std::string& file) const;
    void appendVersion7(std::string& file) const;

    Options options_;
    std::vector<Page> pages_;
    std::string extraOptions_;
};

}  // namespace tracelane::test
