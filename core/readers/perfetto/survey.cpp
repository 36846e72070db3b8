#include "core/readers/perfetto/survey.h"

#include "core/base/limits.h"
#include "core/readers/common/problems.h"
#include "core/readers/perfetto/packets.h"
#include "core/trace/oddities.h"

#include <fmt/ranges.h>
#include <set>
#include <utility>

namespace tracelane::perfetto {
namespace {

// Fields of TracePacket.
namespace packet_field {
constexpr std::uint32_t ftraceEvents = 1;
constexpr std::uint32_t processTree = 2;
constexpr std::uint32_t clockSnapshot = 6;
constexpr std::uint32_t sequence = 10;
constexpr std::uint32_t internedData = 12;
constexpr std::uint32_t sequenceFlags = 13;
constexpr std::uint32_t ftraceStats = 34;
constexpr std::uint32_t stateCleared = 41;
constexpr std::uint32_t previousDropped = 42;
constexpr std::uint32_t systemInfo = 45;
constexpr std::uint32_t machine = 98;
}  // namespace packet_field

// Empty for those that only serve the container.
std::string packetKindName(std::uint32_t field)
{
    // clang-format off
    static const std::map<std::uint32_t, std::string_view> names{
        {4, "inode_file_map"}, {5, "chrome_events"}, {7, "sys_stats"}, {9, "process_stats"}, {11, "track_event"},
        {33, "trace_config"}, {35, "trace_stats"}, {36, ""}, {37, "profile_packet"}, {38, "battery"},
        {39, "android_log"}, {40, "power_rails"}, {43, "process_descriptor"}, {44, "thread_descriptor"},
        {46, "trigger"}, {47, "packages_list"}, {49, "perfetto_metatrace"}, {51, "chrome_metadata"},
        {52, "gpu_counter_event"}, {53, "gpu_render_stage_event"}, {54, "streaming_profile_packet"},
        {56, "heap_graph"}, {57, "graphics_frame_event"}, {59, ""}, {60, "track_descriptor"}, {61, "module_symbols"},
        {64, "deobfuscation_mapping"}, {66, "perf_sample"}, {67, "cpu_info"}, {68, "smaps_packet"},
        {69, "service_event"}, {70, "initial_display_state"}, {71, "gpu_mem_total_event"},
        {72, "extension_descriptor"}, {76, "frame_timeline_event"}, {77, "android_energy_estimation_breakdown"},
        {78, "ui_state"}, {83, "android_game_intervention_list"}, {84, "statsd_atom"},
        {86, "android_system_property"}, {88, "network_packet"}, {89, ""}, {91, "entity_state_residency"},
        {92, "network_packet_bundle"}, {115, "kernel_wakelock_data"}};
    // clang-format on
    const auto found = names.find(field);
    return found == names.end() ? fmt::format("kind {}", field) : std::string(found->second);
}

// "a, b, c and 12 more"
std::string shortList(const std::vector<std::string>& items)
{
    constexpr std::size_t longest = 24;
    const auto shown = std::span(items).first(std::min(items.size(), longest));
    return fmt::format("{}{}", fmt::join(shown, ", "),
                       items.size() > longest ? fmt::format(" and {} more", items.size() - longest) : "");
}

class Surveyor {
public:
    Surveyor(Catalog& catalog, TraceBuilder& builder) : catalog_(catalog), builder_(builder) {}

    void readPacket(Bytes packet)
    {
        std::uint32_t sequenceId = 0;
        bool isCleared = false;
        bool followsDrop = false;
        bool isRemote = false;
        forEachField(packet, [&](const WireField& field) {
            if (field.id == packet_field::sequence)
                sequenceId = static_cast<std::uint32_t>(field.number);
            isCleared |= (field.id == packet_field::sequenceFlags || field.id == packet_field::stateCleared) &&
                         (field.number & 1) != 0;
            followsDrop |= field.id == packet_field::previousDropped && field.number != 0;
            isRemote |= field.id == packet_field::machine && field.number != 0;
        });
        if (isRemote) {
            ++remotePackets_;
            return;
        }

        // A sequence's first packet is always marked as following a drop.
        const auto [entry, isFirst] = sequences_.try_emplace(sequenceId);
        Sequence& sequence = entry->second;
        if (isCleared || isFirst)
            sequence.symbols = std::make_shared<InternedSymbols>();
        if (followsDrop && !isFirst) {
            sequence.hasDropped = true;
            sequence.running.clear();
        }
        forEachField(packet, [&](const WireField& field) {
            if (field.isBytes)
                readContent(field, sequenceId, sequence);
        });
    }

