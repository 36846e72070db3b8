#include "core/view/event_table.h"
#include "tests/readers/listing.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

namespace tracelane::test::listing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

std::string lineAt(int second, const std::string& rest, int cpu = 0)
{
    return fmt::format("  app-7  [{:03}] .....  {}.000000: {}\n", cpu, second, rest);
}

std::string withLineEnds(const std::string& text, const std::string& lineEnd)
{
    std::string changed;
    for (const char c : text)
        changed += c == '\n' ? lineEnd : std::string(1, c);
    return changed;
}

Lines eventsAndText(const Trace& trace)
{
    Lines lines = events(trace);
    for (EventIndex event = 0; event < trace.size(); ++event)
        trace.appendText(lines[event], event);
    return lines;
}

TEST(Text, ReadsEachToolsHeading)
{
    const Cases cases{
        {"  atrace-14662 [000] 50260.647576: e: a=1", "50260647576000 0 atrace/?/14662 e a=1"},
        {" Web Content-2711  [003] d... 26.336639: e: a=1", "26336639000 3 Web Content/?/2711 e a=1"},
        {"<idle>-0     (-----) [001] d..3 2.479898: e: a=1", "2479898000 1 <idle>/?/0 e a=1"},
        {"irq/409-inv_irq-99 (  611) [012] d.h1. 2.000001: e: a=1", "2000001000 12 irq/409-inv_irq/611/99 e a=1"},
        {"a: [1] b-5 [002] .... 2.000001: e: a=1", "2000001000 2 a: [1] b/?/5 e a=1"},
        {"<...>-882 [004] .... 1.000000: 0: B|1|x", "1000000000 4 ?/?/882 tracing_mark_write buf=B|1|x"},
        {"kworker/7:1H-165 [007] 36.851232007: e:      a=1", "36851232007 7 kworker/7:1H/?/165 e a=1"},
        {"disk:        trace-cmd-6244  [005] 1.000000: e: a=1", "1000000000 5 trace-cmd/?/6244 e a=1"},
        {"trace-cm-6244    5d..4. 1.000000: e: a=1", "1000000000 5 trace-cm/?/6244 e a=1"},
        {" my app 56092 [017]  3909.100226: sys:e: a=1", "3909100226000 17 my app/?/56092 sys:e a=1"},
        {"perf  74/75  [003] 2.155353:    1001001   cpu-clock: ", "2155353000 3 perf/74/75 cpu-clock "},
        {"  :12    12     2.000000: sys:e: a=1", "2000000000 ? ?/?/12 sys:e a=1"},
        {"  app-700 [000] d...1.1   100.000000: e: a=1", "100000000000 0 app/?/700 e a=1"},
        {"     fio-234   [001]    37.551212: (+2818)  e:   a=1", "37551212000 1 fio/?/234 e a=1"},
        {"        Thread 5   274    79.776661: sys:e: a=1", "79776661000 ? Thread 5/?/274 sys:e a=1"},
        {"Thread 5   274   2    79.776661: sys:e: a=1", "79776661000 2 Thread 5/?/274 sys:e a=1"},
        {"[   12.345678]   <idle>-0       3d.h1.  812us+: e: a=1", "812000 3 <idle>/?/0 e a=1"},
        {"x-1 [000] .... 1.000000: sys_close(fd: 1f)", "1000000000 0 x/?/1 syscalls:sys_enter_close fd=31"},
    };
    for (const auto& [line, expected] : cases) {
        const TracePtr trace = traceOf(line + "\n");
        EXPECT_THAT(events(*trace), ElementsAre(expected));
        EXPECT_THAT(problems(*trace), ElementsAre()) << line;
    }
}

