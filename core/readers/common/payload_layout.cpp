#include "core/readers/common/payload_layout.h"

#include "core/base/limits.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace tracelane {

namespace {

// Each case is one instruction, where a memcpy of variable size is a call.
void storeLowBytes(char* at, std::uint64_t number, std::size_t size)
{
    if (size == 4)
        std::memcpy(at, &number, 4);
    else if (size == 8)
        std::memcpy(at, &number, 8);
    else if (size == 1)
        std::memcpy(at, &number, 1);
    else if (size == 2)
        std::memcpy(at, &number, 2);
}

}  // namespace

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
    const PackedSlot slot{.offset = slots_.empty() ? headerSize_ : static_cast<std::uint16_t>(slots_.back().end()),
                          .numberSize = numberSize,
                          .holdsBytes = field.kind != Field::Kind::Integer,
                          .index = static_cast<std::uint8_t>(slots_.size())};
    field.offset = slot.offset;
    field.presenceBit = slot.index;
    if (slot.holdsBytes) {
        field.location = Field::Location::DataLoc;
        field.size = sizeof(std::uint32_t);
    }
    format_.fields.push_back(std::move(field));
    return slots_.emplace_back(slot);
}

std::optional<PackedSlot> PayloadLayout::find(std::string_view name, std::size_t likelyIndex) const
{
    if (likelyIndex < slots_.size() && format_.fields[likelyIndex].name == name)
        return slots_[likelyIndex];
    for (const PackedSlot& slot : slots_) {
        if (format_.fields[slot.index].name == name)
            return slot;
    }
    return std::nullopt;
}

EventType PayloadLayout::eventType(const FieldUse& use) const
{
    EventType type{.name = format_.fullName(), .format = {.system = format_.system, .name = format_.name}};
    for (const PackedSlot& slot : slots_) {
        const std::size_t bit = slot.index;
        if (!use.present[bit])
            continue;
        Field& field = type.format.fields.emplace_back(format_.fields[bit]);
        const bool fitsOneInteger = !use.notInteger[bit] && !(use.negative[bit] && use.huge[bit]);
        if (slot.holdsBytes && slot.numberSize != 0 && fitsOneInteger) {
            field.kind = Field::Kind::Integer;
            field.location = Field::Location::Inline;
            field.offset += field.size;
            field.size = slot.numberSize;
            field.isSigned = !use.huge[bit];
        } else {
            field.isNumeric = bit < use.numberLead.size() && use.numberLead[bit] > 0;
        }
    }
    return type;
}

std::span<char> PayloadBatch::add(const EventRecord& event, const PayloadLayout& layout, const PackedValues& values,
                                  FieldUse& use)
{
    std::size_t used = layout.headerSize();
    std::size_t stringBytes = 0;
    std::uint64_t lowPresent = 0;  // Two words stay in registers, where a FieldMask would not.
    std::uint64_t highPresent = 0;
    for (const PackedValue& value : values) {
        used = std::max(used, value.slot.end());
        stringBytes += value.bytes.size();
        const std::uint64_t bit = std::uint64_t{1} << (value.slot.index % 64);
        lowPresent |= value.slot.index < 64 ? bit : 0;
        highPresent |= value.slot.index < 64 ? 0 : bit;
    }
    use.present |= FieldMask(lowPresent);
    if (highPresent != 0)
        use.present |= FieldMask(highPresent) << 64;

    const std::size_t size = std::min<std::size_t>(used + stringBytes, limits::payloadBytes);
    const std::size_t start = bytes_.size();
    bytes_.resize(start + size);
    char* const payload = bytes_.data() + start;

    static_assert(packedFieldLimit == 128);
    std::memcpy(payload, &lowPresent, sizeof lowPresent);
    std::memcpy(payload + sizeof lowPresent, &highPresent, sizeof highPresent);
    for (const PackedValue& value : values) {
        char* at = payload + value.slot.offset;
        if (value.slot.holdsBytes) {
            const std::size_t length = value.bytes.copy(payload + used, size - used);
            shortenedValues += length < value.bytes.size() ? 1 : 0;
            const auto place = static_cast<std::uint32_t>(length << 16 | used);
            std::memcpy(at, &place, sizeof place);
            at += sizeof place;
            used += length;
        }
        storeLowBytes(at, value.number, value.slot.numberSize);
    }

    EventRecord& added = events.emplace_back(event);
    added.payloadOffset = start;
    added.payloadSize = static_cast<std::uint16_t>(size);
    return {payload, size};
}

void PayloadBatch::reserve(std::size_t bytes, std::size_t eventCount)
{
    bytes_.reserve(bytes);
    events.reserve(eventCount);
}

void PayloadBatch::writeTo(Spool& spool)
{
    const std::uint64_t base = spool.append(bytes_);
    for (EventRecord& event : events)
        event.payloadOffset += base;
    bytes_.clear();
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
