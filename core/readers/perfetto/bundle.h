#pragma once

#include "core/readers/perfetto/field_numbers.h"
#include "core/readers/perfetto/wire.h"
#include "core/trace/event_columns.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace tracelane::perfetto {

// The thread that a compact switch put on a CPU, which the next switch there does not repeat.
struct RunningTask {
    std::uint64_t tid = 0;
    std::uint64_t priority = 0;
    Bytes name;
};

using InternedSymbols = std::map<std::uint64_t, Bytes>;

// One CPU's run of events, with what earlier packets said that it needs.
struct Bundle {
    Bytes bytes;
    CpuId cpu = 0;
    std::uint32_t sequence = 0;
    bool followsLoss = false;
    bool followsDroppedPackets = false;  // Of any CPU.
    std::optional<RunningTask> running;
    std::shared_ptr<const InternedSymbols> symbols;
};

// One value of a GenericFtraceEvent.
struct GenericValue {
    [[gnu::always_inline]] explicit GenericValue(Bytes message)
    {
        forEachField(message, [this](const WireField& field) {
            if (field.id == GenericValueField::name)
                name = field.bytes;
            else if (field.id >= GenericValueField::text && field.id <= GenericValueField::withoutSign)
                value = field;
        });
    }

    Bytes name;
    WireField value;  // With id 0 if it has none.
};

// An FtraceEvent.
struct EventEnvelope {
    [[gnu::always_inline]] explicit EventEnvelope(Bytes event)
    {
        forEachField(event, [this](const WireField& field) {
            if (field.isBytes) {
                number = field.id;
                body = field.bytes;
            } else if (field.id == EventField::time) {
                time = field.number;
            } else if (field.id == EventField::tid) {
                tid = field.int32();
            }
        });
    }

    std::uint64_t time = 0;
    std::int32_t tid = -1;
    std::uint32_t number = 0;  // 0 if it holds no event.
    Bytes body;
};

// A CompactSched: switches and wakings as parallel arrays. Each take... throws if an array runs out before the times.
class CompactSched {
public:
    struct Switch {
        std::uint64_t time = 0;
        std::uint64_t previousState = 0;
        RunningTask next;
    };

    struct Waking {
        std::uint64_t time = 0;
        std::uint64_t targetCpu = 0;
        RunningTask task;
        std::optional<std::uint64_t> flags;
    };

    explicit CompactSched(Bytes message)
    {
        forEachField(message, [this](const WireField& field) {
            if (field.id == CompactField::names)
                names_.push_back(field.bytes);
            else if (field.id < std::size(arrays_))
                arrays_[field.id] = field.bytes;
        });
    }

    std::optional<Switch> takeSwitch()
    {
        if (arrays_[CompactField::switchTime].empty())
            return std::nullopt;
        return Switch{
            switchTime_ += take(CompactField::switchTime),
            take(CompactField::previousState),
            {take(CompactField::nextTid), take(CompactField::nextPriority), takeName(CompactField::nextName)}};
    }

    std::optional<Waking> takeWaking()
    {
        if (arrays_[CompactField::wakingTime].empty())
            return std::nullopt;
        const bool hasFlags = !arrays_[CompactField::wakingFlags].empty();
        return Waking{
            wakingTime_ += take(CompactField::wakingTime),
            take(CompactField::wakingCpu),
            {take(CompactField::wakingTid), take(CompactField::wakingPriority), takeName(CompactField::wakingName)},
            hasFlags ? std::optional(take(CompactField::wakingFlags)) : std::nullopt};
    }

private:
    std::uint64_t take(std::size_t array) { return takeVarint(arrays_[array]); }

    Bytes takeName(std::size_t array)
    {
        const std::uint64_t index = take(array);
        if (index >= names_.size())
            throw protozero::end_of_buffer_exception();
        return names_[index];
    }

    std::vector<Bytes> names_;
    Bytes arrays_[CompactField::wakingFlags + 1];  // By field number.
    std::uint64_t switchTime_ = 0;
    std::uint64_t wakingTime_ = 0;
};

}  // namespace tracelane::perfetto
