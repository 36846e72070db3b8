#pragma once

#include "core/trace/trace.h"

// What the builder finds wrong with a trace of any format, in words.
namespace tracelane {

[[nodiscard]] constexpr std::uint64_t saturatingSum(std::uint64_t left, std::uint64_t right)
{
    return left + right < left ? UINT64_MAX : left + right;
}

[[nodiscard]] std::optional<Problem> describeLosses(const Trace& trace, std::string_view remedy);
[[nodiscard]] std::optional<Problem> describeAbsurdCpus(std::uint64_t count);
[[nodiscard]] std::optional<Problem> describeAbsurdTimes(std::uint64_t count);
[[nodiscard]] std::optional<Problem> describeTimeJump(const Trace& trace);
[[nodiscard]] std::optional<Problem> describeDuplicates(std::uint64_t count);

}  // namespace tracelane
