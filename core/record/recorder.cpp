#include "core/record/recorder.h"

#include "core/base/text.h"
#include "core/base/text_scan.h"
#include "core/record/instance.h"
#include "core/record/path_search.h"

#include <fmt/ranges.h>
#include <thread>

namespace tracelane::record {
namespace {

constexpr std::chrono::milliseconds idlePause{20};
constexpr std::chrono::seconds readerPatience{30};
constexpr std::chrono::seconds drainPatience{5};
constexpr std::chrono::seconds pathPatience{10};

std::string readCpuScript()
{
    return {
#include "generated/read-cpu.sh.inc"
    };
}

std::filesystem::path checkedOutput(const std::filesystem::path& path)
{
    std::error_code missing;
    if (path == "-" || (std::filesystem::exists(path, missing) && !std::filesystem::is_regular_file(path, missing)))
        throw Error(pathText(path), "a recording needs a file of its own to grow in", "Name one, such as trace.dat");
    return path;
}

class Recorder {
public:
    Recorder(const Options& options, const Listener& listener, const std::stop_token& stop)
        : options_(options), listener_(listener), job_{stop}, output_(std::in_place, checkedOutput(options.output)),
          target_(options.phone, job_), instance_(target_, job_)
    {
    }

    Outcome run()
    {
        start();
        attempt([&] { follow(); });
        command_.reset();
        const TimeNs end = recording_->totals().range.end;
        listener_.stage("Stopping");
        const bool isWhole = !outcome_.failure && attempt([&] { drain(); });
        if (!isWhole)
            outcome_.commandStatus.reset();  // It would be adb's own.
        outcome_.totals = recording_->totals();
        outcome_.totals.range.end = std::max(end, outcome_.totals.range.start);
        FileDescription description = recording_->description();
        description.notes.isCutOff = !isWhole;
        attempt([&] { restore(description); });
        if (isWhole)
            attempt([&] { nameFiles(description.notes.layout); });
        listener_.stage("Writing");
        attempt([&] { recording_->finish(description); });
        return outcome_;
    }

private:
    struct CpuReader {
        Process process;
        std::string received;
    };

    // What has been recorded is worth keeping whatever fails, so the first failure is only noted.
    template <typename Step>
    bool attempt(Step step)
    {
        try {
            step();
            return true;
        } catch (const Error& failure) {
            if (!outcome_.failure)
                outcome_.failure = failure;
            return false;
        }
    }

    void start()
    {
        const Machine& machine = instance_.machine();
        FileDescription description;
        description.notes.preset = presetNames.at(static_cast<std::size_t>(options_.preset));
        description.notes.command = fmt::to_string(fmt::join(options_.command, " "));
        description.notes.isCutOff = true;
        description.notes.layout.devices = instance_.devices(job_);
        EventChoice choice = chooseEvents(options_.preset, options_.eventGlobs, instance_.availableEvents(job_),
                                          machine, description.notes.layout.devices);
        const std::uint64_t bufferKib = bufferKibForEachCpu(options_.preset, machine);
        instance_.create(choice, bufferKib, description, job_);
        std::ranges::for_each(choice.remarks, listener_.remark);

        Mentions mentions(description);
        if (mentions.canHaveAddresses())
            description.kallsyms = instance_.shell().ask("kernel_symbols", job_).text;
        pageSize_ = description.page.size;
        startReaders();
        instance_.addThreads(description, job_);
        job_.checkStop();
        recording_ =
            std::make_shared<Recording>(*output_, options_.output, std::move(description), std::move(mentions));
        output_.reset();
        instance_.require("start_tracing", "start tracing");
        const std::string name = machine.model.empty() || !target_.isPhone() ? target_.name() : machine.model;
        listener_.started(recording_,
                          fmt::format("Recording {} on {}, with a buffer of {} MiB for each CPU.",
                                      counted(choice.events.size(), "event type"), printable(name), bufferKib / 1024));
    }

    // One for each CPU, since a page does not say whose it is.
    void startReaders()
    {
        const Machine& machine = instance_.machine();
        for (const std::uint32_t cpu : machine.cpus) {
            readers_.push_back({target_.startAsRoot({"sh", "-c", readCpuScript(), "sh", instance_.cpuFolder(cpu),
                                                     std::to_string(pageSize_), options_.isWatched ? "0.25" : "0.5",
                                                     machine.controlPid, machine.toybox},
                                                    Capture::Output)});
        }
        for (CpuReader& reader : readers_) {
            const auto hasLine = [&] { return reader.received.find('\n') != std::string::npos; };
            if (!readUntil(*reader.process, reader.received, readerPatience, job_, hasLine))
                instance_.shell().failAsLost();
            Bytes rest = reader.received;
            const auto pid = scan::takeNumber<std::uint32_t>(rest);
            if (!pid || *pid <= 1 || !scan::takePrefix(rest, "\n")) {
                throw Error(target_.name(), "its shell changes or adds to what passes through it",
                            "Use `adb root` in place of su, and Android 7 or later");
            }
            instance_.shell().ask(fmt::format("adopt {}", *pid), job_);
            reader.received = std::string(rest);
        }
    }