TEST(Text, GivesFieldsInEachKernelsWording)
{
    const Cases cases{
        {"ufshcd_command: complete_rsp: 0:0:0:0: tag: 12, DB: 0x10, size: -1, IS: 0, LBA: 18446744073709551615, "
         "opcode: 0x1b (0x1b), group_id: 0x0, hwq_id: -1",
         "str_t=1 dev_name=0:0:0:0 tag=12 doorbell=16 transfer_len=-1 intr=0 lba=18446744073709551615 opcode=27 "
         "group_id=0 hwq_id=4294967295"},
        {"ufshcd_command: send: 1d84000.ufshc: tag: 1, DB: 0x2, size: 4096, IS: 0, LBA: 8, opcode: 0x2a",
         "str=send dev_name=1d84000.ufshc tag=1 doorbell=2 transfer_len=4096 intr=0 lba=8 opcode=42"},
        {"ufshcd_command: [FAILED TO PARSE] sdev=0xff00 str_t=0 tag=3 opcode=40", "str_t=0 tag=3 opcode=40 sdev=65280"},
        {"f2fs_write_end: dev = (8,16), ino 5, pos 0, len 4096, copied 40",
         "dev=8388624 ino=5 pos=0 len=4096 copied=40"},
        {"block_rq_issue: 8,0 WS 512 () 77 + 1 be,0,4 [a [b] c]",
         "dev=8388608 rwbs=WS bytes=512 cmd= sector=77 nr_sector=1 ioprio=16388 comm=a [b] c"},
        {"block_rq_complete: 8,0 R () 77 + 8 [-5]", "dev=8388608 rwbs=R cmd= sector=77 nr_sector=8 error=-5"},
        {"sched_switch: prev_comm=a b prev_pid=1 prev_prio=120 prev_state=D ==> next_comm=c next_pid=2 next_prio=-1",
         "prev_comm=a b prev_pid=1 prev_prio=120 prev_state=2 next_comm=c next_pid=2 next_prio=-1"},
        {"sched_switch: kworker/5:2:14 [120] S ==> swapper/5:0 [120]",
         "prev_comm=kworker/5:2 prev_pid=14 prev_prio=120 prev_state=1 next_comm=swapper/5 next_pid=0 next_prio=120"},
        {"google_icc_event: event: vote ufs, timestamp: 99", "event=vote ufs timestamp=99"},
        {"print: tracing_mark_write: B|1|a: b", "buf=B|1|a: b"},
        {"vendor: name=two words, n = -3 mask=0xff load={24 19} n=4 eq=a=b",
         "name=two words n=-3 mask=255 load={24 19} n_2=4 eq=a=b"},
        {"vendor: dev: 1d84000.ufshc, level: 5, free:7", "dev=1d84000.ufshc level=5 free=7"},
        {"vendor: host0: why=error: none, n: 3", "why=error: none n=3"},
        {"ext4_discard_blocks: dev 8,3 blk 12 count 0x10", "dev=8388611 blk=12 count=16"},
        {"sched_blocked_reason: pid=9 iowait=1 caller=f+0x1c/0x40 [ufs] delay=21",
         "pid=9 io_wait=1 caller=f+0x1c/0x40 [ufs] delay=21"},
        {"ufshcd_command: ufs:      scsi_send: tag: 0  cmd: 0x2a lba: 8      size: 4096    DB: 0x1    IS: 0x0",
         "str=scsi_send dev_name=ufs tag=0 doorbell=1 transfer_len=4096 intr=0 lba=8 opcode=42"},
        {"print: B|1|a: b", "buf=B|1|a: b"},
        {"sys_enter: NR 74 (3, 7ffe, 0, 0, 0, ff)", "id=74 args=3 32766 0 0 0 255"},
    };
    for (const auto& [rest, expected] : cases) {
        const TracePtr trace = traceOf(lineAt(1, rest));
        EXPECT_EQ(fields(*trace, 0), expected);
        EXPECT_THAT(problems(*trace), ElementsAre()) << rest;
        std::string text;
        trace->appendText(text, 0);
        EXPECT_EQ(text, rest.substr(rest.find(": ") + 2));
    }
}

TEST(Text, ANumberOfAnyLengthIsReadUpToTheLastByteOfTheFile)
{
    for (std::string digits = "9"; digits.size() < 20; digits += static_cast<char>('0' + digits.size() % 10)) {
        const std::string line =
            lineAt(1, "f2fs_write_end: dev = (8,0), ino = " + digits + ", pos = 0, len = 1, copied = 7");
        const TracePtr trace = traceOf(line + line.substr(0, line.size() - 1));
        ASSERT_EQ(trace->size(), 2U);
        for (const EventIndex event : {0U, 1U})
            EXPECT_THAT(fields(*trace, event), testing::EndsWith(" ino=" + digits + " pos=0 len=1 copied=7"));
    }
}

TEST(Text, AKeyThatIsMostlyNumbersIsNumeric)
{
    const TracePtr trace = traceOf(lineAt(1, "e: t=9.5 v=1") + lineAt(2, "e: t=10 v=a") + lineAt(3, "e: t=n/a v=b"));
    const Field& field = *trace->type(0).format.field("t");
    EXPECT_EQ(fieldValue(field, trace->payload(0)), Value(9.5));
    EXPECT_LT(fieldValue(field, trace->payload(0)), fieldValue(field, trace->payload(1)));
    EXPECT_EQ(fieldValue(field, trace->payload(2)), Value("n/a"));
    EXPECT_FALSE(trace->type(0).format.field("v")->isNumeric);
}

