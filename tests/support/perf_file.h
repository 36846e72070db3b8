#pragma once

#include "core/base/bytes.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tracelane::test {

// Writes a perf.data in memory, without any of the product's code.
class PerfFile {
public:
    struct Options {
        bool simpleperf = false;
        bool pipe = false;
        ByteOrder order = ByteOrder::Little;
        std::uint32_t attrSize = 128;
        bool callChains = false;
        std::string kernel = "6.1.0";
    };

    // A number, or the bytes of a string or an array.
    using FieldValues = std::map<std::string, std::variant<std::int64_t, std::string>>;

    struct Origin {
        std::uint64_t time = 0;
        std::uint32_t cpu = 0;
        std::int32_t tid = 1;
        std::optional<std::int32_t> pid;  // The tid if unset.
        std::vector<std::uint64_t> callChain;
    };

    PerfFile() = default;
    explicit PerfFile(Options options) : options_(std::move(options)) {}

    // Declarations as in a format file: "u32 tag", "int transfer_len", "char comm[16]", "__data_loc char[] dev_name",
    // "unsigned char hdr[12]", "struct scsi_device * sdev". `printFormat` is what follows "print fmt: ".
    void define(const std::string& fullName, const std::vector<std::string>& declarations,
                const std::string& printFormat = "\"\"");

    void sample(const std::string& fullName, const Origin& origin, const FieldValues& values = {});  // The rest is 0.
    void comm(std::uint64_t time, std::int32_t pid, std::int32_t tid, const std::string& name);
    void fork(std::uint64_t time, std::int32_t pid, std::int32_t tid, std::int32_t parentTid);
    void lost(std::uint64_t time, std::uint32_t cpu, std::uint64_t count);
    void record(std::uint32_t type, const std::string& body);

    // Packs the records so far into zstd records of this type (81 or 83), cut every `piece` bytes.
    void compress(std::uint32_t type, std::size_t piece);

    [[nodiscard]] std::string bytes() const;
    [[nodiscard]] std::string number(std::uint64_t value, int size) const;

private:
    struct Slot {
        std::string declaration;
        std::string name;
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
        bool isSigned = false;
    };

    struct Event {
        std::string fullName;
        std::vector<Slot> layout;
        std::string printFormat;
        std::uint32_t size = 8;
    };

    [[nodiscard]] std::uint64_t sampleType() const;
    [[nodiscard]] std::string attr(std::size_t index) const;
    [[nodiscard]] std::string framed(std::uint32_t type, const std::string& body) const;
    [[nodiscard]] std::string trailer(std::uint64_t time, std::uint32_t cpu) const;
    [[nodiscard]] std::string tracingData() const;
    [[nodiscard]] std::string featureString(const std::string& text) const;

    Options options_;
    std::vector<Event> events_;
    std::string records_;
};

}  // namespace tracelane::test
