#include "core/base/line_buffer.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <random>

namespace tracelane {
namespace {

TEST(LineBuffer, WritesNumbersAndTextAsFmtDoes)
{
    std::vector<std::uint64_t> values{UINT64_MAX, std::uint64_t{1} << 63};
    for (std::uint64_t power = 1; power < UINT64_MAX / 10; power *= 10)
        values.insert(values.end(), {power - 1, power, power * 10 - 1, power * 10});
    std::mt19937_64 random(1);
    for (std::uint64_t half = 0; half < 10'000; ++half)
        values.insert(values.end(), {half * 10'001, random() >> half % 64});

    std::string written;
    std::string expected;
    LineBuffer::Block block;
    LineBuffer line(written, block);
    for (const std::uint64_t value : values) {
        const std::string text(value % 997 == 0 ? 1000 + value % 50 : value % 40, 'x');
        line.putDecimal(value, 6);
        line.put(text);
        line.putInteger(static_cast<std::int64_t>(value), true);
        line.put(Snippet(text));
        line.putHex(value);
        line.putSpacedHex("\x01\xfe");
        expected += fmt::format("{0:06}{1}{2}{1}{0:x}01 fe", value, text, static_cast<std::int64_t>(value));
        ASSERT_EQ(line.size(), expected.size()) << value;
    }
    EXPECT_TRUE(line.flush() == expected);
}

TEST(PlainAscii, NoticesOneOddByteAnywhere)
{
    for (std::size_t size = 1; size < 50; ++size) {
        EXPECT_TRUE(isPlainAscii(std::string(size, size % 2 == 0 ? ' ' : '~')));
        for (std::size_t at = 0; at < size; ++at)
            EXPECT_FALSE(isPlainAscii(std::string(size, 'a').replace(at, 1, 1, "\x1f\x7f\x80"[at % 3])))
                << size << ' ' << at;
    }
}

}  // namespace
}  // namespace tracelane
