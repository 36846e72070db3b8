#include "core/readers/reader.h"
#include "tests/cli/program.h"
#include "tests/support/stand_in_phone.h"

#include <gmock/gmock.h>
#include <thread>

namespace tracelane::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

constexpr std::uint64_t second = 1'000'000'000;
constexpr std::uint64_t disk = 65 << 20;

class Record : public ProgramTest {
protected:
    Record()
    {
        phone.produce(0, {{5 * second, 701, "block_rq_issue", {disk, 800, 8, 4096}, "R"},
                          {9 * second, 700, "block_rq_issue", {disk, 900, 16, 8192}, "W"}});
        phone.produce(1, {{5 * second + 250, 0, "block_rq_complete", {disk, 800, 8}, "R"}});
    }

    [[nodiscard]] CommandResult record(const std::string& arguments = "-- true") const
    {
        return cli("record -o out.dat --adb " + arguments);
    }

    // Records in the background until an event from each CPU is in the file. Then runs the line, with the pid in $pid.
    [[nodiscard]] CommandResult recordAndThen(const std::string& line) const
    {
        return shell(
            "env --default-signal=INT tracelane-cli record -o out.dat --adb -- sleep 60 & pid=$!\n"
            "for i in $(seq 600); do\n"
            "    [ \"$(tracelane-cli script out.dat 2>/dev/null | grep -c block_rq)\" = 3 ] && break; sleep 0.05\n"
            "done\n" +
            line + "; wait $pid");
    }

    [[nodiscard]] TracePtr recorded() const { return readTrace(folder.path() / "out.dat"); }

    [[nodiscard]] std::vector<std::string> problemKinds() const
    {
        std::vector<std::string> kinds;
        const TracePtr trace = recorded();
        for (const Problem& problem : trace->problems())
            kinds.push_back(problem.kind);
        return kinds;
    }

    void expectRefusal(const std::string& arguments, const std::string& cause, const std::string& remedy) const
    {
        folder.write("out.dat", "earlier");
        const CommandResult result = record(arguments + " -- true");
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, AllOf(HasSubstr(cause), HasSubstr(remedy)));
        EXPECT_EQ(readFile(folder.path() / "out.dat"), "earlier");
    }

    void expectRestoredSoon() const
    {
        for (int tries = 0; tries < 400 && phone.removedInstanceFile("tracing_on").empty(); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(25));
        EXPECT_EQ(phone.removedInstanceFile("tracing_on"), "0\n");
        EXPECT_EQ(phone.settings(), before);
    }

    StandInPhone phone;
    std::map<std::string, std::string> before = phone.settings();
};

TEST_F(Record, KeepsTheEventsAndLeavesThePhoneAsItWas)
{
    const CommandResult result =
        record("-- cat root/sys/fs/f2fs/dm-1/iostat_enable root/sys/fs/f2fs/dm-1/iostat_period_ms");
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.out, "1\n100\n");
    EXPECT_THAT(result.err, AllOf(HasSubstr("3 events"), HasSubstr("none lost"), HasSubstr("on Test Phone")));
    EXPECT_EQ(phone.settings(), before);
    EXPECT_EQ(phone.removedInstanceFile("buffer_size_kb"), "8192\n");  // A sixteenth of 256 MiB, for two CPUs.
    EXPECT_EQ(phone.removedInstanceFile("events/sched/sched_switch/enable"), "0\n");

    const TracePtr trace = recorded();
    EXPECT_THAT(trace->times(), ElementsAre(5 * second, 5 * second + 250, 9 * second));
    EXPECT_EQ(trace->cpu(1), 1);
    EXPECT_EQ(trace->thread(0).name, "SQLite $(x) \\n");
    EXPECT_EQ(trace->thread(0).pid, 700);
    EXPECT_EQ(trace->thread(0).processName, "com.example.messenger");
    EXPECT_EQ(trace->info().device, "Test Phone");
    EXPECT_EQ(trace->info().kernel, "6.1.99-android14");
    EXPECT_TRUE(trace->findType("block:block_rq_requeue")->switchedOn);
    EXPECT_THAT(problemKinds(), ElementsAre());
}

