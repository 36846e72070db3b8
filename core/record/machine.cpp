#include "core/record/machine.h"

#include "core/base/limits.h"
#include "core/base/text_scan.h"

namespace tracelane::record {
namespace {

constexpr std::uint64_t sectorBytes = 512;
constexpr std::size_t longestThreadName = 15;

template <typename Number>
std::optional<Number> takeNumberWord(Bytes& line)
{
    Bytes word = scan::takeToken(line);
    return scan::takeNumber<Number>(word);
}

// "259:3"
std::optional<std::uint32_t> takeDevice(Bytes& line)
{
    constexpr int minorBits = 20;
    Bytes word = scan::takeToken(line);
    const auto major = scan::takeNumber<std::uint32_t>(word);
    const auto minor = scan::takePrefix(word, ":") ? scan::takeNumber<std::uint32_t>(word) : std::nullopt;
    return major && minor ? std::optional(*major << minorBits | *minor) : std::nullopt;
}

std::optional<std::uint64_t> takeSectorsAsBytes(Bytes& line)
{
    const auto sectors = takeNumberWord<std::uint64_t>(line);
    return sectors ? std::optional(*sectors * sectorBytes) : std::nullopt;
}

// What follows a "disk" line, up to the next.
void addDisk(std::vector<StoredDevice>& devices, Bytes lines)
{
    StoredDevice disk{.kind = "disk"};
    std::vector<StoredDevice> partitions;
    std::set<std::string> targets;
    std::vector<std::optional<std::uint64_t>> starts;
    std::vector<std::optional<std::uint32_t>> below;
    while (!lines.empty()) {
        Bytes line = scan::takeLine(lines);
        const Bytes key = scan::takeToken(line);
        if (key == "disk") {
            disk.dev = takeDevice(line).value_or(0);
            disk.name = scan::trimmed(line);
        } else if (key == "loop") {
            disk.kind = key;
        } else if (key == "mapped") {
            disk.kind = key;
            disk.name = scan::trimmed(line);
        } else if (key == "target") {
            targets.emplace(scan::takeToken(line));
            starts.push_back(takeSectorsAsBytes(line));
        } else if (key == "below") {
            below.push_back(takeDevice(line));
        } else if (key == "partition") {
            StoredDevice& partition = partitions.emplace_back(StoredDevice{.kind = "partition", .parentDev = disk.dev});
            partition.dev = takeDevice(line).value_or(0);
            partition.offsetBytes = takeSectorsAsBytes(line);
            partition.name = scan::trimmed(line);
        }
    }
    if (targets.size() == 1)
        disk.target = *targets.begin();
    if (below.size() == 1)
        disk.parentDev = below.front();
    if (starts.size() == 1 && disk.parentDev)
        disk.offsetBytes = starts.front();
    devices.push_back(std::move(disk));
    devices.insert(devices.end(), partitions.begin(), partitions.end());
}

struct Mount {
    std::uint32_t dev = 0;
    bool isWhole = false;  // Not just one of its folders.
    std::string point;
    std::string fs;
};

// "36 35 98:0 /root /mount/point rw,noatime master:1 - ext4 /dev/sda1 rw"
Mount parseMount(Bytes line)
{
    scan::takeToken(line);
    scan::takeToken(line);
    Mount mount{takeDevice(line).value_or(0), scan::takeToken(line) == "/", scan::unescaped(scan::takeToken(line))};
    while (!line.empty() && scan::takeToken(line) != "-") {
    }
    mount.fs = scan::takeToken(line);
    return mount;
}

void addMount(std::vector<StoredDevice>& devices, const Mount& mount)
{
    const auto device = std::ranges::find(devices, mount.dev, &StoredDevice::dev);
    if (device == devices.end())
        return;
    device->fs = mount.fs;
    if (mount.isWhole && (device->mount.empty() || mount.point.size() < device->mount.size()))
        device->mount = mount.point;
}

}  // namespace

std::vector<Bytes> splitAtLinesStarting(Bytes text, Bytes start)
{
    std::vector<Bytes> parts;
    while (!text.empty()) {
        const char* const line = text.data();
        if (scan::takeLine(text).starts_with(start))
            parts.emplace_back(line, text.data());
        else if (!parts.empty())
            parts.back() = Bytes(parts.back().data(), text.data());
    }
    return parts;
}

Machine parseMachine(Bytes description)
{
    Machine machine;
    const std::map<Bytes, std::string*> texts{{"tracefs", &machine.tracefs},
                                              {"pid", &machine.controlPid},
                                              {"uname", &machine.uname},
                                              {"model", &machine.model},
                                              {"build", &machine.build}};
    while (!description.empty()) {
        Bytes line = scan::takeLine(description);
        const Bytes key = scan::takeToken(line);
        line = scan::trimmed(line);
        if (const auto text = texts.find(key); text != texts.end()) {
            *text->second = line;
        } else if (key == "copier" && line.ends_with("/toybox")) {
            machine.toybox = line;
        } else if (key == "memory" && scan::takePrefix(line, "MemAvailable:")) {
            machine.availableKib = takeNumberWord<std::uint64_t>(line);
        } else if (key == "ufs-queues") {
            machine.ufsQueueCounts.push_back(takeNumberWord<std::uint32_t>(line));
        } else if (const auto cpu = takeNumberWord<std::uint32_t>(line); key == "cpu" && cpu && *cpu < limits::cpus) {
            machine.cpus.push_back(*cpu);
        }
    }
    std::ranges::sort(machine.cpus);
    Bytes uname = machine.uname;
    scan::takeToken(uname);
    scan::takeToken(uname);
    machine.release = scan::takeToken(uname);
    machine.architecture = scan::takeToken(uname);
    return machine;
}

std::vector<StoredDevice> parseDevices(Bytes blockDevices, Bytes mountInfo)
{
    std::vector<StoredDevice> devices;
    for (const Bytes disk : splitAtLinesStarting(blockDevices, "disk "))
        addDisk(devices, disk);
    std::erase_if(devices, [](const StoredDevice& device) { return device.dev == 0; });
    std::ranges::sort(devices, {}, &StoredDevice::dev);
    while (!mountInfo.empty())
        addMount(devices, parseMount(scan::takeLine(mountInfo)));
    return devices;
}

std::set<std::string> parseMountPoints(Bytes mountInfo)
{
    std::set<std::string> points;
    while (!mountInfo.empty())
        points.insert(parseMount(scan::takeLine(mountInfo)).point);
    return points;
}

std::vector<RunningThread> parseThreads(Bytes threads)
{
    std::vector<RunningThread> running;
    while (!threads.empty()) {
        Bytes line = scan::takeLine(threads);  // "12/task/34 name"
        const auto pid = scan::takeNumber<std::int32_t>(line);
        const auto tid = scan::takePrefix(line, "/task/") ? scan::takeNumber<std::int32_t>(line) : std::nullopt;
        if (!pid || !tid || !scan::takePrefix(line, " "))
            continue;
        // /proc adds what a worker ran last to the name that events have: "kworker/0:1H-kblockd".
        if (line.starts_with("kworker/") && !line.starts_with("kworker/R-"))
            line = line.substr(0, line.find_first_of("-+"));
        running.push_back({*pid, *tid, std::string(line.substr(0, longestThreadName))});
    }
    return running;
}

std::map<std::int32_t, std::string> parseLongProcessNames(Bytes processes, const std::vector<RunningThread>& threads)
{
    std::map<std::int32_t, Bytes> cutNames;
    for (const RunningThread& thread : threads) {
        if (thread.tid == thread.pid && thread.name.size() == longestThreadName)
            cutNames[thread.pid] = thread.name;
    }
    std::map<std::int32_t, std::string> names;
    while (!processes.empty()) {
        Bytes line = scan::takeLine(processes);
        const auto cut = cutNames.find(takeNumberWord<std::int32_t>(line).value_or(0));
        Bytes program = scan::takeToken(line);
        program.remove_prefix(program.rfind('/') + 1);
        // Linux keeps a name's start, and Android's runtime its end.
        if (cut != cutNames.end() && (program.starts_with(cut->second) || program.ends_with(cut->second)))
            names[cut->first] = program;
    }
    return names;
}

std::vector<BufferStatistics> parseStatistics(Bytes files)
{
    std::vector<BufferStatistics> all;
    for (Bytes file : splitAtLinesStarting(files, "entries: ")) {
        BufferStatistics& statistics = all.emplace_back(BufferStatistics{.text = std::string(file)});
        while (!file.empty()) {
            Bytes line = scan::takeLine(file);
            const Bytes key = scan::takeWhile(line, [](char c) { return c != ':'; });
            scan::takePrefix(line, ":");
            const std::uint64_t count = takeNumberWord<std::uint64_t>(line).value_or(0);
            if (key == "entries")
                statistics.unread = count;
            else if (key == "read events")
                statistics.read = count;
            else if (key.ends_with("overrun") || key == "dropped events")
                statistics.lost += count;
        }
    }
    return all;
}

}  // namespace tracelane::record
