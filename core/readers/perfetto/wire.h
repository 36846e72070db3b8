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

template <typename Visit>
void forEachField(Bytes message, Visit visit)
{
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
        WireField field{.id = reader.tag()};
        if (reader.wire_type() == protozero::pbf_wire_type::varint) {
            field.number = reader.get_uint64();
        } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
            const protozero::data_view view = reader.get_view();
            field.isBytes = true;
            field.bytes = {view.data(), view.size()};
        } else {
            field.number =
                reader.wire_type() == protozero::pbf_wire_type::fixed64 ? reader.get_fixed64() : reader.get_fixed32();
        }
        visit(field);
    }
}

// A small message, by field number: the last of each, with id 0 if it is absent.
class Message {
public:
    explicit Message(Bytes message)
    {
        forEachField(message, [this](const WireField& field) {
            if (field.id < std::size(fields_))
                fields_[field.id] = field;
        });
    }

    const WireField& operator[](std::uint32_t id) const { return fields_[id]; }

private:
    WireField fields_[13];
};

// Calls visit(Bytes) for each occurrence of a repeated message or string.
template <typename Visit>
void forEachOf(Bytes message, std::uint32_t id, Visit visit)
{
    forEachField(message, [&](const WireField& field) {
        if (field.id == id)
            visit(field.bytes);
    });
}

// From the front of a packed array.
inline std::uint64_t takeVarint(Bytes& packed)
{
    const char* at = packed.data();
    const std::uint64_t value = protozero::decode_varint(&at, at + packed.size());
    packed.remove_prefix(static_cast<std::size_t>(at - packed.data()));
    return value;
}

}  // namespace tracelane::perfetto