TEST_F(Record, WritesWhatTraceCmdReads)
{
    if (!haveProgram("trace-cmd"))
        GTEST_SKIP() << "trace-cmd is not installed";
    ASSERT_EQ(record().status, 0);
    const CommandResult report = shell("trace-cmd report -t out.dat");
    EXPECT_EQ(report.err, "");
    EXPECT_THAT(splitLines(report.out),
                ElementsAre("cpus=2", testing::ContainsRegex("SQLite.*-701 +.000. +5.000000000: block_rq_issue"),
                            testing::ContainsRegex(".001. +5.000000250: block_rq_complete"),
                            testing::ContainsRegex("messenger-700 +.000. +9.000000000: block_rq_issue")));
}

TEST_F(Record, StoresDevicesButNoKey)
{
    ASSERT_EQ(record().status, 0);
    std::map<std::string, StoredDevice> devices;
    const TracePtr trace = recorded();
    for (const StoredDevice& device : trace->info().layout.devices)
        devices[device.name] = device;
    EXPECT_EQ(devices.size(), 4U);
    EXPECT_EQ(devices["sdq"].kind, "disk");
    EXPECT_EQ(devices["sdq9"].parentDev, disk);
    EXPECT_EQ(devices["sdq9"].offsetBytes, 2048 * 512);
    EXPECT_EQ(devices["base"].parentDev, disk + 9);
    EXPECT_EQ(devices["base"].offsetBytes, 16 * 512);
    EXPECT_EQ(devices["userdata"].target, "default-key");
    EXPECT_EQ(devices["userdata"].offsetBytes, std::nullopt);
    EXPECT_EQ(devices["userdata"].fs, "f2fs");
    EXPECT_EQ(devices["userdata"].mount, phone.path("data"));
    EXPECT_THAT(readFile(folder.path() / "out.dat"), Not(HasSubstr(StandInPhone::key)));
}

TEST_F(Record, NamesTheFilesThatEventsMentionUnlessTheirInodeWasFreed)
{
    const std::string name = "app/it's $(touch x)\n.db";
    const std::uint64_t inode = phone.addFile(name);
    const std::uint64_t reused = phone.addFile("later.tmp");
    std::ignore = phone.addFile("private.jpg");
    std::filesystem::remove(phone.path("buffers/cpu1/pages"));
    const std::uint64_t dev = phone.dataDevice();
    phone.produce(1, {{second, 700, "f2fs_write_end", {dev, inode}},
                      {second, 700, "f2fs_write_end", {dev, reused}},
                      {second, 700, "f2fs_evict_inode", {dev, reused, 0}},
                      {second, 700, "f2fs_evict_inode", {dev, inode, 1}}});
    phone.put("buffers/cpu1/stats-when-read", "entries: 0\nread events: 4\n");
    ASSERT_EQ(record().status, 0);
    EXPECT_THAT(recorded()->info().layout.paths, ElementsAre(Pair(Pair(dev, inode), phone.path("data/" + name))));
}

TEST_F(Record, SaysWhatIsMissingAndAddsWhatIsAskedFor)
{
    phone.removeEvent("f2fs:f2fs_iostat");
    const CommandResult result = record("--event 'irq:*' --event 'nothing$(touch x)' -- true");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, AllOf(HasSubstr("lacks f2fs:f2fs_iostat, so there are no f2fs rate charts"),
                                  HasSubstr("no event that matches nothing$(touch x)"), Not(HasSubstr("erofs"))));
    EXPECT_EQ(phone.removedInstanceFile("events/irq/irq_handler_entry/enable"), "1\n");
    EXPECT_EQ(phone.removedInstanceFile("events/ufs/ufshcd_command/enable"), "1\n");
    EXPECT_FALSE(exists(phone.path("x")));
}

TEST_F(Record, NeverSwitchesOnWhatCanCrashAnMcqKernel)
{
    phone.put("root/sys/class/scsi_host/host0/nr_hw_queues", "9\n");
    EXPECT_THAT(record("--event ufs:ufshcd_command -- true").err, HasSubstr("ufs:ufshcd_command is left out"));
    EXPECT_EQ(phone.removedInstanceFile("events/ufs/ufshcd_command/enable"), "0\n");
    EXPECT_EQ(phone.removedInstanceFile("events/ufs/ufshcd_upiu/enable"), "1\n");
}

