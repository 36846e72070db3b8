#include "core/readers/reader.h"
#include "core/tracepoint/event_text.h"
#include "tests/support/perf_file.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using namespace std::string_literals;

constexpr std::uint64_t kernelText = 0xffffffff81000000;

// One event with a field of each kind.
TracePtr traceWithPrintFormat(const std::string& printFormat)
{
    PerfFile file;
    file.define("test:event",
                {"int minus", "u32 top", "u64 wide", "u8 op", "bool on", "void * ip", "char comm[8]", "u8 raw[16]",
                 "u8 v6[16]", "u16 pair[2]", "__data_loc char[] name", "__rel_loc char[] near", "__data_loc u8[] cdb",
                 "__data_loc unsigned long[] mask"},
                printFormat);
    file.sample("test:event", {},
                {{"minus", -5},
                 {"top", 0xffffffff},
                 {"wide", 0x123456789a},
                 {"op", 0x28},
                 {"on", 1},
                 {"ip", static_cast<std::int64_t>(kernelText + 0x10)},
                 {"comm", "fio"},
                 {"raw", "\x02\x00\x1f\x90\xc0\xa8\x00\x01\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f"s},
                 {"v6", "\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0\x01"s},
                 {"pair", "\1\0\2\1"s},
                 {"name", "sda"},
                 {"near", "by"},
                 {"cdb", "\x2a\0\0\0\x26\0\0\0\x80\0"s},
                 {"mask", "\x2f\0\0\0\1\0\0\0"s}});
    return readTrace("test.data", storageOf(file.bytes()));
}

std::string printedBy(const std::string& printFormat)
{
    const KernelSymbols symbols{SymbolMap({{kernelText, 0x40, "submit_bio"}}), {{kernelText + 0x10, "Start"}}};
    const TracePtr trace = traceWithPrintFormat(printFormat);
    std::string text;
    appendEventText(text, trace->type(0).format, trace->payload(0), symbols);
    return text;
}

void expectPrinted(std::initializer_list<std::pair<const char*, const char*>> cases)
{
    for (const auto& [printFormat, text] : cases)
        EXPECT_EQ(printedBy(printFormat), text) << printFormat;
}

TEST(PrintFormat, ConvertsAsTheKernelsPrintfDoes)
{
    expectPrinted({
        {R"("%d %u %x", REC->top, REC->minus, REC->minus)", "-1 4294967291 fffffffb"},
        {R"("%llu %lx %Lx %zu %x", REC->wide, REC->wide, REC->wide, REC->wide, REC->wide)",
         "78187493530 123456789a 123456789a 78187493530 3456789a"},
        {R"("%hhd %hu %ld", REC->top, REC->top, REC->minus)", "-1 65535 -5"},
        {R"("[%5d][%-5d][%05d][%+d][% d][%.3d]", REC->minus, REC->minus, REC->minus, 5, 5, 5)",
         "[   -5][-5   ][-0005][+5][ 5][005]"},
        {R"("%#x %#06X %#o %o %#x", REC->op, 171, 8, 8, 0)", "0x28 0X00AB 010 10 0x0"},
        {R"("[%*d][%*d][%.*s]", 3, 1, -3, 1, 2, REC->comm)", "[  1][1  ][fi]"},
        {R"("[%5s][%-5s][%c%2c] 100%%", REC->comm, REC->comm, 'a', REC->comm[0])", "[  fio][fio  ][a f] 100%"},
        {R"("a\t\"b\" " "%s\n", "c" "d")", "a\t\"b\" cd"},
    });
}

