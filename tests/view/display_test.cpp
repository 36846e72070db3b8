#include "core/view/display.h"

#include <gtest/gtest.h>

namespace tracelane {
namespace {

TEST(Display, ShowsEachUnit)
{
    const std::vector<std::tuple<Value, Unit, const char*>> cases{
        {Value(), Unit::Size, ""},
        {999, Unit::Duration, "999 ns"},
        {1'250'000, Unit::Duration, "1.25 ms"},
        {999'999, Unit::Duration, "1.00 ms"},
        {4096, Unit::Size, "4 KiB"},
        {1'572'864, Unit::BytesPerSecond, "1.50 MiB/s"},
        {-1'234'567, Unit::Count, "-1,234,567"},
        {UINT64_MAX, Unit::Number, "18446744073709551615"},
        {40, Unit::Hex, "0x28"},
        {36'000'000'007, Unit::Time, "36.000000007"},
        {65077, Unit::Device, "254:53"},
        {254 << 20 | 53, Unit::KernelDevice, "254:53"},
        {"a\x1b", Unit::Text, "a\\x1b"},
    };
    for (const auto& [value, unit, expected] : cases)
        EXPECT_EQ(display(value, unit), expected);
}

TEST(Display, DevicesWithALargeMinorAreEncodedAsStatDoes)
{
    EXPECT_EQ(statDevice(259U << 20 | 300), 0x11032cU);  // makedev(259, 300)
    EXPECT_EQ(kernelDevice(0x11032c), 259U << 20 | 300);
}

TEST(Value, NumbersCompareByValueWhateverTheirType)
{
    EXPECT_TRUE(Value(-1) < Value(UINT64_MAX));
    EXPECT_TRUE(Value(2) == Value(2.0));
    EXPECT_TRUE(Value(INT64_MAX - 1) < Value(std::uint64_t{INT64_MAX}));
    EXPECT_TRUE(Value() < Value(-5));
    EXPECT_TRUE(Value(5) < Value("1"));
}

}  // namespace
}  // namespace tracelane