    void finish()
    {
        catalog_.finishLearning();
        builder_.threads().rename(0, {}, "swapper");
        if (lostAtEnd_ > lostAtStart_)
            builder_.addUnplacedLoss(lostAtEnd_ - lostAtStart_);

        std::vector<std::string> kinds;
        std::uint64_t total = 0;
        for (const auto& [field, count] : otherPackets_) {
            if (const std::string name = packetKindName(field); !name.empty()) {
                kinds.push_back(fmt::format("{} ({})", name, displayCount(count)));
                total += count;
            }
        }
        if (total != 0) {
            builder_.addProblem({"not_shown", Severity::Note, total,
                                 fmt::format("Not shown: {} with other data than ftrace events: {}.",
                                             counted(total, "packet"), shortList(kinds))});
        }
        if (!unrecorded_.empty()) {
            builder_.addProblem({"not_recorded", Severity::Note, unrecorded_.size(),
                                 fmt::format("Perfetto was asked for these events but could not record them: {}.",
                                             shortList({unrecorded_.begin(), unrecorded_.end()}))});
        }
        reportCounted(builder_, "other_machines", remotePackets_, "packet",
                      "Not shown: {} from other machines than the one that recorded.");
        reportCounted(builder_, "recorder_errors", recorderErrors_, "kernel page",
                      "Perfetto could not read {} while it recorded, so events may be missing.");
    }

    Survey result;

private:
    struct Sequence {
        std::shared_ptr<InternedSymbols> symbols;
        std::map<CpuId, RunningTask> running;
        bool hasDropped = false;
    };

    void readContent(const WireField& field, std::uint32_t sequenceId, Sequence& sequence)
    {
        constexpr std::uint32_t kernelSymbols = 26;
        switch (field.id) {
        case packet_field::ftraceEvents:
            return readBundle(field.bytes, sequenceId, sequence);
        case packet_field::processTree:
            return readProcessTree(field.bytes);
        case packet_field::clockSnapshot:
            return readClocks(field.bytes);
        case packet_field::ftraceStats:
            return readStatistics(field.bytes);
        case packet_field::systemInfo:
            return readSystemInfo(Message(field.bytes));
        case packet_field::internedData:
            return forEachOf(field.bytes, kernelSymbols, [&](Bytes bytes) {
                const Message symbol(bytes);
                sequence.symbols->emplace(symbol[1].number, symbol[2].bytes);
            });
        default:
            ++otherPackets_[field.id];
        }
    }

    void readBundle(Bytes bytes, std::uint32_t sequenceId, Sequence& sequence)
    {
        const Message fields(bytes);
        Bundle bundle{.bytes = bytes,
                      .cpu = toCpuId(fields[bundle_field::cpu].number),
                      .sequence = sequenceId,
                      .followsLoss = fields[bundle_field::lostEvents].number != 0,
                      .followsDroppedPackets = std::exchange(sequence.hasDropped, false),
                      .symbols = sequence.symbols};
        if (const auto running = sequence.running.extract(bundle.cpu); running && !bundle.followsLoss)
            bundle.running = running.mapped();
        std::optional<RunningTask> last = bundle.running;

        forEachField(bytes, [&](const WireField& field) {
            if (field.id == bundle_field::event) {
                learnFrom(field.bytes, sequenceId);
            } else if (field.id == bundle_field::descriptor) {
                catalog_.learnDescriptor(sequenceId, field.bytes);
            } else if (field.id == bundle_field::error) {
                ++recorderErrors_;
            } else if (field.id == bundle_field::compactSched) {
                CompactSched compact(field.bytes);
                if (compact.takeWaking())
                    catalog_.learnEvent(sequenceId, wakingEvent);
                while (const auto change = compact.takeSwitch())
                    last = change->next;
                if (last)
                    catalog_.learnEvent(sequenceId, switchEvent);
            }
        });
        if (last)
            sequence.running[bundle.cpu] = *last;
        readBundleClock(fields);
        result.bundles.push_back(std::move(bundle));
    }

    void learnFrom(Bytes bytes, std::uint32_t sequenceId)
    {
        try {
            const EventEnvelope event(bytes);
            if (event.number == genericEvent)
                catalog_.learnGenericEvent(event.body);
            else if (event.number != 0)
                catalog_.learnEvent(sequenceId, event.number);
        } catch (const protozero::exception&) {  // NOLINT(bugprone-empty-catch): counted when the bundle is read.
        }
    }

