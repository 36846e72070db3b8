#pragma once

#include "core/readers/perfetto/wire.h"
#include "core/trace/event_columns.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace tracelane::perfetto {

// Fields of FtraceEventBundle.
namespace bundle_field {
inline constexpr std::uint32_t cpu = 1;
inline constexpr std::uint32_t event = 2;
inline constexpr std::uint32_t lostEvents = 3;
inline constexpr std::uint32_t compactSched = 4;
inline constexpr std::uint32_t clock = 5;
inline constexpr std::uint32_t ftraceTimestamp = 6;
inline constexpr std::uint32_t bootTimestamp = 7;
inline constexpr std::uint32_t error = 8;
inline constexpr std::uint32_t descriptor = 11;
}  // namespace bundle_field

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

// An FtraceEvent.
struct EventEnvelope {
    explicit EventEnvelope(Bytes event)
    {
        forEachField(event, [this](const WireField& field) {
            if (field.isBytes) {
                number = field.id;
                body = field.bytes;
            } else if (field.id == 1) {
                time = field.number;
            } else if (field.id == 2) {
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
    };

    explicit CompactSched(Bytes message)
    {
        constexpr std::uint32_t nameTable = 5;
        forEachField(message, [this](const WireField& field) {
            if (field.id == nameTable)
                names_.push_back(field.bytes);
            else if (field.id < std::size(arrays_))
                arrays_[field.id] = field.bytes;
        });
    }

    std::optional<Switch> takeSwitch()
    {
        if (arrays_[1].empty())
            return std::nullopt;
        return Switch{switchTime_ += take(1), take(2), {take(3), take(4), takeName(6)}};
    }

    std::optional<Waking> takeWaking()
    {
        if (arrays_[7].empty())
            return std::nullopt;
        return Waking{wakingTime_ += take(7), take(9), {take(8), take(10), takeName(11)}};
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
    Bytes arrays_[12];  // By field number.
    std::uint64_t switchTime_ = 0;
    std::uint64_t wakingTime_ = 0;
};

}  // namespace tracelane::perfetto