TEST(PrintFormat, ComputesAsCDoes)
{
    expectPrinted({
        {R"("%d %d %d", 1 + 2 * 3 << 1, 10 - 3 - 2, 1 | 2 & 3 ^ 4)", "14 5 7"},
        {R"("%d %d %d", REC->minus / 2, REC->minus % 2, REC->minus >> 1)", "-2 -1 -3"},
        {R"("%d %d %d", REC->minus < 0, REC->minus < 0U, REC->op > -1)", "1 0 1"},
        {R"("%llx %llx", REC->top + 1, REC->top + 1ULL)", "0 100000000"},
        {R"("%d %d %d %d", (u8)REC->minus, (signed char)REC->top, (bool)REC->wide, (mystery_t)(REC)->op)",
         "251 -1 1 40"},
        {R"("%d %x %d %d", -REC->minus, ~REC->op, !REC->on, REC->on && REC->op || 0)", "5 ffffffd7 0 1"},
        {R"("%s", REC->op == 1 ? "a" : REC->op == 0x28 ? "b" : "c")", "b"},
        {R"("%d %d %d", sizeof(REC->raw), sizeof(u16), sizeof(REC->pair[0]))", "16 2 2"},
        {R"("%d %d %d", REC->pair[1], *(REC->pair + 1), ((u16 *)REC->raw)[1])", "258 258 36895"},
        {R"("%x", (__builtin_constant_p(REC->op) ? 0 : __fswab16(REC->pair[1])))", "201"},
    });
}

TEST(PrintFormat, KnowsTracingsHelpers)
{
    expectPrinted({
        {R"("%s %s %d", __get_str(name), __get_rel_str(near), __get_dynamic_array_len(cdb))", "sda by 10"},
        {R"("%s", __print_symbolic(REC->op, {0x2a, "W"}, {0x20 + 8, "R"}, {0x28, "again"}))", "R"},
        {R"("%s", __print_symbolic(REC->op, {1, "a"}, {-1, ((void *)0)}, {0x28, "after"}))", "0x28"},
        {R"("%s", __print_flags(REC->op | 3, "|", {0x28, "BOTH"}, {8, "EIGHT"}, {1, "ONE"}))", "BOTH|ONE|0x2"},
        {R"("[%s]", __print_flags(0, "|", {1, "ONE"}))", "[]"},
        {R"("%s", __print_symbolic(2, {IOPRIO_CLASS_RT, "rt"}, {IOPRIO_CLASS_BE, "be"}))", "be"},
        {R"("%s %s", __print_hex(REC->raw, 3), __print_hex_str(__get_dynamic_array(cdb), 2))", "02 00 1f 2a00"},
        {R"("%s", __print_array(REC->pair, 2, sizeof(u16)))", "{0x1,0x102}"},
        {R"("%s", __get_bitmask(mask))", "00000001,0000002f"},
        {R"("%s", blk_op_str(REC->on))", "WRITE"},
        {R"("%s", scsi_trace_parse_cdb(p, __get_dynamic_array(cdb), 10))", "lba=9728 txlen=128 protect=0"},
    });
}

TEST(PrintFormat, KnowsPointerForms)
{
    expectPrinted({
        {R"("%p %px %pK", REC->ip, 0, REC->wide)", "ffffffff81000010 0000000000000000 000000123456789a"},
        {R"("%ps %pS %pf", REC->ip, REC->ip, REC->wide)", "submit_bio submit_bio+0x10/0x40 0x123456789a"},
        {R"("%s %s %s", REC->ip, (char *)REC->wide, (char *)0)", "Start 0x123456789a (null)"},
        {R"("%pa %pad", &REC->wide, &REC->top)", "0x000000123456789a 0xffffffff"},
        {R"("%pM %pm %pMR", REC->raw, REC->raw, REC->raw)", "02:00:1f:90:c0:a8 02001f90c0a8 a8:c0:90:1f:00:02"},
        {R"("%pI4 %pISpc", &REC->raw[4], REC->raw)", "192.168.0.1 192.168.0.1:8080"},
        {R"("%pI6c %pI6", REC->v6, REC->v6)", "2001:db8::1 2001:0db8:0000:0000:0000:0000:0000:0001"},
        {R"("%pU %pUL", REC->raw, REC->raw)",
         "02001f90-c0a8-0001-0809-0a0b0c0d0e0f 901F0002-A8C0-0100-0809-0A0B0C0D0E0F"},
        {R"("%*ph %3phC %2phD %2phN", 2, REC->raw, REC->raw, REC->raw, REC->raw)", "02 00 02:00:1f 02-00 0200"},
        {R"("%*pbl %*pb", 40, __get_dynamic_array(mask), 8, __get_dynamic_array(mask))", "0-3,5,32 2f"},
    });
}

