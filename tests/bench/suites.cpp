#include "tests/bench/suites.h"

#include "core/base/text.h"
#include "core/view/display.h"
#include "tests/bench/recording.h"
#include "tests/bench/scoreboard.h"

#include <fmt/format.h>

namespace tracelane::bench {
namespace {

constexpr const char* groupingQuery = "SELECT name, count(*), sum(size_bytes), avg(latency_ns), percentile(latency_ns, "
                                      "99) FROM ufs_commands GROUP BY name";

// Without the events that come for each page, half of the stalls sample's are the scheduler's, as on a phone.
Recording phoneRecording(const Bench& bench, std::uint64_t events)
{
    Seed seed(std::filesystem::path(TRACELANE_SAMPLE).replace_filename("stalls.data"),
              {"f2fs:f2fs_submit_page_write", "filemap:mm_filemap_add_to_page_cache", "ext4:ext4_ext_map_blocks_exit",
               "ext4:ext4_write_end"});
    seed.generations = 100;
    return {bench, seed, "phone.dat", events, writeTraceDat};
}

std::optional<WindowCost> bestOfKernelShark(const Bench& bench, const Recording& traceDat)
{
    std::optional<WindowCost> best;
    for (int run = 0; run < bench.runs; ++run) {
        if (const auto cost = kernelSharkCost(traceDat.path, bench.screen); !best || cost->seconds < best->seconds)
            best = cost;
    }
    return best;
}

Peer kernelSharkPeer(const std::optional<WindowCost>& cost)
{
    return {"KernelShark", cost ? std::optional(cost->seconds) : std::nullopt};
}

// Gives the figures of the first opening.
Figures expectWindowSpeed(const std::string& from, const Recording& input, const Peer& kernelShark)
{
    Figures first = input.window();
    expectFaster("ready, from " + from, first.at("ready_seconds"), kernelShark, 5);
    expectFaster("everything, from " + from, first.at("everything_seconds"), kernelShark, 2.5);
    expectFaster("ready again, from " + from, input.window(Opening::Repeat).at("ready_seconds"), kernelShark, 10);
    return first;
}

void runCommandLine(const Bench& bench)
{
    const Recording input(bench, "perf.data", bench.events, perfData(Shape::Plain));
    printTargetHeading("Command line: " + input.description());
    const Peer stats{"`perf report --stats`",
                     peerSeconds({"perf", "report", "--stats", "-f", "-i", input.path}, bench.runs)};
    expectFaster("`info`", input.seconds({"info"}), stats, 4);
    expectFaster("`info`, with a cached index", input.seconds({"info"}, Opening::Repeat), stats, 4);
    expectFaster("`report ufs-summary`", input.seconds({"report", "ufs-summary"}), stats, 1);
    const Peer script{"`perf script`", peerSeconds({"perf", "script", "-f", "-i", input.path}, 1)};
    expectFaster("`script`", input.seconds({"script"}), script, 20);
    expectFaster("`script --format csv`", input.seconds({"script", "--format", "csv"}), script, 20);

    const Peer cat{"`cat`", peerSeconds({"cat", input.path}, bench.runs)};
    const Figures core = input.core();
    expectWithin("filter on two fields", core.at("filter_seconds"), cat, 2);
    expectWithin("statistics for select-all", core.at("statistics_seconds"), cat, 2);
    expectAtMost("index, an event", core.at("index_bytes") / input.events, 24, bytesPerEventText);
}

// Each bus's input has nothing but its own commands, which is the most work that so many events can make.
void runDevices(const Bench& bench)
{
    printTargetHeading("Devices: " + displayCount(bench.events) + " events");
    const auto commandsOf = [&](const std::string& bus) {
        Seed seed(TRACELANE_STACK_SAMPLE);
        std::erase_if(seed.kept, [&](EventIndex event) { return seed.trace->type(event).format.system != bus; });
        return Recording(bench, seed, bus + ".dat", bench.events, writeTraceDat);
    };
    const Peer commands{"`report ufs-summary`", commandsOf("ufs").seconds({"report", "ufs-summary"})};
    for (const std::string bus : {"nvme", "mmc"}) {
        const Recording input = commandsOf(bus);
        for (const std::string& table : {bus + "-summary", bus + "-bursts"})
            expectWithin("`report " + table + "`", input.seconds({"report", table}), commands, 2);
    }
    for (const Shape shape : {Shape::Plain, Shape::UnbrokenBurst}) {
        const Recording input(bench, "perf.data", bench.events, perfData(shape));
        const Peer summary{"`report ufs-summary`", input.seconds({"report", "ufs-summary"})};
        expectWithin(shape == Shape::Plain ? "`report phases`" : "`report phases`, one unbroken burst",
                     input.seconds({"report", "phases"}), summary, 2);
    }
}

void runSql(const Bench& bench)
{
    const Recording input(bench, "perf.data", bench.events, perfData(Shape::Plain));
    printTargetHeading("SQL: " + input.description());
    expectWithin("GROUP BY over `ufs_commands`", input.seconds({"sql", groupingQuery}),
                 {"`report ufs-summary`", input.seconds({"report", "ufs-summary"})}, 3);
    const TimeNs from = bench.seed.trace->range().start;
    const std::string oneSecond =
        fmt::format("SELECT count(*), sum(transfer_len) FROM ufshcd_command WHERE ts BETWEEN {} AND {}", from,
                    from + 1'000'000'000);
    expectWithin("one second of one event type", input.seconds({"sql", oneSecond}),
                 {"opening the file", input.seconds({"sql", "SELECT 1"})}, 1.1);
}

void runWindow(const Bench& bench)
{
    const Recording dat(bench, "trace.dat", bench.events, writeTraceDat);
    const Recording input(bench, "perf.data", bench.events, perfData(Shape::Plain));
    printTargetHeading("Window: " + input.description() + (bench.screen.isReal() ? "" : " (off screen: no Xvfb)"));
    const std::optional<WindowCost> cost = bestOfKernelShark(bench, dat);
    const Figures window = expectWindowSpeed("perf.data", input, kernelSharkPeer(cost));
    expectWindowSpeed("trace.dat", dat, kernelSharkPeer(cost));
    expectWithin("first events on screen", window.at("first_events_seconds"),
                 {"everything", window.at("everything_seconds")}, 0.1);
    expectAtMost("memory, an event", window.at("window_bytes") / input.events, 48, bytesPerEventText,
                 cost ? "KernelShark " + bytesPerEventText(cost->bytes / dat.events) : "");
    expectAtMost("a frame, 99th percentile", window.at("frame_p99_seconds"), 0.016, secondsText);
    expectAtMost("longest stall", window.at("stall_seconds"), 0.05, secondsText);
}

void runFiles(const Bench& bench)
{
    const Recording input(bench, Seed(TRACELANE_STACK_SAMPLE), "stack.dat", bench.events, writeTraceDat);
    printTargetHeading("Files, on every file system and device: " + input.description());
    const Peer summary{"`report ufs-summary`", input.seconds({"report", "ufs-summary"})};
    for (const std::string table : {"io-by-file", "io-by-process", "fsyncs", "devices", "bios", "layer-summary",
                                    "journal-commits", "erofs-reads"})
        expectWithin("`report " + table + "`", input.seconds({"report", table, "--limit", "100"}), summary, 2);
}

void runPhone(const Bench& bench)
{
    const Recording input = phoneRecording(bench, bench.events);
    printTargetHeading("Like a phone: " + input.description());
    expectWithin("`why`", input.seconds({"why"}), {"`info`", input.seconds({"info"})}, 3);
    const Figures window = expectWindowSpeed("trace.dat", input, kernelSharkPeer(bestOfKernelShark(bench, input)));
    expectAtMost("window's memory, an event", window.at("window_bytes") / input.events, 56, bytesPerEventText);
    expectAtMost("a frame, 99th percentile", window.at("frame_p99_seconds"), 0.016, secondsText);
}

void runFormats(const Bench& bench)
{
    printTargetHeading("Other formats: " + displayCount(bench.events) + " events");
    {
        const Recording dat(bench, "trace.dat", bench.events, writeTraceDat);
        static_cast<void>(dat.core());
        expectFaster("trace.dat: `script`", dat.seconds({"script"}),
                     {"`trace-cmd report`", peerSeconds({"trace-cmd", "report", dat.path}, 1)}, 20);
    }
    {
        const Recording packed(bench, "zstd.data", bench.events, perfData(Shape::Zstd));
        const Recording stream(bench, "records.zst", bench.events, perfData(Shape::BareZstd));
        static_cast<void>(packed.core());
        expectWithin("zstd records: `info`", packed.seconds({"info"}),
                     {"`zstd -d`", peerSeconds({"zstd", "-dc", stream.path}, bench.runs)}, 1.3);
    }
    const Peer plain{"perf.data",
                     Recording(bench, "perf.data", bench.events, perfData(Shape::Plain)).seconds({"info"})};
    for (const auto& [name, write] : {std::pair("text", &writeText), std::pair("Perfetto", &writePerfetto)}) {
        const double tenth = Recording(bench, name, bench.events / 10 + 1, write).seconds({"info"});
        const Recording input(bench, name, bench.events, write);
        static_cast<void>(input.core());
        const double seconds = input.seconds({"info"});
        const std::string work = fmt::format("{}: `info`", name);
        expectWithin(work, seconds, {"a tenth of the events", tenth}, 12);
        if (write == &writeText)
            expectWithin(work, seconds, {"`wc -l`", peerSeconds({"wc", "-l", input.path}, bench.runs)}, 4);
        else
            expectWithin(work, seconds, plain, 5);
    }
}

void printShape(const std::string& name, const Recording& input)
{
    const Figures window = input.window();
    printRow({name, secondsText(input.seconds({"info"})), bytesPerEventText(input.peakBytes({"info"}) / input.events),
              secondsText(window.at("ready_seconds")), bytesPerEventText(window.at("window_bytes") / input.events),
              secondsText(window.at("frame_p99_seconds")), secondsText(window.at("stall_seconds"))});
}

void runShapes(const Bench& bench)
{
    printHeading("Hard shapes: " + displayCount(bench.events) + " events",
                 {"Shape", "`info`", "Its peak memory, an event", "Window ready", "Its memory, an event", "Frame, p99",
                  "Longest stall"});
    for (const auto& [name, shape] :
         {std::pair("one unbroken burst", Shape::UnbrokenBurst), std::pair("128 CPUs", Shape::ManyCpus),
          std::pair("50,000 threads", Shape::ManyThreads), std::pair("call chains", Shape::CallChains),
          std::pair("simpleperf's layout", Shape::Simpleperf), std::pair("zstd records", Shape::Zstd)}) {
        const Recording input(bench, "perf.data", bench.events, perfData(shape));
        static_cast<void>(input.core());
        printShape(name, input);
    }
}

void runGrowth(const Bench& bench)
{
    printTargetHeading("Ten times the events: " + displayCount(bench.events * 10));
    {
        const Peer tenth{"a tenth of the events",
                         Recording(bench, "perf.data", bench.events, perfData(Shape::Plain)).seconds({"info"})};
        const Recording input(bench, "perf.data", bench.events * 10, perfData(Shape::Plain));
        expectWithin("`info`", input.seconds({"info"}), tenth, 11);
        const Peer first{"the first opening", input.window().at("ready_seconds")};
        expectFaster("ready again", input.window(Opening::Repeat).at("ready_seconds"), first, 10);
    }
    const Figures phone = phoneRecording(bench, bench.events * 10).window();
    expectAtMost("like a phone: a frame, 99th percentile", phone.at("frame_p99_seconds"), 0.008, secondsText);
}

void runManyFiles(const Bench& bench)
{
    constexpr std::size_t files = 200;
    const Recording input(bench, "perf.data", bench.events / 10 + 1, perfData(Shape::Plain));
    printHeading("`report ufs-summary` over many files of " + input.description(), {"Files", "Time", "Peak memory"});
    for (const std::size_t count : {std::size_t{1}, files}) {
        Command command = input.cli({"report", "ufs-summary"});
        command.insert(command.end(), count - 1, input.path);
        double peak = 0;
        input.prepare(Opening::First);
        const double seconds = bestSecondsOf(1, [&] { peak = peakPrivateBytes(command); });
        printRow({displayCount(count), secondsText(seconds), displaySize(peak)});
    }

    // sql counts a name once, so each file gets a name of its own.
    printTargetHeading("`sql` over many files of " + input.description());
    const double peakOfOne = input.peakBytes({"sql", groupingQuery});
    input.prepare(Opening::First);
    Command command = input.cli({"sql", groupingQuery});
    for (std::size_t at = 1; at < files; ++at)
        std::filesystem::create_hard_link(input.path, command.emplace_back(fmt::format("{}.{}", input.path, at)));
    expectAtMost("memory over 200 recordings", peakPrivateBytes(command), 2 * peakOfOne, displaySize,
                 "one recording, " + displaySize(peakOfOne));
    for (const std::string& link : std::span(command).last(files - 1))
        std::filesystem::remove(link);
}

}  // namespace

const std::vector<Suite>& suites()
{
    static const std::vector<Suite> all{{"cli", runCommandLine}, {"sql", runSql},       {"devices", runDevices},
                                        {"files", runFiles},     {"window", runWindow}, {"formats", runFormats},
                                        {"phone", runPhone},     {"shapes", runShapes}, {"many", runManyFiles},
                                        {"growth", runGrowth}};
    return all;
}

}  // namespace tracelane::bench
