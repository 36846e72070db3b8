#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/fields.h"
#include "core/analysis/syscalls/syscall_names.h"

namespace tracelane {

// System calls from entry to exit, from raw_syscalls or from the events that each call has of its own.
class Syscalls {
public:
    static constexpr std::string_view tableName = "syscalls";
    static constexpr std::string_view toRecord = "raw_syscalls:*";

    struct Call {
        EventIndex enter = noEvent;
        EventIndex exit = noEvent;  // noEvent if it was not recorded.
    };

    [[nodiscard]] static Syscalls compute(Context& context);

    [[nodiscard]] std::string_view nameOf(Row row) const;  // Empty if it is not known.
    [[nodiscard]] std::optional<std::int64_t> numberAt(EventIndex event) const;
    [[nodiscard]] std::optional<std::int64_t> resultOf(Row row) const;

    const Trace& trace;
    BigVector<Call> rows;  // By entry.

private:
    struct Type {
        bool isEntry = false;
        std::string_view name;  // Empty for raw_syscalls.
        NumberField number;
        NumberField result;
    };

    explicit Syscalls(const Trace& of) : trace(of), types_(of.types().size()) {}

    [[nodiscard]] std::vector<const EventType*> bindTypes();
    [[nodiscard]] bool belongTogether(EventIndex enter, EventIndex exit) const;
    void chooseAbis(const Job& job);

    std::vector<Type> types_;                      // By TypeId.
    std::vector<std::optional<SyscallAbi>> abis_;  // By ProcessId.
};

}  // namespace tracelane
