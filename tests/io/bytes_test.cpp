#include "core/base/bytes.h"
#include "core/base/text.h"

#include <gtest/gtest.h>

namespace tracelane {
namespace {

using namespace std::string_view_literals;

TEST(ByteReader, ReadsBothByteOrders)
{
    EXPECT_EQ(ByteReader("\x01\x02\x03\x04").u32(), 0x04030201U);
    EXPECT_EQ(ByteReader("\x01\x02\x03\x04", ByteOrder::Big).u32(), 0x01020304U);
    EXPECT_EQ(ByteReader("\xfe\xff\xff\xff").s32(), -2);
}

TEST(ByteReader, NeverPassesTheEnd)
{
    EXPECT_THROW(ByteReader("abc").u32(), Malformed);
    EXPECT_THROW(ByteReader("abc").nulTerminated(), Malformed);
    EXPECT_THROW(static_cast<void>(ByteReader("abc").at(4)), Malformed);
    EXPECT_THROW(ByteReader("\xff\xff\xff\xff\xff\xff\xff\xff rest").sized64(), Malformed);
    EXPECT_EQ(ByteReader("\x02\0\0\0abc"sv).sized32(), "ab");
}

TEST(Text, BytesThatAreNotUtf8AreSpelledOut)
{
    EXPECT_EQ(toUtf8("相机 \xba ok"), "相机 \\xba ok");
    EXPECT_EQ(toUtf8("cut \xe7\x9b"), "cut \\xe7\\x9b");
    EXPECT_EQ(toUtf8("\xc0\xaf \xed\xa0\x80"), "\\xc0\\xaf \\xed\\xa0\\x80");  // Overlong; a surrogate.
}

TEST(Text, PrintableHoldsNoControlCharacter)
{
    EXPECT_EQ(printable("a\n\t\x1b[2J\x7f"), "a\\n\\t\\x1b[2J\\x7f");
    const std::string rightToLeftOverride{'\xe2', '\x80', '\xae'};
    EXPECT_EQ(printable(rightToLeftOverride + "\xc2\x9b"), "\\u202e\\u009b");
}

TEST(Text, Utf16BecomesUtf8)
{
    EXPECT_EQ(utf16ToUtf8("\xb5\0s\0\x3d\xd8\x00\xde"sv, ByteOrder::Little), "µs😀");
    EXPECT_EQ(utf16ToUtf8("\0\xb5\0s"sv, ByteOrder::Big), "µs");
    EXPECT_THROW(static_cast<void>(utf16ToUtf8("\x3d\xd8x\0"sv, ByteOrder::Little)), Malformed);
}

TEST(Text, CountsAreGroupedAndAgreeWithTheirNoun)
{
    EXPECT_EQ(counted(1, "gap"), "1 gap");
    EXPECT_EQ(counted(1'234'567, "gap"), "1,234,567 gaps");
    EXPECT_EQ(displayCount(100), "100");
}

}  // namespace
}  // namespace tracelane
