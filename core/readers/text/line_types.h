#pragma once

#include "core/readers/common/learning.h"
#include "core/readers/common/task_names.h"
#include "core/readers/text/derived_fields.h"
#include "core/readers/text/heading.h"
#include "core/readers/text/key_values.h"
#include "core/readers/text/wording_matcher.h"

#include <deque>

namespace tracelane {

// One worker's working space for a line.
struct LineScratch : LineValues {
    std::vector<KeyValue> pairs;
    std::size_t likelyField = 0;  // Of the next pair.
    Learning learning = Learning::Forbidden;
    std::uint64_t droppedValues = 0;
};

// Turns the text of one event type into field values.
class LineType {
public:
    enum class Fit : std::uint8_t { Understood, RawFields, UnknownWording, NoFields };

    // Every payload has room for these.
    static constexpr std::uint32_t referenceOffset = PayloadLayout::reservedOffset;
    static constexpr std::uint32_t flagsOffset = referenceOffset + sizeof(std::uint64_t);
    static constexpr std::uint32_t flagsSize = Heading::mostFlags;

    LineType(std::string_view system, std::string_view name, TypeId id);

    // Adds the values of the first wording that fits, then the key=value pairs of whatever is left. The text needs
    // textPadding.
    Fit parse(Bytes text, LineScratch& line, FieldUse& use);
    void addPair(KeyValue pair, LineScratch& line, FieldUse& use);

    [[nodiscard]] bool hasWordings() const { return !wordings_.empty(); }
    [[nodiscard]] const PayloadLayout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<NamingFields>& namingFields() const { return namingFields_; }
    [[nodiscard]] TypeId id() const { return id_; }
    [[nodiscard]] EventType eventType(const FieldUse& use, bool withFlags) const;

private:
    Fit addPairs(Bytes text, bool fits, bool isRaw, LineScratch& line, FieldUse& use);
    std::optional<PackedSlot> slotFor(KeyValue pair, LineScratch& line);
    static bool convertBytes(PackedSlot slot, Bytes text, LineScratch& line);
    bool convert(PackedSlot slot, Bytes text, LineScratch& line, FieldUse& use) const;

    PayloadLayout layout_;
    std::vector<WordingMatcher> wordings_;
    std::vector<NamingFields> namingFields_;
    Derivation derive_;
    PairStyles pairStyles_ = PairStyles::Guessed;
    bool mayLackFields_ = false;
    bool numbersAreHex_ = false;
    FieldMask wordedFields_;
    TypeId id_;
};

// The types and instances of a text trace, in order of first appearance.
class LineTypes {
public:
    explicit LineTypes(TraceBuilder& builder) : builder_(builder) {}

    // By "name" or "system:name". Reserves its id in the builder.
    LineType& get(Bytes event, Learning learning);

    // Past the most that there can be, an instance counts as the top one.
    InstanceId instance(Bytes name, Learning learning);

    [[nodiscard]] const std::deque<LineType>& all() const { return types_; }

private:
    TraceBuilder& builder_;
    std::deque<LineType> types_;
    std::map<std::string, LineType*, std::less<>> byName_;
    std::vector<Bytes> instances_{Bytes()};
};

}  // namespace tracelane
