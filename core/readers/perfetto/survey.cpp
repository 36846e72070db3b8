#include "core/readers/perfetto/survey.h"

#include "core/base/limits.h"
#include "core/readers/common/problems.h"
#include "core/readers/perfetto/packets.h"
#include "core/readers/perfetto/session_facts.h"

#include <fmt/ranges.h>
#include <utility>

namespace tracelane::perfetto {
namespace {

// Empty for those that only serve the container.
std::string packetKindName(std::uint32_t field)
{
    // clang-format off
    static const std::map<std::uint32_t, std::string_view> names{
        {4, "inode_file_map"}, {5, "chrome_events"}, {7, "sys_stats"}, {9, "process_stats"}, {11, "track_event"},
        {36, ""}, {37, "profile_packet"}, {38, "battery"},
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
            if (field.id == PacketField::sequence)
                sequenceId = static_cast<std::uint32_t>(field.number);
            isCleared |= (field.id == PacketField::sequenceFlags || field.id == PacketField::stateCleared) &&
                         (field.number & 1) != 0;
            followsDrop |= field.id == PacketField::previousDropped && field.number != 0;
            isRemote |= field.id == PacketField::machine && field.number != 0;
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
        sequence.hasDropped = sequence.hasDropped || (followsDrop && !isFirst);
        if (std::exchange(sequence.gapsSeen, gaps_) != gaps_ || (followsDrop && !isFirst))
            sequence.running.clear();
        forEachField(packet, [&](const WireField& field) {
            if (field.isBytes)
                readContent(field, sequenceId, sequence);
        });
    }

    void finish()
    {
        result.switchedOnEvents = session_.switchedOnEvents();
        builder_.threads().rename(0, {}, "swapper");
        builder_.addUnplacedLoss(session_.lostInKernel());
        if (session_.lostStart)
            builder_.addLostStarts();
        if (session_.lostEnd)
            builder_.addLostEnds();
        if (session_.cpuCount != 0 && session_.cpuCount <= limits::cpus)
            builder_.info.cpuCount = session_.cpuCount;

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
        if (const auto& events = session_.unavailableEvents; !events.empty()) {
            builder_.addProblem(
                {"not_recorded", Severity::Note, events.size(),
                 fmt::format("Perfetto was asked for these events but could not record them: {}.",
                             printable(shortList(std::vector<std::string>(events.begin(), events.end()))))});
        }
        reportCounted(builder_, "other_machines", remotePackets_, "packet",
                      "Not shown: {} from other machines than the one that recorded.");
        reportCounted(builder_, "recorder_errors", recorderErrors_, "kernel page",
                      "Perfetto could not read {} while it recorded, so events may be missing.");
    }

    // Whole packets are missing here, of any sequence.
    void noteGap()
    {
        followsGap_ = true;
        ++gaps_;
    }

    Survey result;

private:
    struct Sequence {
        std::shared_ptr<InternedSymbols> symbols;
        std::map<CpuId, RunningTask> running;
        bool hasDropped = false;
        std::uint64_t gapsSeen = 0;
    };

    void readContent(const WireField& field, std::uint32_t sequenceId, Sequence& sequence)
    {
        switch (field.id) {
        case PacketField::ftraceEvents:
            return readBundle(field.bytes, sequenceId, sequence);
        case PacketField::processTree:
            return readProcessTree(field.bytes);
        case PacketField::clockSnapshot:
            return readClocks(field.bytes);
        case PacketField::ftraceStats:
            return session_.readFtraceStats(field.bytes);
        case PacketField::traceStats:
            return session_.readTraceStats(field.bytes);
        case PacketField::traceConfig:
            return session_.readConfig(field.bytes);
        case PacketField::systemInfo:
            return readSystemInfo(Message(field.bytes));
        case PacketField::internedData:
            return forEachOf(field.bytes, InternedField::kernelSymbols, [&](Bytes bytes) {
                const Message symbol(bytes);
                sequence.symbols->emplace(symbol[SymbolField::id].number, symbol[SymbolField::name].bytes);
            });
        default:
            ++otherPackets_[field.id];
        }
    }

    void readBundle(Bytes bytes, std::uint32_t sequenceId, Sequence& sequence)
    {
        Message fields;
        std::optional<RunningTask> last;
        forEachField(bytes, [&](const WireField& field) {
            if (field.id == BundleField::event) [[likely]] {
                if (field.bytes.empty())
                    return;
                // Each event's place depends on the one before, so the processor cannot fetch ahead by itself.
                __builtin_prefetch(field.bytes.data() + 2048);
                __builtin_prefetch(field.bytes.data() + 2048 + 64);
            } else if (field.id == BundleField::descriptor) {
                catalog_.learnDescriptor(sequenceId, field.bytes);
            } else if (field.id == BundleField::error) {
                ++recorderErrors_;
            } else if (field.id == BundleField::compactSched) {
                for (CompactSched compact(field.bytes); const auto change = compact.takeSwitch();)
                    last = change->next;
            } else {
                fields.keep(field);
            }
        });

        Bundle bundle{.bytes = bytes,
                      .cpu = toCpuId(fields[BundleField::cpu].number),
                      .sequence = sequenceId,
                      .followsLoss = fields[BundleField::lostEvents].number != 0,
                      .followsDroppedPackets = sequence.hasDropped || followsGap_,
                      .symbols = sequence.symbols};
        sequence.hasDropped = followsGap_ = false;
        if (const auto running = sequence.running.extract(bundle.cpu); running && !bundle.followsLoss)
            bundle.running = running.mapped();
        if (last || bundle.running)
            sequence.running[bundle.cpu] = last ? *last : *bundle.running;
        readBundleClock(fields);
        result.bundles.push_back(std::move(bundle));
    }

    // One offset serves the whole trace, so that no two events change places.
    void readBundleClock(const Message& bundle)
    {
        static const std::map<std::uint64_t, std::string> names{{2, "global"}, {3, "local"}, {4, "mono_raw"}};
        if (hasClockOffset_)
            return;
        const std::uint64_t clock = bundle[BundleField::clock].number;
        hasClockOffset_ = clock != 0 && bundle[BundleField::bootTimestamp].id != 0;
        if (hasClockOffset_)
            result.clockOffset =
                bundle[BundleField::bootTimestamp].number - bundle[BundleField::ftraceTimestamp].number;
        if (clock == 0 || hasClockOffset_)
            builder_.info.clock = "boot";
        else
            builder_.info.clock = names.contains(clock) ? names.at(clock) : "";
    }

    void readProcessTree(Bytes tree)
    {
        ThreadRegistry& threads = builder_.threads();
        forEachOf(tree, TreeField::processes, [&](Bytes process) {
            const std::int32_t pid = Message(process)[ProcessField::pid].int32();
            threads.setProcess(pid, pid);
            Bytes name;
            forEachOf(process, ProcessField::arguments, [&](Bytes argument) { name = name.empty() ? argument : name; });
            if (name.empty())
                return;
            threads.setProcessName(pid, name);
            result.listedNames.try_emplace(pid, name);
        });
        forEachOf(tree, TreeField::threads, [&](Bytes bytes) {
            const Message thread(bytes);
            if (thread[ThreadField::pid].id != 0)
                threads.setProcess(thread[ThreadField::tid].int32(), thread[ThreadField::pid].int32());
            if (!thread[ThreadField::name].bytes.empty())
                result.listedNames[thread[ThreadField::tid].int32()] = thread[ThreadField::name].bytes;
        });
    }

    void readClocks(Bytes snapshot)
    {
        constexpr std::uint64_t realtime = 1;
        constexpr std::uint64_t boot = 6;
        std::map<std::uint64_t, std::uint64_t> clocks;
        forEachOf(snapshot, SnapshotField::clocks, [&](Bytes bytes) {
            const Message clock(bytes);
            if (clock[ClockField::time].number <= std::uint64_t{latestTime})
                clocks[clock[ClockField::id].number] = clock[ClockField::time].number;
        });
        if (!builder_.info.wallClockOffset && clocks.contains(realtime) && clocks.contains(boot))
            builder_.info.wallClockOffset = static_cast<TimeNs>(clocks[realtime] - clocks[boot]);
    }

    void readSystemInfo(const Message& system)
    {
        const Message uname(system[SystemField::uname].bytes);
        if (system[SystemField::uname].id != 0) {
            builder_.info.kernel = uname[UnameField::release].bytes;
            builder_.info.details = {{"Architecture", std::string(uname[UnameField::machine].bytes)}};
        }
        if (system[SystemField::buildFingerprint].id != 0)
            builder_.info.device = system[SystemField::buildFingerprint].bytes;
    }

    Catalog& catalog_;
    TraceBuilder& builder_;
    std::map<std::uint32_t, Sequence> sequences_;
    std::map<std::uint32_t, std::uint64_t> otherPackets_;
    SessionFacts session_;
    std::uint64_t remotePackets_ = 0;
    std::uint64_t recorderErrors_ = 0;
    std::uint64_t gaps_ = 0;
    bool followsGap_ = false;
    bool hasClockOffset_ = false;
};

}  // namespace

Survey surveyPackets(const PlainPackets& packets, Catalog& catalog, TraceBuilder& builder, const Job& job)
{
    Surveyor surveyor(catalog, builder);
    const Bytes all = packets.storage->bytes();
    for (Bytes stretch : packets.stretches) {
        if (stretch.data() != packets.stretches.front().data())
            surveyor.noteGap();
        for (std::size_t count = 0; const auto packet = takePacket(stretch); ++count) {
            if (count % 256 == 0)
                job.report("Indexing",
                           static_cast<double>(stretch.data() - all.data()) / static_cast<double>(all.size()));
            try {
                surveyor.readPacket(*packet);
            } catch (const protozero::exception&) {
                ++surveyor.result.damagedPackets;
                surveyor.noteGap();
            }
        }
    }
    surveyor.finish();
    return std::move(surveyor.result);
}

}  // namespace tracelane::perfetto