TEST_F(Record, PassesTheCommandsWordsAsTheyAreAndReportsItsFailure)
{
    const CommandResult result = record(R"(-- sh -c 'printf "[%s]" "$@"; exit 7' sh "it's" '$(touch x); *' '' --help)");
    EXPECT_EQ(result.out, "[it's][$(touch x); *][][--help]");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("sh ended with status 7"));
    EXPECT_EQ(recorded()->size(), 3U);
}

TEST_F(Record, StopsAfterTheDurationAndEndsTheCommandsChildren)
{
    const CommandResult result = record("--duration 1s -- sh -c 'sleep 100 & echo $! >child; wait'");
    EXPECT_EQ(result.status, 0) << result.err;
    const std::string child = splitLines(readFile(phone.path("child"))).at(0);
    EXPECT_THAT(runShell("cat /proc/" + child + "/cmdline").out, Not(HasSubstr("sleep")));
    EXPECT_EQ(record("--duration 10").status, 2);  // It would be milliseconds.
}

TEST_F(Record, EndsWellAtCtrlC)
{
    const CommandResult result = recordAndThen("kill -INT $pid");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(phone.settings(), before);
    EXPECT_THAT(problemKinds(), ElementsAre());
}

TEST_F(Record, KilledOutrightLeavesAFileThatOpensAndAPhoneThatStops)
{
    EXPECT_EQ(recordAndThen("kill -KILL $pid").status, 137);
    expectRestoredSoon();
    EXPECT_EQ(recorded()->size(), 3U);
    EXPECT_THAT(problemKinds(), Contains("cut_off"));
}

// When its connection goes, adbd hangs up on the shell.
TEST_F(Record, KeepsWhatArrivedWhenTheCableIsPulled)
{
    const CommandResult result = recordAndThen(
        "kill -HUP $(ls " + shellQuoted(phone.path("root/sys/kernel/tracing/instances")) + " | cut -d- -f2)");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, AllOf(HasSubstr("A1B2: the connection was lost"), HasSubstr("are kept")));
    expectRestoredSoon();
    EXPECT_EQ(recorded()->size(), 3U);
    EXPECT_THAT(problemKinds(), Contains("cut_off"));
}

TEST_F(Record, RestoresThePhoneWhenTheDiskIsFull)
{
    std::filesystem::remove(phone.path("buffers/cpu1/pages"));
    phone.produce(1, std::vector<StandInPhone::Event>(4000, {6 * second, 0, "block_rq_complete", {disk, 1, 8}, "R"}));
    const CommandResult result = shell("ulimit -f 128; tracelane-cli record -o out.dat --adb --duration 60s");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("out.dat: it cannot be written"));
    EXPECT_EQ(phone.settings(), before);
    EXPECT_THAT(problemKinds(), AllOf(Contains("cut_off"), Not(Contains("truncated"))));
}

TEST_F(Record, GetsRootInEachWayAndGivesItBack)
{
    for (const std::string way : {"adb", "android-su", "magisk"}) {
        SCOPED_TRACE(way);
        phone.put("uid", "2000\n");
        phone.put("root-by", way);
        phone.put("log", "");
        const CommandResult result = record();
        EXPECT_EQ(result.status, 0) << result.err;
        EXPECT_EQ(readFile(phone.path("log")), way == "adb" ? "root\nunroot\n" : "root\n");
        EXPECT_EQ(phone.settings(), before);
        for (const char* cpu : {"cpu0", "cpu1"})
            phone.put(std::string("buffers/") + cpu + "/stats", "entries: 0\n");
    }
}

TEST_F(Record, NamesEachObstacleAndItsRemedy)
{
    expectRefusal("Z9", "Z9: no phone with that serial", "A1B2");
    std::filesystem::remove(phone.path("root/sys/kernel/tracing/instances"));
    expectRefusal("", "it has no tracefs", "mount -t tracefs");
    phone.put("uid", "2000\n");
    expectRefusal("", "tracing needs root", "userdebug");
    phone.put("devices",
              "A1B2 device\nC3D4 unauthorized usb:1-2\nE5 no permissions (missing udev rules?)\nF6 offline\n");
    expectRefusal("", "several phones", "A1B2, C3D4, E5, F6");
    expectRefusal("C3D4", "has not authorised", "Allow USB debugging");
    expectRefusal("E5", "may not use its USB device", "plugdev");
    expectRefusal("F6", "offline", "plug it in again");
    phone.put("devices", "");
    expectRefusal("", "no phone is connected", "USB debugging");
    EXPECT_THAT(shell("program=$(command -v tracelane-cli); PATH=$PWD $program record --adb -o out.dat").err,
                AllOf(HasSubstr("adb: it is not installed"), HasSubstr("apt install adb")));
    EXPECT_THAT(cli("record --adb -o /dev/null").err, HasSubstr("needs a file of its own"));
}

