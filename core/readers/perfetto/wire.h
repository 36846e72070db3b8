#pragma once

#include "core/base/bytes.h"

#include <protozero/pbf_reader.hpp>

// Protobuf without a schema. All of it throws protozero::exception on damage.
namespace tracelane::perfetto {

// A field of any wire type, so that one of the wrong type reads as 0 or as empty.
struct WireField {
    std::uint32_t id = 0;
    bool isBytes = false;
    std::uint64_t number = 0;
    Bytes bytes;

    [[nodiscard]] std::int32_t int32() const { return static_cast<std::int32_t>(number); }
};

// From the front of a message or a packed array.
[[gnu::always_inline]] inline std::uint64_t takeVarint(Bytes& bytes)
{
    if (!bytes.empty() && static_cast<std::uint8_t>(bytes.front()) < 0x80) [[likely]] {
        const auto value = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        return value;
    }
    const char* at = bytes.data();
    const std::uint64_t value = protozero::decode_varint(&at, at + bytes.size());
    bytes.remove_prefix(static_cast<std::size_t>(at - bytes.data()));
    return value;
}

[[gnu::always_inline]] inline Bytes takeBytes(Bytes& bytes, std::uint64_t size)
{
    if (size > bytes.size())
        throw protozero::end_of_buffer_exception();
    const Bytes taken(bytes.data(), size);
    bytes.remove_prefix(size);
    return taken;
}

// Unlike protozero's reader, this keeps its place in registers, which halves the time for small fields.
[[gnu::always_inline]] inline WireField takeField(Bytes& message)
{
    using Type = protozero::pbf_wire_type;
    const auto key = static_cast<std::uint32_t>(takeVarint(message));
    const std::uint32_t id = key >> 3;
    const auto type = static_cast<Type>(key & 7);
    if (id == 0)
        throw protozero::invalid_tag_exception();
    if (type == Type::length_delimited)
        return {id, true, 0, takeBytes(message, takeVarint(message))};
    if (type == Type::varint)
        return {id, false, takeVarint(message)};
    if (type == Type::fixed64)
        return {id, false, loadUnchecked<std::uint64_t>(takeBytes(message, sizeof(std::uint64_t)).data())};
    if (type == Type::fixed32)
        return {id, false, loadUnchecked<std::uint32_t>(takeBytes(message, sizeof(std::uint32_t)).data())};
    throw protozero::unknown_pbf_wire_type_exception();
}

template <typename Visit>
[[gnu::always_inline]] inline void forEachField(Bytes message, Visit visit)
{
    while (!message.empty())
        visit(takeField(message));
}

// A small message, by field number: the last of each, with id 0 if it is absent.
class Message {
public:
    Message() = default;

    explicit Message(Bytes message)
    {
        forEachField(message, [this](const WireField& field) { keep(field); });
    }

    void keep(const WireField& field)
    {
        if (field.id < std::size(fields_))
            fields_[field.id] = field;
    }

    const WireField& operator[](std::uint32_t id) const { return fields_[id]; }

private:
    WireField fields_[13];
};

// The first occurrence of a message or string; empty if there is none.
inline Bytes firstOf(Bytes message, std::uint32_t id)
{
    while (!message.empty()) {
        if (const WireField field = takeField(message); field.id == id)
            return field.bytes;
    }
    return {};
}

// Calls visit(Bytes) for each occurrence of a repeated message or string.
template <typename Visit>
void forEachOf(Bytes message, std::uint32_t id, Visit visit)
{
    forEachField(message, [&](const WireField& field) {
        if (field.id == id)
            visit(field.bytes);
    });
}

}  // namespace tracelane::perfetto