    // Takes in what has arrived. False if nothing has, after a pause.
    bool receive()
    {
        instance_.shell().keepAlive();
        bool hasNews = false;
        for (std::size_t cpu = 0; cpu < readers_.size(); ++cpu) {
            auto& [process, received] = readers_[cpu];
            const std::size_t before = received.size();
            if (!process->read(received))
                failAsReaderEnded();
            hasNews = hasNews || received.size() > before;
            if (const std::size_t whole = received.size() / pageSize_ * pageSize_; whole > 0) {
                recording_->addPages(cpu, Bytes(received).substr(0, whole));
                received.erase(0, whole);
            }
        }
        if (!hasNews)
            std::this_thread::sleep_for(idlePause);
        return hasNews;
    }

    [[noreturn]] void failAsReaderEnded()
    {
        instance_.shell().ask("stop_tracing");  // Throws the likelier cause.
        throw Error(target_.name(), "the program that reads its buffers has ended",
                    "See that it has dd or head, and is not short of memory");
    }

    void follow()
    {
        const Clock::time_point start = Clock::now();
        if (!options_.command.empty())
            command_ = target_.startUsersCommand(options_.command);
        while (!job_.stop.stop_requested() && !outcome_.commandStatus &&
               (!options_.duration || Clock::now() - start < std::chrono::nanoseconds(*options_.duration))) {
            receive();
            if (command_)
                outcome_.commandStatus = command_->exitStatus();
        }
    }

    void drain()
    {
        instance_.require("stop_tracing", "stop tracing");
        for (Clock::time_point lastNews = Clock::now();;) {
            statistics_ = instance_.statistics();
            bool isRead = true;
            bool hasArrived = true;
            for (std::size_t cpu = 0; cpu < statistics_.size(); ++cpu) {
                isRead = isRead && statistics_[cpu].unread == 0;
                hasArrived = hasArrived && recording_->eventsOf(cpu) >= statistics_[cpu].read;
            }
            if (isRead && hasArrived)
                return;
            if (Clock::now() - lastNews > drainPatience)
                throw Error(target_.name(), "its last events did not arrive", "Check the cable, and record again");
            for (int quietRounds = 0; quietRounds < 5;) {
                const bool hasNews = receive();
                quietRounds = hasNews ? 0 : quietRounds + 1;
                lastNews = hasNews ? Clock::now() : lastNews;
            }
        }
    }

    void restore(FileDescription& description)
    {
        std::uint64_t lost = 0;
        for (const BufferStatistics& statistics : statistics_) {
            description.statistics.push_back(statistics.text);
            lost += statistics.lost;
        }
        outcome_.totals.lost = std::max(outcome_.totals.lost, lost);
        const ControlShell::Answer answer = instance_.shell().ask("restore");
        readers_.clear();
        if (!answer.isOk) {
            listener_.remark(fmt::format("Tracing is off, but its instance could not be removed ({}). The next "
                                         "recording removes it.",
                                         printable(scan::trimmed(answer.text))));
        }
        instance_.addThreads(description, {});
    }

    void nameFiles(StorageLayout& layout)
    {
        listener_.stage("Finding the files' paths");
        const std::set<std::string> mountPoints = parseMountPoints(instance_.shell().ask("mounts").text);
        if (const std::size_t missing =
                findPaths(target_, recording_->lastingInodes(), mountPoints, layout, pathPatience)) {
            listener_.remark(fmt::format("The search for paths stopped after {} s, with {} not found.",
                                         pathPatience.count(), counted(missing, "file")));
        }
    }

    const Options& options_;
    const Listener& listener_;
    const Job job_;
    std::optional<FileOutput> output_;  // Made first, so that a wrong path troubles no phone.
    Target target_;
    std::vector<CpuReader> readers_;
    Instance instance_;
    Process command_;
    std::uint32_t pageSize_ = 0;
    std::shared_ptr<Recording> recording_;
    std::vector<BufferStatistics> statistics_;
    Outcome outcome_;
};

}  // namespace

std::string Outcome::summary() const
{
    const std::string events = fmt::format("{} in {:.1f} s", counted(totals.events, "event"),
                                           static_cast<double>(totals.range.duration()) / 1e9);
    if (totals.hasLoss()) {
        return fmt::format(
            "{}. {} were lost, because they came faster than they could be fetched. Record fewer kinds, or "
            "use a faster connection.",
            events, totals.lost > 0 ? displayCount(totals.lost) + " more" : "Others");
    }
    return events + (failure ? " had arrived, and are kept." : ", none lost.");
}

Outcome record(const Options& options, const Listener& listener, const std::stop_token& stop)
{
    listener.stage("Preparing");
    return Recorder(options, listener, stop).run();
}

}  // namespace tracelane::record