TEST(Text, ALineThatGivesNoFieldsIsCounted)
{
    EXPECT_THAT(problems(*traceOf(lineAt(1, "vendor: only prose") + lineAt(2, "vendor:"))), ElementsAre("no_fields 1"));
}

TEST(Text, AFileAsPeopleSaveItGivesTheSameEvents)
{
    std::string clean = readMaybeGzipped(sourcePath("tests/data/bench-6.1.trace.txt.gz"));
    clean.resize(clean.rfind('\n', 40'000) + 1);
    const Lines expected = eventsAndText(*traceOf(clean));
    ASSERT_GT(expected.size(), 200U);

    const std::string crlf = withLineEnds(clean, "\r\n");
    std::string utf16 = "\xff\xfe";
    for (const char c : crlf)
        utf16 += {c, '\0'};
    const std::string atrace = "capturing trace... done\nTRACE:\n";
    const Cases cases{
        {"CRLF", crlf},
        {"CRCRLF", withLineEnds(clean, "\r\r\n")},
        {"blank lines", "\n\n" + withLineEnds(clean, "\n\n")},
        {"byte-order mark", "\xef\xbb\xbf" + clean},
        {"UTF-16", utf16},
        {"title", "Run 3, size=4K\nraven:/ # cat /sys/kernel/tracing/trace\n" + clean},
        {"gzip", gzipped(clean)},
        {"atrace", atrace + clean},
        {"atrace -z", atrace + zlibPacked(clean) + "surplus"},
        {"atrace -z on a terminal", withLineEnds(atrace + zlibPacked(clean), "\r\r\n")},
        {"systrace", "<!DOCTYPE html>\n<script>\nx = '# tracer: <script class=\"trace-data\"';\n</script>\n"
                     "  <script class=\"trace-data\" type=\"application/text\">\n" +
                         clean + "  </script>\n</html>"},
        {"old systrace", "<html>\n  var linuxPerfData = \"\\\n" + withLineEnds(clean, "\\n\\\n") +
                             "  dummy-0000  [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\\n\";\n</script>\n"},
    };
    for (const auto& [name, bytes] : cases) {
        const TracePtr trace = traceOf(bytes);
        EXPECT_TRUE(eventsAndText(*trace) == expected) << name;
        for (const Problem& problem : trace->problems())
            EXPECT_EQ(problem.severity, Severity::Note) << name << ": " << problem.message;
    }
}

TEST(Text, ASystracePageNamesProcessesAndThreads)
{
    const auto block = [](const std::string& text) {
        return "<script class=\"trace-data\" type=\"application/text\">\n" + text + "</script>\n";
    };
    const TracePtr trace =
        traceOf("<html>\n" +
                block("PROCESS DUMP\nUSER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
                      "u0 5 1 9 9 poll 0 S com.example main\nUSER PID TID CMD\nu0 5 7 Render Thread\n") +
                block("<...>-7 [000] 1.000000: e: a=1\n") + block("{\"traceEvents\": []}"));
    EXPECT_THAT(events(*trace), ElementsAre("1000000000 0 Render Thread/5/7 e a=1"));
    EXPECT_EQ(trace->thread(0).processName, "com.example");
    EXPECT_THAT(problems(*trace), ElementsAre("not_shown 1"));
}

TEST(Text, LossLinesEndAtTheNextEvent)
{
    const TracePtr trace = traceOf("# entries-in-buffer/entries-written: 4/104   #P:8\n" + lineAt(1, "e: a=1") +
                                   "CPU:0 [LOST 12 EVENTS]\n" + lineAt(2, "e: a=1") + "CPU:0 [EVENTS DROPPED]\n" +
                                   lineAt(3, "e: a=1") + "##### CPU 1 buffer started ####\n" + lineAt(4, "e: a=1", 1) +
                                   "perf 1 [000] 5.000000: PERF_RECORD_LOST lost 8\n");
    EXPECT_THAT(losses(*trace), ElementsAre("0 1000000000-2000000000 12", "1 1000000000-4000000000 ?",
                                            "0 2000000000-3000000000 ?", "0 3000000000-5000000000 8"));
    EXPECT_THAT(problems(*trace), ElementsAre("lost_events 100"));
    EXPECT_EQ(trace->info().cpuCount, 8U);
    EXPECT_EQ(traceOf("cpus=1\n" + lineAt(1, "e: a=1") + lineAt(2, "e: a=1", 1))->info().cpuCount, std::nullopt);
}

TEST(Text, LinesThatAreNotUnderstoodAreCountedWithTheFirstOnesNumber)
{
    const TracePtr trace = traceOf(lineAt(1, "e: a=1") + "b = 2\n\nadb: device offline\n" +
                                   lineAt(2, "block_plug: [x]") + "c=3\n" + lineAt(3, "block_plug: new wording"));
    ASSERT_THAT(problems(*trace), ElementsAre("unparsed_lines 2", "continued_lines 1", "unknown_wording 1"));
    EXPECT_THAT(trace->problems()[0].message, HasSubstr("line 4: \"adb: device offline\""));
    EXPECT_EQ(fields(*trace, 0), "a=1 more_lines=b = 2");
    EXPECT_EQ(trace->size(), 3U);
}

TEST(Text, ACutLastLineIsReportedAndKeptOnlyWithAllItsFields)
{
    const std::string line = lineAt(1, "f2fs_write_end: dev = (8,16), ino = 5, pos = 0, len = 4096, copied = 4096");
    for (std::size_t size = 3; size < line.size(); ++size) {
        const TracePtr trace = traceOf(line + line.substr(0, size));
        EXPECT_THAT(problems(*trace), ElementsAre("truncated 1")) << size;
        EXPECT_EQ(trace->size(), size > line.rfind(' ') + 1 ? 2U : 1U) << size;
    }
}

TEST(Text, CallChainsBelongToTheirEvent)
{
    const TracePtr trace = traceOf("fio 7 [000] 1.000000: a:b: x=1\n\tffff81 submit_bio+0x1e ([kernel.kallsyms])\n"
                                   "\t  7f00 [unknown] (/bin/my fio (deleted))\n\n" +
                                   lineAt(2, "<stack trace>") + " => vfs_write\n => <0000007f00>\n");
    Lines frames;
    for (EventIndex event = 0; event < trace->size(); ++event) {
        for (const StackFrame& frame : trace->stack(event))
            frames.push_back(
                fmt::format("{} {:x} {}+{} {}", event, frame.address, frame.symbol, frame.symbolOffset, frame.module));
    }
    EXPECT_THAT(frames, ElementsAre("0 ffff81 submit_bio+30 [kernel.kallsyms]", "0 7f00 +0 /bin/my fio (deleted)",
                                    "1 0 vfs_write+0 ", "1 7f00 +0 "));
    EXPECT_THAT(problems(*trace), ElementsAre());
}

TEST(Text, ManyPiecesGiveTheSameAtAnyWorkerCount)
{
    constexpr int count = 3000;
    std::string text;
    for (int at = 0; at < count; ++at)
        text +=
            lineAt(at + 1, fmt::format("e{}: k{}=1 pad={:x<900}", at / 700, at / 400, "")) + "CPU:0 [LOST 1 EVENTS]\n";
    for (const unsigned workers : {1U, 4U}) {
        setWorkerCount(workers);
        const TracePtr trace = traceOf(text);
        setWorkerCount(0);
        ASSERT_EQ(trace->size(), std::size_t{count});
        ASSERT_EQ(trace->losses().size(), std::size_t{count});
        for (EventIndex at = 0; at + 1 < count; ++at)
            ASSERT_EQ(trace->losses()[at].range, (TimeRange{trace->time(at), trace->time(at + 1)}));
        Lines names;
        for (const Field& field : trace->findType("e2")->format.fields)
            names.push_back(field.name);
        EXPECT_THAT(names, ElementsAre("common_flags_text", "k3", "pad", "k4", "k5"));
    }
}

TEST(Text, SaysWhyATextGivesNoTrace)
{
    const Cases cases{{"Dear diary,\nat 12:30: nothing.\n", "not a recording"},
                      {"# tracer: nop\nsched_switch: a=1\n", "line 2"},
                      {"<!doctype html>\n<p>Hello</p>\n", "no ftrace text"},
                      {"TRACE:\r\nx?\xc3\xa6 mangled\r\n", "PowerShell"}};
    for (const auto& bad : cases)
        EXPECT_THAT(errorOf([&] { return traceOf(bad.first); }), HasSubstr(bad.second));
    EXPECT_EQ(traceOf("# tracer: nop\n#\n")->size(), 0U);
    EXPECT_THAT(problems(*traceOf("a-1 [000] .... 12345: e: a=1\n")), ElementsAre("clock_unit 1"));
}

}  // namespace
}  // namespace tracelane::test::listing
