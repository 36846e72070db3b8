#pragma once

#include "core/trace/trace.h"

#include <array>

namespace tracelane {

// A set of system call numbers.
enum class SyscallAbi : std::uint8_t { Arm64, Arm, Amd64 };
inline constexpr std::array syscallAbis{SyscallAbi::Arm64, SyscallAbi::Arm, SyscallAbi::Amd64};

[[nodiscard]] std::string_view syscallName(SyscallAbi abi, std::uint64_t number);  // Empty if there is none.

// The sets that the recorded machine's processes can use: all three if it is not known, none if it is another kind.
[[nodiscard]] std::vector<SyscallAbi> possibleAbis(const TraceInfo& info);

// Whether every program makes this call often. Numbers read with the wrong set seldom give such names.
[[nodiscard]] bool isCommonSyscall(SyscallAbi abi, std::uint64_t number);

}  // namespace tracelane
