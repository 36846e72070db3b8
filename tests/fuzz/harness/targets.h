#pragma once

#include "core/base/bytes.h"

#include <span>
#include <string>
#include <vector>

namespace tracelane::test {

struct FuzzTarget {
    std::string_view name;
    void (*run)(Bytes input);  // Returns if the input is used or properly refused.
    std::vector<std::string> (*seeds)();
};

[[nodiscard]] std::span<const FuzzTarget> fuzzTargets();

}  // namespace tracelane::test
