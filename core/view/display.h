#pragma once

#include "core/base/text.h"
#include "core/tracepoint/field.h"
#include "core/view/value.h"

// Values as people read them. Every result is printable UTF-8.
namespace tracelane {

[[nodiscard]] std::string displayDuration(double ns);   // 1.25 ms
[[nodiscard]] std::string displaySize(double bytes);    // 4 KiB, 1.50 MiB
[[nodiscard]] std::string displaySeconds(TimeNs time);  // 36.851232000

// Null is empty. A symbolic name stands in place of its number.
[[nodiscard]] std::string display(const Value& value, Unit unit, const SymbolTable* symbols = nullptr);

[[nodiscard]] std::uint64_t statDevice(std::uint64_t kernelDevice);
[[nodiscard]] std::uint64_t kernelDevice(std::uint64_t statDevice);

}  // namespace tracelane