    // One offset serves the whole trace, so that no two events change places.
    void readBundleClock(const Message& bundle)
    {
        static const std::map<std::uint64_t, std::string> names{{2, "global"}, {3, "local"}, {4, "mono_raw"}};
        if (hasClockOffset_)
            return;
        const std::uint64_t clock = bundle[bundle_field::clock].number;
        hasClockOffset_ = clock != 0 && bundle[bundle_field::bootTimestamp].id != 0;
        if (hasClockOffset_)
            result.clockOffset =
                bundle[bundle_field::bootTimestamp].number - bundle[bundle_field::ftraceTimestamp].number;
        if (clock == 0 || hasClockOffset_)
            builder_.info.clock = "boot";
        else
            builder_.info.clock = names.contains(clock) ? names.at(clock) : "";
    }

    void readProcessTree(Bytes tree)
    {
        ThreadRegistry& threads = builder_.threads();
        forEachOf(tree, 1, [&](Bytes process) {
            const std::int32_t pid = Message(process)[1].int32();
            threads.setProcess(pid, pid);
            Bytes name;
            forEachOf(process, 3, [&](Bytes argument) { name = name.empty() ? argument : name; });
            if (name.empty())
                return;
            threads.setProcessName(pid, name);
            result.listedNames.try_emplace(pid, name);
        });
        forEachOf(tree, 2, [&](Bytes bytes) {
            const Message thread(bytes);  // 1 tid, 2 name, 3 tgid
            if (thread[3].id != 0)
                threads.setProcess(thread[1].int32(), thread[3].int32());
            if (!thread[2].bytes.empty())
                result.listedNames[thread[1].int32()] = thread[2].bytes;
        });
    }

    void readClocks(Bytes snapshot)
    {
        constexpr std::uint64_t realtime = 1;
        constexpr std::uint64_t boot = 6;
        std::map<std::uint64_t, std::uint64_t> clocks;
        forEachOf(snapshot, 1, [&](Bytes bytes) {
            const Message clock(bytes);
            if (clock[2].number <= std::uint64_t{latestTime})
                clocks[clock[1].number] = clock[2].number;
        });
        if (!builder_.info.wallClockOffset && clocks.contains(realtime) && clocks.contains(boot))
            builder_.info.wallClockOffset = static_cast<TimeNs>(clocks[realtime] - clocks[boot]);
    }

    void readStatistics(Bytes statistics)
    {
        std::uint64_t lost = 0;
        std::uint32_t cpus = 0;
        forEachOf(statistics, 2, [&](Bytes bytes) {
            const Message cpu(bytes);  // 3 overrun, 4 commit overrun, 8 dropped
            for (const std::uint32_t counter : {3U, 4U, 8U})
                lost = saturatingSum(lost, cpu[counter].number);
            ++cpus;
        });
        if (cpus != 0 && cpus <= limits::cpus)
            builder_.info.cpuCount = cpus;
        const bool isAtStart = Message(statistics)[1].number == 1;
        (isAtStart ? lostAtStart_ : lostAtEnd_) = lost;
        for (const std::uint32_t list : {6U, 7U})  // Unknown events, and those that failed.
            forEachOf(statistics, list, [&](Bytes name) { unrecorded_.insert(printable(name)); });
    }

    void readSystemInfo(const Message& system)
    {
        const Message uname(system[1].bytes);
        if (system[1].id != 0) {
            builder_.info.kernel = uname[3].bytes;
            builder_.info.details = {{"Architecture", std::string(uname[4].bytes)}};
        }
        if (system[2].id != 0)
            builder_.info.device = system[2].bytes;
    }

    Catalog& catalog_;
    TraceBuilder& builder_;
    std::map<std::uint32_t, Sequence> sequences_;
    std::map<std::uint32_t, std::uint64_t> otherPackets_;
    std::set<std::string> unrecorded_;
    std::uint64_t remotePackets_ = 0;
    std::uint64_t recorderErrors_ = 0;
    std::uint64_t lostAtStart_ = 0;
    std::uint64_t lostAtEnd_ = 0;
    bool hasClockOffset_ = false;
};

}  // namespace

Survey surveyPackets(Bytes packets, Catalog& catalog, TraceBuilder& builder, const Job& job)
{
    Surveyor surveyor(catalog, builder);
    const auto total = static_cast<double>(packets.size());
    for (std::size_t count = 0; const auto packet = takePacket(packets); ++count) {
        if (count % 256 == 0)
            job.report("Indexing", 1 - static_cast<double>(packets.size()) / total);
        try {
            surveyor.readPacket(*packet);
        } catch (const protozero::exception&) {
            ++surveyor.result.damagedPackets;
        }
    }
    surveyor.finish();
    return std::move(surveyor.result);
}

}  // namespace tracelane::perfetto