TEST(PrintFormat, WhatCannotBeEvaluatedCostsOneArgument)
{
    expectPrinted({
        {R"("%u %d", jiffies_to_msecs(REC->op), REC->minus)", "jiffies_to_msecs(40) -5"},
        {R"("%s %d", names[REC->op], REC->minus)", "names[40] -5"},
        {R"("%s %d", __print_symbolic(REC->op, {UNKNOWN, "u"}), REC->minus)", "0x28 -5"},
        {R"("%s %d", dev_name(&REC->ip->dev), REC->minus)", "0xffffffff81000010 -5"},
        {R"("%d %d", REC->op * HZ, REC->minus)", "? -5"},
        {R"("%d %d", ({ int x; switch (1) { case 1: x = 2; } x; }), REC->minus)", "? -5"},
        {R"("%d %d %d %d", 1 / (REC->on - 1), 1 << REC->op, REC->raw[16], REC->minus)", "? ? ? -5"},
        {R"("%d %d %d", REC->op + + , REC->minus)", "? -5 ?"},
    });
    EXPECT_EQ(printedBy("\"%d %d\", " + std::string(50'000, '(') + "1" + std::string(50'000, ')') + ", 2"), "? 2");
    EXPECT_THAT(printedBy(R"("unclosed)"), testing::StartsWith("minus=-5 top=4294967295 wide=78187493530 op=40"));
}

SymbolTable namesOfField(const std::string& name, const std::string& argument)
{
    return traceWithPrintFormat("\"%s\", " + argument)->type(0).format.field(name)->symbols;
}

TEST(FieldNames, ComeFromTheArgumentThatPrintsTheField)
{
    const SymbolTable opcodes = namesOfField("op", R"(__print_symbolic(REC->op, {0x28, "READ_10"}, {0x128, "WIDE"}))");
    EXPECT_EQ(opcodes.nameOf(0x28), "READ_10");
    EXPECT_EQ(opcodes.nameOf(0x29), "");
    EXPECT_EQ(opcodes.valueOf("READ_10"), 0x28U);
    EXPECT_EQ(opcodes.valueOf("WIDE"), std::nullopt);

    const SymbolTable flags =
        namesOfField("top", R"(REC->top ? __print_flags(REC->top & 7, "|", {1, "A"}, {4, "C"}) : "none")");
    EXPECT_EQ(flags.nameOf(7), "A|C|0x2");
    EXPECT_EQ(flags.nameOf(0), "none");
    EXPECT_EQ(flags.valueOf("C|A"), 5U);
    EXPECT_EQ(flags.valueOf("A|B"), std::nullopt);

    EXPECT_EQ(namesOfField("minus", R"(__print_symbolic(REC->minus, {-5, "EIO"}))").nameOf(-5), "EIO");
    EXPECT_EQ(namesOfField("on", R"(REC->on ? "up" : "down")").nameOf(0), "down");
}

TEST(FieldNames, AreNotTakenFromAPartOfTheField)
{
    for (const char* part : {"REC->top >> 8", "REC->top & 0xff", "REC->top + 1"})
        EXPECT_TRUE(namesOfField("top", "__print_symbolic("s + part + ", {1, \"one\"})").nameOf(1).empty()) << part;
}

TEST(TracePrintk, FormatsItsPackedArguments)
{
    PerfFile file;
    file.define("ftrace:bprint", {"unsigned long ip", "const char * fmt", "u32 buf[4]"},
                R"("%ps: %s", (void *)REC->ip, REC->fmt)");
    file.sample("ftrace:bprint", {}, {{"ip", 0x1000}, {"fmt", 0x2000}, {"buf", "hi\0\0\xff\xff\xff\xff\x2a"s}});
    const TracePtr trace = readTrace("test.data", storageOf(file.bytes()));
    std::string text;
    appendEventText(text, trace->type(0).format, trace->payload(0),
                    {SymbolMap::fromKallsyms("1000 T probe\n"), parsePrintkFormats(R"(0x2000 : "%s \"%d\" %llx\n")")});
    EXPECT_EQ(text, "probe: hi \"-1\" 2a");
}

}  // namespace
}  // namespace tracelane::test
