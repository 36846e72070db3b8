#pragma once

#include "core/readers/common/packed_values.h"
#include "core/trace/trace_builder.h"

namespace tracelane {

// What the events of one type turned out to hold.
struct FieldUse {
    FieldMask present;
    FieldMask notInteger;
    FieldMask negative;
    FieldMask huge;                        // 2^63 or more.
    std::vector<std::int64_t> numberLead;  // By field: how many more of its values are numbers than are not.

    void countValue(std::size_t field, bool isNumber)
    {
        numberLead.resize(std::max(numberLead.size(), field + 1));
        numberLead[field] += isNumber ? 1 : -1;
    }
};

// Both are by TypeId.
void mergeUses(std::vector<FieldUse>& uses, const std::vector<FieldUse>& more);

// The made-up format of an event type whose source has none. A payload is presence bits, reserved bytes, slots, then
// strings. Fields are only ever added, so payloads that were packed earlier stay valid.
class PayloadLayout {
public:
    static constexpr std::size_t reservedOffset = packedFieldLimit / 8;

    PayloadLayout(std::string_view system, std::string_view name, std::uint16_t reservedBytes = 0);

    // Both need !full(). `add` takes the field's name, kind, integer size and meaning, and gives it a place.
    PackedSlot add(Field field);
    PackedSlot addNumberOrText(std::string_view name);  // An integer if every value is one, else text.

    [[nodiscard]] bool full() const { return places_.size() == packedFieldLimit; }
    [[nodiscard]] std::optional<PackedSlot> find(std::string_view name, std::size_t likelyIndex = 0) const;
    [[nodiscard]] const EventFormat& format() const { return format_; }

    // The finished type, without the fields that no event had.
    [[nodiscard]] EventType eventType(const FieldUse& use) const;

private:
    friend class PayloadBatch;

    // The place of a field's bytes comes first, if it holds any, and then its number.
    struct Place {
        PackedSlot slot;
        std::uint16_t numberOffset = 0;

        [[nodiscard]] std::size_t end() const { return std::size_t{numberOffset} + slot.numberSize; }
    };

    PackedSlot place(Field field, std::uint8_t numberSize);

    EventFormat format_;
    std::vector<Place> places_;
    FieldMask holdsBytes_;
    std::uint16_t headerSize_;
};

// Payloads on their way to a Spool, with their events.
class PayloadBatch {
public:
    // Packs the values and adds the event. Returns the payload, valid until the next call, to fill its reserved bytes.
    std::span<char> add(const EventRecord& event, const PayloadLayout& layout, const PackedValues& values,
                        FieldUse& use);

    // Puts bytes just before the next payload.
    void prepend(Bytes bytes);
    void reserve(std::size_t bytes, std::size_t eventCount);

    // Moves the payloads to the spool, and the events' offsets with them.
    void writeTo(Spool& spool);

    std::vector<EventRecord> events;
    std::uint64_t shortenedValues = 0;  // Those that did not fit limits::payloadBytes.

private:
    char* makeRoom(std::size_t bytes);

    std::string bytes_;
    std::size_t used_ = 0;
};

// Tells of values that were cut short, or left out because their type had too many fields.
void reportUnpackedValues(TraceBuilder& builder, std::uint64_t count);

}  // namespace tracelane
