#pragma once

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

struct PackedType {
    PayloadLayout layout;
    TypeId id = 0;
    std::vector<NamingFields> naming;
    std::map<std::string, Binding, std::less<>> byName;
    bool switchedOn = false;
};

// One protobuf message that stands for events of a type.
struct EventSchema {
    const PackedType* type = nullptr;
    std::vector<Binding> byNumber;
    bool isKnown = true;
};

// The event types of one trace: from Perfetto's own table, from descriptors in the trace, or from generic events.
// It learns on one thread; then any thread may look things up.
class Catalog {
public:
    explicit Catalog(TraceBuilder& builder) : builder_(builder) {}

    void learnEvent(std::uint32_t sequence, std::uint32_t number);
    void learnDescriptor(std::uint32_t sequence, Bytes descriptor);
    void learnGenericEvent(Bytes event);
    void switchOn(Bytes event);  // As a config names it. Call when all generic events are known.

    // Call when all descriptors are known, since they may follow their events.
    void finishLearning();

    [[nodiscard]] const EventSchema& schema(std::uint32_t sequence, std::uint32_t number) const;
    [[nodiscard]] const PackedType& genericType(Bytes name) const;
    [[nodiscard]] const std::deque<PackedType>& types() const { return types_; }

private:
    [[nodiscard]] static std::uint64_t keyOf(std::uint32_t sequence, std::uint32_t number);
    PackedType& typeNamed(std::string_view system, std::string_view name);

    TraceBuilder& builder_;
    std::deque<PackedType> types_;
    std::map<std::string, PackedType*, std::less<>> byFullName_;
    std::map<std::string, PackedType*, std::less<>> generic_;
    std::unordered_map<std::uint64_t, EventSchema> schemas_;
};

}  // namespace tracelane::perfetto
