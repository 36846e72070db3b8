#pragma once

#include "core/tracepoint/event_format.h"

#include <map>

namespace tracelane::print {

// The values of enum names that formats leave unresolved. Only those that are the same in every kernel, or that the
// format's own text pins down, are known: a number is better than a wrong name.
class KernelConstants {
public:
    explicit KernelConstants(const EventFormat& format);

    [[nodiscard]] std::optional<std::uint64_t> find(std::string_view name) const;

private:
    std::map<std::string_view, std::uint64_t> values_;
};

// Whether a __print_symbolic list that starts with this name holds a whole enum, in order from 0.
[[nodiscard]] bool startsListInValueOrder(std::string_view name);

}  // namespace tracelane::print
