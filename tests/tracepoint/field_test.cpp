#include "core/base/limits.h"
#include "core/tracepoint/event_text.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace tracelane::test {
namespace {

using namespace std::string_view_literals;

EventFormat formatWithField(std::string_view declaration, int offset, int size, bool isSigned, Abi abi = {})
{
    return parseEventFormat("s",
                            fmt::format("name: e\nID: 1\nformat:\n\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n",
                                        declaration, offset, size, isSigned),
                            abi);
}

std::string valueOfOnlyField(const EventFormat& format, Bytes payload)
{
    std::string out;
    return appendFieldValue(out, format.fields.at(0), payload) ? out : "absent";
}

TEST(Field, EveryKindGivesItsValue)
{
    const struct {
        const char* declaration;
        int offset;
        int size;
        bool isSigned;
        Bytes payload;
        Bytes value;
    } cases[] = {
        {"u8 v", 1, 1, false, "\0\xff"sv, "255"},
        {"s8 v", 1, 1, true, "\0\xff"sv, "-1"},
        {"char v", 0, 1, true, "A", "65"},
        {"short v", 0, 2, true, "\0\x80"sv, "-32768"},
        {"enum state v", 0, 4, false, "\xff\xff\xff\xff", "4294967295"},
        {"int v", 0, 4, true, "\xfe\xff\xff\xff", "-2"},
        {"u64 v", 0, 8, false, "\xff\xff\xff\xff\xff\xff\xff\xff", "18446744073709551615"},
        {"loff_t v", 0, 8, true, "\0\0\0\0\0\0\0\x80"sv, "-9223372036854775808"},
        {"const char * v", 0, 8, false, "\x10\0\0\0\0\0\0\0"sv, "16"},
        {"struct rgb v", 0, 3, false, "\1\2\3", "01 02 03"},
        {"char v[4]", 0, 4, true, "ab\0d"sv, "ab"},
        {"char v[TASK_COMM_LEN]", 0, 4, false, "ab\xff\nrest", "ab\xff\n"},
        {"unsigned char v[4]", 0, 4, false, "abc\0"sv, "61 62 63 00"},
        {"s16 v[2]", 0, 4, true, "\xff\xff\2\0"sv, "-1 2"},
        {"nid_t v[2]", 0, 8, false, "\1\0\0\0\2\0\0\0"sv, "1 2"},
        {"u16 v[1 + 1]", 0, 4, false, "\1\0\2\0"sv, "1 2"},
        {"__data_loc char[] v", 0, 4, true, "\5\0\3\0-hi\0"sv, "hi"},
        {"__data_loc u32[] v", 0, 4, false, "\4\0\x08\0\7\0\0\0\x09\0\0\0"sv, "7 9"},
        {"__data_loc cpumask_t v", 0, 4, false, "\4\0\2\0\x0f\0"sv, "0f 00"},
        {"__data_loc char[] v", 0, 4, true, "\4\0\0\0"sv, ""},
        {"__rel_loc char[] v", 1, 4, true, "-\1\0\3\0-hi\0"sv, "hi"},
        {"char v[]", 1, 0, true, "-the rest", "the rest"},
        {"char v", 1, 0, true, "-the rest", "the rest"},
        {"int v", 1, 4, true, "abcd", "absent"},
        {"int v", INT32_MAX, 4, true, "abcd", "absent"},
        {"__data_loc char[] v", 0, 4, true, "\4\0\3\0hi"sv, "absent"},
        {"__rel_loc char[] v", 0, 4, true, "\xff\xff\xff\xff", "absent"},
    };
    for (const auto& [declaration, offset, size, isSigned, payload, value] : cases) {
        const EventFormat format = formatWithField(declaration, offset, size, isSigned);
        EXPECT_EQ(format.fields.at(0).name, "v") << declaration;
        EXPECT_EQ(valueOfOnlyField(format, payload), value) << declaration;
    }
}

TEST(Field, FollowsTheKernelsByteOrderAndLongSize)
{
    const Abi big{ByteOrder::Big, 4};
    EXPECT_EQ(valueOfOnlyField(formatWithField("short v", 0, 2, true, big), "\xff\xfe"), "-2");
    EXPECT_EQ(valueOfOnlyField(formatWithField("__data_loc unsigned long[] v", 0, 4, false, big),
                               "\0\x08\0\4\0\0\0\1\0\0\1\0"sv),
              "1 256");
}

TEST(Field, KeepsItsTypeAsDeclared)
{
    EXPECT_EQ(formatWithField("char c[16]", 0, 16, true).fields.at(0).cType, "char[16]");
    EXPECT_EQ(formatWithField("__data_loc char[] a", 0, 4, true).fields.at(0).cType, "__data_loc char[]");
    EXPECT_TRUE(formatWithField("dev_t dev", 0, 4, false).fields.at(0).isDevice);
}

TEST(EventFormat, ToleratesHowFormatsAreReallyWritten)
{
    const EventFormat format = parseEventFormat("regmap",
                                                "\xef\xbb\xbf\r\nname: sync\r\nID: 396\r\nformat:\r\n"
                                                "  field:__data_loc char[] type;  offset:0;  size:4;\r\n\r\n"
                                                "  field:u8 type;  offset:4;  size:1;  signed:0;\r\n\r\n"
                                                "print fmt: \"type=%u %s\", REC->type, __get_str(type)\r\n",
                                                {});
    EXPECT_EQ(format.fullName(), "regmap:sync");
    EXPECT_EQ(format.id, 396U);
    EXPECT_EQ(format.fields.size(), 2U);
    std::string text;
    appendEventText(text, format, "\5\0\4\0\2tree"sv, {});
    EXPECT_EQ(text, "type=2 tree");
}

TEST(EventFormat, RefusesWhatIsNoFormat)
{
    for (const std::string& text : {std::string(), std::string("name: e\nformat:\n"), std::string("ID: 1\n"),
                                    "name: e\nID: 1\n" + std::string(limits::formatBytes, ' ')})
        EXPECT_THROW((void)parseEventFormat("s", text, {}), Malformed);
}

}  // namespace
}  // namespace tracelane::test
