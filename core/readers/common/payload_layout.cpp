#include "core/readers/common/payload_layout.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace tracelane {

void mergeUses(std::vector<FieldUse>& uses, const std::vector<FieldUse>& more)
{
    uses.resize(std::max(uses.size(), more.size()));
    for (std::size_t type = 0; type < more.size(); ++type) {
        uses[type].present |= more[type].present;
        uses[type].notInteger |= more[type].notInteger;
        uses[type].negative |= more[type].negative;
        uses[type].huge |= more[type].huge;
        std::vector<std::int64_t>& lead = uses[type].numberLead;
        lead.resize(std::max(lead.size(), more[type].numberLead.size()));
        std::ranges::transform(more[type].numberLead, lead, lead.begin(), std::plus());
    }
}

PayloadLayout::PayloadLayout(std::string_view system, std::string_view name, std::uint16_t reservedBytes)
    : headerSize_(static_cast<std::uint16_t>(reservedOffset + reservedBytes))
{
    format_.system = system;
    format_.name = name;
}

PackedSlot PayloadLayout::add(Field field)
{
    const auto numberSize = static_cast<std::uint8_t>(field.kind == Field::Kind::Integer ? field.size : 0);
    return place(std::move(field), numberSize);
}

PackedSlot PayloadLayout::addNumberOrText(std::string_view name)
{
    return place({.name = std::string(name), .kind = Field::Kind::Text}, sizeof(std::uint64_t));
}

PackedSlot PayloadLayout::place(Field field, std::uint8_t numberSize)
{
    const PackedSlot slot{static_cast<std::uint8_t>(places_.size()), numberSize};
    field.offset = places_.empty() ? headerSize_ : static_cast<std::uint32_t>(places_.back().end());
    field.presenceBit = slot.index;
    if (field.kind != Field::Kind::Integer) {
        holdsBytes_.set(slot.index);
        field.location = Field::Location::DataLoc;
        field.size = sizeof(std::uint32_t);
    }
    places_.push_back(
        {slot, static_cast<std::uint16_t>(field.offset + (holdsBytes_.has(slot.index) ? field.size : 0))});
    format_.fields.push_back(std::move(field));
    return slot;
}

std::optional<PackedSlot> PayloadLayout::find(std::string_view name, std::size_t likelyIndex) const
{
    if (likelyIndex < places_.size() && scan::isSame(format_.fields[likelyIndex].name, name))
        return places_[likelyIndex].slot;
    for (const Place& place : places_) {
        if (scan::isSame(format_.fields[place.slot.index].name, name))
            return place.slot;
    }
    return std::nullopt;
}

EventType PayloadLayout::eventType(const FieldUse& use) const
{
    EventType type{.name = format_.fullName(), .format = {.system = format_.system, .name = format_.name}};
    for (const auto& [slot, numberOffset] : places_) {
        const std::size_t bit = slot.index;
        if (!use.present.has(bit))
            continue;
        Field& field = type.format.fields.emplace_back(format_.fields[bit]);
        const bool fitsOneInteger = !use.notInteger.has(bit) && !(use.negative.has(bit) && use.huge.has(bit));
        if (holdsBytes_.has(bit) && slot.numberSize != 0 && fitsOneInteger) {
            field.kind = Field::Kind::Integer;
            field.location = Field::Location::Inline;
            field.offset = numberOffset;
            field.size = slot.numberSize;
            field.isSigned = !use.huge.has(bit);
        } else {
            field.isNumeric = bit < use.numberLead.size() && use.numberLead[bit] > 0;
        }
    }
    return type;
}

std::span<char> PayloadBatch::add(const EventRecord& event, const PayloadLayout& layout, const PackedValues& values,
                                  FieldUse& use)
{
    char* const payload = makeRoom(limits::payloadBytes);
    std::memcpy(payload, &values.present, sizeof values.present);
    use.present |= values.present;

    // Each number is stored whole, without a branch. What follows it overwrites the bytes that are not its own.
    const PayloadLayout::Place* const places = layout.places_.data();
    std::size_t size = layout.headerSize_;
    values.present.forEach([&](std::size_t field) {
        const PayloadLayout::Place place = places[field];
        std::memcpy(payload + place.numberOffset, &values[field].number, sizeof(std::uint64_t));
        size = place.end();
    });
    (values.present & layout.holdsBytes_).forEach([&](std::size_t field) {
        const Bytes bytes = values[field].bytes;
        const std::size_t length = bytes.copy(payload + size, limits::payloadBytes - size);
        if (length < bytes.size()) [[unlikely]]
            ++shortenedValues;
        const auto where = static_cast<std::uint32_t>(length << 16 | size);
        std::memcpy(payload + places[field].numberOffset - sizeof where, &where, sizeof where);
        size += length;
    });

    EventRecord& added = events.emplace_back(event);
    added.payloadOffset = std::exchange(used_, used_ + size);
    added.payloadSize = static_cast<std::uint16_t>(size);
    return {payload, size};
}

void PayloadBatch::prepend(Bytes bytes)
{
    used_ += bytes.copy(makeRoom(bytes.size()), bytes.size());
}

char* PayloadBatch::makeRoom(std::size_t bytes)
{
    constexpr std::size_t stepBytes = std::size_t{32} << 10;
    if (bytes_.size() - used_ < bytes) [[unlikely]]
        bytes_.resize(used_ + bytes + stepBytes);
    return bytes_.data() + used_;
}

void PayloadBatch::reserve(std::size_t bytes, std::size_t eventCount)
{
    bytes_.reserve(bytes);
    events.reserve(eventCount);
}

void PayloadBatch::writeTo(Spool& spool)
{
    const std::uint64_t base = spool.append({bytes_.data(), std::exchange(used_, 0)});
    for (EventRecord& event : events)
        event.payloadOffset += base;
}

void reportUnpackedValues(TraceBuilder& builder, std::uint64_t count)
{
    if (count == 0)
        return;
    builder.addProblem({.kind = "oversized_fields",
                        .count = count,
                        .message = fmt::format("Field values that were shortened or left out: {}. An event holds at "
                                               "most {} bytes, and an event type at most {} fields.",
                                               count, limits::payloadBytes, packedFieldLimit)});
}

}  // namespace tracelane
