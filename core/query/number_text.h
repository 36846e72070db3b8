#pragma once

#include "core/view/value.h"

#include <string_view>

namespace tracelane {

struct WrittenNumber {
    Value value;              // An integer wherever the text is exactly one, as "1.5ms" is; otherwise real.
    std::string_view suffix;  // Static text. Empty if it had none.
};

// A number as filters have it: decimal or hex, perhaps negative, perhaps with K M G (of 1024) or ns us ms s.
[[nodiscard]] std::optional<WrittenNumber> parseWrittenNumber(std::string_view text);

// The whole text as digits of this base.
[[nodiscard]] std::optional<std::uint64_t> parseDigits(std::string_view text, int base = 10);

}  // namespace tracelane