TEST_F(Record, WithoutAdbUsesThisMachinesShell)
{
    const std::string standIn = "export TRACELANE_SYSROOT=" + shellQuoted(phone.path("root")) +
                                " PATH=" + shellQuoted(sourcePath("tests/support/stand_in/phone")) + ":$PATH; ";
    const CommandResult result = shell(standIn + "tracelane-cli record -o out.dat -- echo here");
    EXPECT_EQ(result.out, "here\n") << result.err;
    EXPECT_EQ(recorded()->size(), 3U);
    EXPECT_EQ(phone.settings(), before);
    phone.put("uid", "1000\n");
    EXPECT_THAT(shell(standIn + "tracelane-cli record -o out.dat").err, HasSubstr("Run it with sudo"));
}

class RecordStalls : public ProgramTest {
protected:
    [[nodiscard]] TracePtr record()
    {
        said = cli("record -o out.dat --adb --preset stalls -- true").err;
        return readTrace(folder.path() / "out.dat");
    }

    StandInPhone phone;
    std::string said;
};

TEST_F(RecordStalls, GivesASwitchItsCallChainAndKeepsOnlyTheSymbolsUsed)
{
    phone.produce(0, {{second, 700, "sched_switch", {700, 2, 0}},
                      {second + 9, 700, "kernel_stack", {2, 0xffffffc000001010, 0xffffffc000004020}}});
    phone.produce(1, {{second + 5, 701, "sched_switch", {701, 1, 0}}});
    const auto before = phone.settings();
    const TracePtr trace = record();
    ASSERT_EQ(trace->stack(0).size(), 2U) << said;
    EXPECT_EQ(trace->stack(0)[0].symbol, "io_schedule");
    EXPECT_EQ(trace->stack(0)[1].symbol, "f2fs_sync_file");
    EXPECT_TRUE(trace->stack(1).empty());
    EXPECT_THAT(readFile(folder.path() / "out.dat"), Not(HasSubstr("never_called")));
    EXPECT_EQ(phone.removedInstanceFile("events/sched/sched_switch/trigger"), "stacktrace if prev_state & 2\n");
    EXPECT_THAT(phone.removedInstanceFile("events/raw_syscalls/sys_enter/filter"),
                AllOf(HasSubstr("|id==82|"), HasSubstr("adbd")));  // fsync on arm64.
    EXPECT_EQ(phone.settings(), before);
}

TEST_F(RecordStalls, KnowsTheProcessOfAThreadThatCameAndWent)
{
    constexpr std::uint64_t cloneThread = 0x10000;
    phone.produce(1, {{second, 701, "task_newtask", {800, cloneThread}, "pool"},
                      {second + 1, 701, "task_newtask", {900, 0}, "pool"}});
    phone.produce(0, {{second + 2, 800, "sys_enter", {82}},
                      {second + 3, 900, "task_rename", {900}, "dex2oat"},
                      {second + 4, 900, "sys_enter", {82}}});
    const TracePtr trace = record();
    ASSERT_EQ(trace->size(), 5U) << said;
    EXPECT_EQ(trace->thread(2).pid, 700);
    EXPECT_EQ(trace->thread(2).name, "pool");
    EXPECT_EQ(trace->thread(4).pid, 900);
    EXPECT_EQ(trace->thread(4).name, "dex2oat");
}

TEST_F(RecordStalls, ReportsLoss)
{
    phone.produce(1, {{second, 700, "sys_enter", {82}}}, 1234);
    const TracePtr trace = record();
    EXPECT_THAT(said, HasSubstr("1,234 more were lost"));
    EXPECT_EQ(trace->lostCount(), 1234U);
    ASSERT_EQ(trace->losses().size(), 1U);
    EXPECT_EQ(trace->losses()[0].cpu, 1);
}

}  // namespace
}  // namespace tracelane::test
