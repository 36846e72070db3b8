#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Writes Perfetto traces in memory, without any of the product's code. Messages are strings: join them with +.
namespace tracelane::test::proto {

[[nodiscard]] std::string number(std::uint32_t field, std::int64_t value);
[[nodiscard]] std::string nested(std::uint32_t field, const std::string& bytes);  // Also for a string.
[[nodiscard]] std::string packed(std::uint32_t field, const std::vector<std::int64_t>& values);

// A TracePacket, as it stands in the file.
[[nodiscard]] std::string packet(const std::string& fields, std::int64_t sequence = 1);

// The field of a packet that holds a CPU's events, and the field of that bundle that holds one event.
[[nodiscard]] std::string bundle(std::int64_t cpu, const std::string& fields);
[[nodiscard]] std::string event(std::int64_t time, std::int64_t tid, std::uint32_t kind, const std::string& fields);

// A trace with plain, compact, generic and described events, a process tree, a loss and a packet of another kind.
[[nodiscard]] std::string sampleTrace();

}  // namespace tracelane::test::proto
