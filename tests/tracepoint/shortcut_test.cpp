#include "core/tracepoint/event_text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <random>

namespace tracelane {
namespace {

// A width of 1 changes no number's text, but takes the long way.
TEST(PrintShortcut, GivesTheSameTextAsTheLongWay)
{
    std::mt19937_64 random(1);
    const auto pick = [&](const std::vector<std::string>& from) { return from[random() % from.size()]; };
    for (int round = 0; round < 3000; ++round) {
        std::string argument = "REC->n";
        for (auto depth = random() % 4; depth > 0; --depth) {
            const std::string shape = pick({"(u8){}", "(s8){}", "(short){}", "(int){}", "(u32){}", "(s64){}", "(u64){}",
                                            "({} >> 3)", "({} >> 20)", "({} >> 31)", "({} >> 40)", "({} & 0x8f)",
                                            "({} & -8)", "({} & 0xf000000fU)", "({} & 0xff000000ffffULL)"});
            argument = fmt::format(fmt::runtime(shape), argument);
        }
        const std::string field = pick({"u8 n; offset:0; size:1; signed:0", "s8 n; offset:0; size:1; signed:1",
                                        "u32 n; offset:0; size:4; signed:0", "int n; offset:0; size:4; signed:1",
                                        "u64 n; offset:0; size:8; signed:0", "s64 n; offset:0; size:8; signed:1"});
        const EventFormat format = parseEventFormat(
            "t",
            fmt::format("name: e\nID: 1\nformat:\n\tfield:{0};\n\nprint fmt: \"%{1}|%1{1}\", {2}, {2}\n", field,
                        pick({"d", "u", "x", "hhd", "lld", "llu", "llx"}), argument),
            {});
        ASSERT_EQ(format.fields.size(), 1U);
        for (const std::uint64_t bits : {random(), random(), UINT64_MAX}) {
            std::string text;
            appendEventText(text, format, Bytes(reinterpret_cast<const char*>(&bits), sizeof bits), {});
            ASSERT_EQ(text.substr(0, text.find('|')), text.substr(text.find('|') + 1)) << format.source << bits;
            ASSERT_TRUE(text.find('|') != std::string::npos) << text;
        }
    }
}

}  // namespace
}  // namespace tracelane
