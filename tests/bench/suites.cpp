#include "tests/bench/suites.h"

#include "core/base/text.h"
#include "core/view/display.h"
#include "tests/bench/scoreboard.h"

#include <fmt/format.h>
#include <unistd.h>

namespace tracelane::bench {
namespace {

using Writer = std::function<void(const Seed&, std::uint64_t, std::ofstream&)>;

constexpr const char* groupingQuery = "SELECT name, count(*), sum(size_bytes), avg(latency_ns), percentile(latency_ns, "
                                      "99) FROM ufs_commands GROUP BY name";

Writer perfData(Shape shape)
{
    return [shape](const Seed& seed, std::uint64_t copies, std::ofstream& out) {
        writePerfData(seed, shape, copies, out);
    };
}

// A recording that exists while this does, and the ways to measure Tracelane on it.
class Input {
public:
    Input(const Bench& bench, const std::string& name, std::uint64_t leastEvents, const Writer& write)
        : Input(bench, bench.seed, name, leastEvents, write)
    {
    }

    Input(const Bench& bench, const Seed& seed, const std::string& name, std::uint64_t leastEvents, const Writer& write)
        : path(bench.folder / name), bench_(bench)
    {
        const std::uint64_t copies = seed.copiesFor(leastEvents);
        events = static_cast<double>(copies * seed.kept.size());
        std::ofstream out(path, std::ios::binary);
        write(seed, copies, out);
        if (!out.flush())
            throw std::runtime_error("cannot write " + path);
        sync();  // Or writeback would compete with what is measured.
    }

    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input() { unlink(path.c_str()); }

    [[nodiscard]] std::string description() const
    {
        return fmt::format("{} events, {}", displayCount(static_cast<std::uint64_t>(events)),
                           displaySize(static_cast<double>(std::filesystem::file_size(path))));
    }

    [[nodiscard]] Command cli(Command words) const
    {
        words.insert(words.begin(), bench_.programs / "tracelane-cli");
        words.push_back(path);
        return words;
    }

    [[nodiscard]] double seconds(const Command& words) const { return secondsOf(cli(words), bench_.runs); }

    // A reader that dropped events would look fast.
    [[nodiscard]] Figures core() const
    {
        Figures figures = figuresOf({bench_.programs / "tracelane-bench", "--probe-core", path});
        if (figures.at("events") != events)
            throw std::runtime_error(fmt::format("read {} of the {} events in {}", figures.at("events"), events, path));
        return figures;
    }

    [[nodiscard]] Figures window() const
    {
        Figures best;
        for (int run = 0; run < bench_.runs; ++run) {
            Figures figures = figuresOf({bench_.programs / "tracelane-bench", "--probe-window", path, "--launched",
                                         fmt::to_string(nowSeconds())});
            if (best.empty() || figures.at("ready_seconds") < best.at("ready_seconds"))
                best = std::move(figures);
        }
        return best;
    }

