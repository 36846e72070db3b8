#pragma once

#include "core/readers/common/learning.h"
#include "core/readers/common/payload_layout.h"
#include "core/readers/common/task_names.h"

#include <deque>
#include <unordered_map>

namespace tracelane::perfetto {

// Numbers of events in FtraceEvent.
inline constexpr std::uint32_t switchEvent = 4;
inline constexpr std::uint32_t wakingEvent = 20;
inline constexpr std::uint32_t genericEvent = 327;

// How one protobuf field goes into a payload.
struct Binding {
    enum class Kind : std::uint8_t { None, Number, Device, Symbol, String, Numbers };

    Kind kind = Kind::None;
    PackedSlot slot;
    PackedSlot symbolName;
};

struct NamedBinding {
    std::string name;
    Binding binding;
};

struct PackedType {
    PayloadLayout layout;
    TypeId id = 0;
    std::vector<NamingFields> naming;
    std::vector<NamedBinding> fields;
    bool switchedOn = false;
};

// One protobuf message that stands for events of a type.
struct EventSchema {
    const PackedType* type = nullptr;
    std::vector<Binding> byNumber;
    bool isKnown = true;
};

// The type's field of this name, which it gains if it lacks it and has room. `valueKind` is a GenericValueField.
const NamedBinding* genericField(PackedType& type, Bytes name, std::uint32_t valueKind, Learning learning);

// The event types of one trace: from Perfetto's own table, from descriptors in the trace, or from generic events.
class Catalog {
public:
    explicit Catalog(TraceBuilder& builder) : builder_(builder) {}

    // Call for all descriptors before any event is read, since they may follow their events.
    void learnDescriptor(std::uint32_t sequence, Bytes descriptor);

    // These add what they do not find.
    const EventSchema& schema(std::uint32_t sequence, std::uint32_t number, Learning learning);
    PackedType& genericType(Bytes name, Learning learning);

    // As a config names it. Call when all events are read.
    void switchOn(Bytes event);

    [[nodiscard]] const std::deque<PackedType>& types() const { return types_; }

private:
    [[nodiscard]] static std::uint64_t keyOf(std::uint32_t sequence, std::uint32_t number);
    EventSchema& newSchema(std::uint32_t sequence, std::uint32_t number);
    PackedType& typeNamed(std::string_view system, std::string_view name);

    TraceBuilder& builder_;
    std::deque<PackedType> types_;
    std::map<std::string, PackedType*, std::less<>> byFullName_;
    std::map<std::string, PackedType*, std::less<>> generic_;
    std::unordered_map<std::uint64_t, EventSchema> schemas_;
};

}  // namespace tracelane::perfetto
