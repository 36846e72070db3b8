#include "tests/support/perfetto_file.h"

namespace tracelane::test::proto {
namespace {

std::string varint(std::uint64_t value)
{
    std::string bytes;
    for (; value >= 0x80; value >>= 7)
        bytes += static_cast<char>(value | 0x80);
    return bytes + static_cast<char>(value);
}

}  // namespace

std::string number(std::uint32_t field, std::int64_t value)
{
    return varint(field << 3) + varint(static_cast<std::uint64_t>(value));
}

std::string nested(std::uint32_t field, const std::string& bytes)
{
    return varint(field << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string packed(std::uint32_t field, const std::vector<std::int64_t>& values)
{
    std::string bytes;
    for (const std::int64_t value : values)
        bytes += varint(static_cast<std::uint64_t>(value));
    return nested(field, bytes);
}

std::string packet(const std::string& fields, std::int64_t sequence)
{
    return nested(1, fields + number(10, sequence));
}

std::string bundle(std::int64_t cpu, const std::string& fields)
{
    return nested(1, number(1, cpu) + fields);
}

std::string event(std::int64_t time, std::int64_t tid, std::uint32_t kind, const std::string& fields)
{
    return nested(2, number(1, time) + number(2, tid) + nested(kind, fields));
}

std::string sampleTrace()
{
    const auto statistics = [](std::int64_t phase, std::int64_t overrun) {
        return packet(nested(34, number(1, phase) + nested(2, number(1, 0) + number(3, overrun))));
    };
    const std::string writeEnd = number(1, 65077) + number(2, 5) + number(3, 8192) + number(4, 4096) + number(5, 100);
    const std::string command = nested(1, "ufshc") + number(5, 0x2a) + number(7, 3) + number(8, -1) + number(10, 0);
    const std::string generic = nested(1, "my_event") + nested(2, nested(1, "who") + nested(3, "me")) +
                                nested(2, nested(1, "delta") + number(4, -7));
    const std::string descriptor =
        number(1, 65536) + nested(3, "vendor") +
        nested(2, nested(1, "described") + nested(2, nested(1, "level") + number(3, 1) + number(5, 4)));
    const std::string firstSched = nested(5, "worker") + nested(5, "app") + packed(1, {100, 20}) + packed(2, {0, 2}) +
                                   packed(3, {12, 11}) + packed(4, {120, 110}) + packed(6, {0, 1}) + packed(7, {110}) +
                                   packed(8, {11}) + packed(9, {1}) + packed(10, {110}) + packed(11, {1});
    const std::string secondSched =
        nested(5, "swapper/1") + packed(1, {500}) + packed(2, {1}) + packed(3, {0}) + packed(4, {120}) + packed(6, {0});
    const std::string tree = nested(1, number(1, 10) + nested(3, "com.example") + nested(3, "--flag")) +
                             nested(2, number(1, 11) + number(3, 10)) +
                             nested(2, number(1, 13) + nested(2, "listed") + number(3, 10));

    return statistics(1, 5) + packet(bundle(1, nested(4, firstSched))) +
           packet(bundle(0, event(200, 11, 273, writeEnd) + event(210, 13, 406, command) +
                                event(220, 10, 3, nested(2, "B|10|save\n")) + event(230, 11, 327, generic) +
                                event(240, 11, 65536, number(1, 9)) + event(250, 11, 18, number(1, 12) + number(2, 1)) +
                                event(260, 11, 329, number(1, 63) + number(2, 4) + number(2, 5)) +
                                nested(11, descriptor)) +
                  nested(12, nested(26, number(1, 1) + nested(2, "io_schedule")))) +
           packet(bundle(1, nested(4, secondSched))) +
           packet(bundle(0, number(3, 1) + event(600, 10, 3, nested(2, "E|10\n")))) + packet(nested(2, tree), 2) +
           packet(nested(39, ""), 2) + statistics(2, 35);
}

}  // namespace tracelane::test::proto