    std::string path;
    double events = 0;

private:
    const Bench& bench_;
};

void runCommandLine(const Bench& bench)
{
    const Input input(bench, "perf.data", bench.events, perfData(Shape::Plain));
    printTargetHeading("Command line: " + input.description());
    const Peer stats{"`perf report --stats`",
                     peerSeconds({"perf", "report", "--stats", "-f", "-i", input.path}, bench.runs)};
    expectFaster("`info`", input.seconds({"info"}), stats, 2);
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
        return Input(bench, seed, bus + ".dat", bench.events, writeTraceDat);
    };
    const Peer commands{"`report ufs-summary`", commandsOf("ufs").seconds({"report", "ufs-summary"})};
    for (const std::string bus : {"nvme", "mmc"}) {
        const Input input = commandsOf(bus);
        for (const std::string& table : {bus + "-summary", bus + "-bursts"})
            expectWithin("`report " + table + "`", input.seconds({"report", table}), commands, 2);
    }
    for (const Shape shape : {Shape::Plain, Shape::UnbrokenBurst}) {
        const Input input(bench, "perf.data", bench.events, perfData(shape));
        const Peer summary{"`report ufs-summary`", input.seconds({"report", "ufs-summary"})};
        expectWithin(shape == Shape::Plain ? "`report phases`" : "`report phases`, one unbroken burst",
                     input.seconds({"report", "phases"}), summary, 2);
    }
}

void runSql(const Bench& bench)
{
    const Input input(bench, "perf.data", bench.events, perfData(Shape::Plain));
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
    const Input dat(bench, "trace.dat", bench.events, writeTraceDat);
    const Input input(bench, "perf.data", bench.events, perfData(Shape::Plain));
    printTargetHeading("Window: " + input.description() + (bench.screen.isReal() ? "" : " (off screen: no Xvfb)"));
    std::optional<WindowCost> cost;
    for (int run = 0; run < bench.runs; ++run) {
        if (const auto again = kernelSharkCost(dat.path, bench.screen); !cost || again->seconds < cost->seconds)
            cost = again;
    }
    const Peer shark{"KernelShark", cost ? std::optional(cost->seconds) : std::nullopt};
    const Figures window = input.window();
    expectFaster("ready, from perf.data", window.at("ready_seconds"), shark, 5);
    expectFaster("ready, from trace.dat", dat.window().at("ready_seconds"), shark, 5);
    expectFaster("everything, from perf.data", window.at("everything_seconds"), shark, 2.5);
    expectWithin("first events on screen", window.at("first_events_seconds"), {"ready", window.at("ready_seconds")},
                 0.1);
    expectAtMost("memory, an event", window.at("window_bytes") / input.events, 48, bytesPerEventText,
                 cost ? "KernelShark " + bytesPerEventText(cost->bytes / dat.events) : "");
    expectAtMost("a frame, 99th percentile", window.at("frame_p99_seconds"), 0.016, secondsText);
    expectAtMost("longest stall", window.at("stall_seconds"), 0.05, secondsText);
}

void runFiles(const Bench& bench)
{
    const Input input(bench, Seed(TRACELANE_STACK_SAMPLE), "stack.dat", bench.events, writeTraceDat);
    printTargetHeading("Files, on every file system and device: " + input.description());
    const Peer summary{"`report ufs-summary`", input.seconds({"report", "ufs-summary"})};
    for (const std::string table : {"io-by-file", "io-by-process", "fsyncs", "devices", "bios", "layer-summary",
                                    "journal-commits", "erofs-reads"})
        expectWithin("`report " + table + "`", input.seconds({"report", table, "--limit", "100"}), summary, 2);
}

// Without the events that come for each page, half of the sample's are the scheduler's, as on a phone.
void runStalls(const Bench& bench)
{
    const Seed seed(std::filesystem::path(TRACELANE_SAMPLE).replace_filename("stalls.data"),
                    {"f2fs:f2fs_submit_page_write", "filemap:mm_filemap_add_to_page_cache",
                     "ext4:ext4_ext_map_blocks_exit", "ext4:ext4_write_end"});
    const Input input(bench, seed, "stalls.dat", bench.events, writeTraceDat);
    printTargetHeading("Stalls, with half the events the scheduler's: " + input.description());
    expectWithin("`why`", input.seconds({"why"}), {"`info`", input.seconds({"info"})}, 3);
    expectAtMost("window's memory, an event", input.window().at("window_bytes") / input.events, 56, bytesPerEventText);
}

void runFormats(const Bench& bench)
{
    printTargetHeading("Other formats: " + displayCount(bench.events) + " events");
    {
        const Input dat(bench, "trace.dat", bench.events, writeTraceDat);
        static_cast<void>(dat.core());
        expectFaster("trace.dat: `script`", dat.seconds({"script"}),
                     {"`trace-cmd report`", peerSeconds({"trace-cmd", "report", dat.path}, 1)}, 20);
    }
    for (const auto& [name, write] : {std::pair("text", &writeText), std::pair("Perfetto", &writePerfetto)}) {
        const double tenth = Input(bench, name, bench.events / 10 + 1, write).seconds({"info"});
        const Input input(bench, name, bench.events, write);
        static_cast<void>(input.core());
        const double seconds = input.seconds({"info"});
        expectWithin(fmt::format("{}: `info`", name), seconds, {"a tenth of the events", tenth}, 12);
        if (write == &writeText)
            expectWithin("text: `info`", seconds, {"`wc -l`", peerSeconds({"wc", "-l", input.path}, bench.runs)}, 8);
    }
}

void printShape(const std::string& name, const Input& input)
{
    const Figures window = input.window();
    printRow({name, secondsText(input.seconds({"info"})),
              bytesPerEventText(peakPrivateBytes(input.cli({"info"})) / input.events),
              secondsText(window.at("ready_seconds")), bytesPerEventText(window.at("window_bytes") / input.events),
              secondsText(window.at("frame_p99_seconds")), secondsText(window.at("stall_seconds"))});
}

void printShapeHeading(const std::string& title)
{
    printHeading(title, {"Shape", "`info`", "Its peak memory, an event", "Window ready", "Its memory, an event",
                         "Frame, p99", "Longest stall"});
}

void runShapes(const Bench& bench)
{
    printShapeHeading("Hard shapes: " + displayCount(bench.events) + " events");
    for (const auto& [name, shape] :
         {std::pair("one unbroken burst", Shape::UnbrokenBurst), std::pair("128 CPUs", Shape::ManyCpus),
          std::pair("50,000 threads", Shape::ManyThreads), std::pair("call chains", Shape::CallChains),
          std::pair("simpleperf's layout", Shape::Simpleperf), std::pair("zstd records", Shape::Zstd)}) {
        const Input input(bench, "perf.data", bench.events, perfData(shape));
        static_cast<void>(input.core());
        printShape(name, input);
    }
}

void runGrowth(const Bench& bench)
{
    printShapeHeading("Ten times the events");
    for (const std::uint64_t events : {bench.events, bench.events * 10}) {
        const Input input(bench, "perf.data", events, perfData(Shape::Plain));
        printShape(input.description(), input);
    }
}

void runManyFiles(const Bench& bench)
{
    constexpr std::size_t files = 200;
    const Input input(bench, "perf.data", bench.events / 10 + 1, perfData(Shape::Plain));
    printHeading("`report ufs-summary` over many files of " + input.description(), {"Files", "Time", "Peak memory"});
    for (const std::size_t count : {std::size_t{1}, files}) {
        Command command = input.cli({"report", "ufs-summary"});
        command.insert(command.end(), count - 1, input.path);
        double peak = 0;
        const double seconds = bestSecondsOf(1, [&] { peak = peakPrivateBytes(command); });
        printRow({displayCount(count), secondsText(seconds), displaySize(peak)});
    }

    // sql counts a name once, so each file gets a name of its own.
    printTargetHeading("`sql` over many files of " + input.description());
    Command command = input.cli({"sql", groupingQuery});
    const double peakOfOne = peakPrivateBytes(command);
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
                                        {"stalls", runStalls},   {"shapes", runShapes}, {"many", runManyFiles},
                                        {"growth", runGrowth}};
    return all;
}

}  // namespace tracelane::bench
