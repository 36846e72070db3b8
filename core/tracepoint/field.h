#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <string>
#include <vector>

namespace tracelane {

// Names for a number: an enum's values, or flag bits.
struct SymbolTable {
    struct Entry {
        std::uint64_t value = 0;  // As Field::integer gives it: sign-extended for a signed field.
        std::string name;
    };

    std::vector<Entry> entries;
    bool isFlags = false;
    std::string separator = "|";

    [[nodiscard]] bool empty() const { return entries.empty(); }
    [[nodiscard]] std::string nameOf(std::uint64_t value) const;                      // Empty if it has none.
    [[nodiscard]] std::optional<std::uint64_t> valueOf(std::string_view name) const;  // Flags may be joined: "A|B".

    // As the kernel prints it: what has no name appears in hex, and flags print nothing for 0.
    void append(std::string& out, std::uint64_t value) const;
};

struct ByteRange {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;

    bool operator==(const ByteRange&) const = default;
};

// One field of a tracepoint, and the handle that reads it from a payload. Every read checks the payload's size.
// The reads are forced inline: an optional that is returned through memory costs more than the read itself.
struct Field {
    enum class Kind : std::uint8_t { Integer, Text, Array };
    enum class Location : std::uint8_t { Inline, DataLoc, RelLoc, Tail };
    static constexpr std::uint32_t alwaysPresent = UINT32_MAX;

    std::string name;
    std::string cType;  // "unsigned int", "char[16]", "__data_loc char[]". Empty where the source has no C types.
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::uint8_t elementSize = 1;  // Of an Array: 1, 2, 4 or 8, as is the size of an Integer.
    Kind kind = Kind::Integer;
    Location location = Location::Inline;
    bool isSigned = false;
    bool isDevice = false;   // A dev_t in the kernel's encoding.
    bool isNumeric = false;  // A Text whose values are mostly numbers, such as 10.5, and compare as numbers.
    ByteOrder order = ByteOrder::Little;
    std::uint32_t presenceBit = alwaysPresent;  // Else the payload's bit that is set when this event has the field.
    SymbolTable symbols;

    [[nodiscard]] bool isCommon() const { return name.starts_with("common_"); }

    [[nodiscard, gnu::always_inline]] bool isPresent(Bytes payload) const
    {
        if (std::uint64_t{offset} + size > payload.size())
            return false;
        return presenceBit == alwaysPresent ||
               (presenceBit / 8 < payload.size() && (payload[presenceBit / 8] >> (presenceBit % 8) & 1) != 0);
    }

    // For Kind::Integer. Sign-extended if signed; cast an unsigned 64-bit field to std::uint64_t.
    [[nodiscard, gnu::always_inline]] std::optional<std::int64_t> integer(Bytes payload) const
    {
        if (!isPresent(payload))
            return std::nullopt;
        return load(payload.data() + offset, size);
    }

    // Where the value's bytes are, after following a dynamic field to its data.
    [[nodiscard, gnu::always_inline]] std::optional<ByteRange> range(Bytes payload) const
    {
        if (!isPresent(payload))
            return std::nullopt;
        if (location == Location::Inline)
            return ByteRange{offset, size};
        if (location == Location::Tail)
            return ByteRange{offset, static_cast<std::uint32_t>(payload.size() - offset)};
        const auto word = static_cast<std::uint32_t>(load(payload.data() + offset, size));
        const std::uint32_t start = (word & 0xffff) + (location == Location::RelLoc ? offset + size : 0);
        if (start + (word >> 16) > payload.size())
            return std::nullopt;
        return ByteRange{start, word >> 16};
    }

    [[nodiscard, gnu::always_inline]] std::optional<Bytes> data(Bytes payload) const
    {
        const auto where = range(payload);
        return where ? std::optional(Bytes(payload.data() + where->offset, where->size)) : std::nullopt;
    }

    [[nodiscard, gnu::always_inline]] std::optional<Bytes> text(Bytes payload) const
    {
        const auto bytes = data(payload);
        return bytes ? std::optional(upToNul(*bytes)) : std::nullopt;
    }

    // For Kind::Array, over what data() gave.
    [[nodiscard]] std::size_t elementCount(Bytes array) const { return array.size() / elementSize; }
    [[nodiscard]] std::int64_t element(Bytes array, std::size_t index) const
    {
        return load(array.data() + index * elementSize, elementSize);
    }

private:
    template <typename Unsigned>
    [[nodiscard, gnu::always_inline]] std::int64_t widen(const char* at) const
    {
        const auto value = loadUnchecked<Unsigned>(at, order);
        return isSigned ? std::int64_t{static_cast<std::make_signed_t<Unsigned>>(value)} : std::int64_t{value};
    }

    [[nodiscard, gnu::always_inline]] std::int64_t load(const char* at, std::uint32_t width) const
    {
        switch (width) {
        case 1:
            return widen<std::uint8_t>(at);
        case 2:
            return widen<std::uint16_t>(at);
        case 4:
            return widen<std::uint32_t>(at);
        case 8:
            return loadUnchecked<std::int64_t>(at, order);
        default:
            return 0;
        }
    }
};

}  // namespace tracelane
