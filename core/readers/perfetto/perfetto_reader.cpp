#include "core/readers/perfetto/perfetto_reader.h"

#include "core/readers/common/problems.h"
#include "core/readers/perfetto/bundle_reader.h"
#include "core/readers/perfetto/packets.h"
#include "core/readers/perfetto/survey.h"

#include <utility>

namespace tracelane::perfetto {
namespace {

class PerfettoReader {
public:
    PerfettoReader(const ReaderInput& input, TraceBuilder& builder)
        : input_(input), builder_(builder), packets_(unpackPackets(input)), catalog_(builder),
          survey_(surveyPackets(packets_, catalog_, builder, input.job)), spool_(input.name),
          firstTimes_(survey_.bundles.size())
    {
    }

    StoragePtr read()
    {
        const std::vector<std::size_t> starts = taskStarts();
        readAndLearn(starts.size() - 1, input_.job, [&](std::size_t task, Learning learning) {
            return [this, tally = readBundles(starts[task], starts[task + 1], learning)] { tally_.merge(tally); };
        });
        for (const Bytes event : survey_.switchedOnEvents)
            catalog_.switchOn(event);
        for (const PackedType& type : catalog_.types()) {
            const FieldUse use = type.id < tally_.uses.size() ? tally_.uses[type.id] : FieldUse();
            EventType defined = type.layout.eventType(use);
            defined.switchedOn = type.switchedOn;
            builder_.defineType(type.id, std::move(defined));
        }
        // As the last word, these name only the threads that no event has named.
        for (const auto& [tid, name] : survey_.listedNames)
            builder_.threads().rename(tid, {INT64_MAX - 1, 0}, name);
        placeLosses();
        report();

        TraceInfo& info = builder_.info;
        info.format = "perfetto";
        info.recorder = "Perfetto";
        info.hasRawPayloads = false;
        if (info.clock != "boot")
            info.wallClockOffset.reset();
        return spool_.finish();
    }

private:
    static constexpr std::size_t taskBytes = std::size_t{1} << 20;

    [[nodiscard]] std::vector<std::size_t> taskStarts() const
    {
        std::vector<std::size_t> starts{0};
        std::size_t bytes = 0;
        for (std::size_t end = 1; end <= survey_.bundles.size(); ++end) {
            bytes += survey_.bundles[end - 1].bytes.size();
            if (bytes >= taskBytes || end == survey_.bundles.size()) {
                starts.push_back(end);
                bytes = 0;
            }
        }
        return starts;
    }

    BundleTally readBundles(std::size_t first, std::size_t last, Learning learning)
    {
        BundleReader reader(catalog_, learning, survey_.clockOffset, builder_.threads());
        reader.batch.reserve(taskBytes, taskBytes / 32);
        std::vector<EventRecord>& events = reader.batch.events;
        for (std::size_t index = first; index < last; ++index) {
            const std::size_t start = events.size();
            try {
                reader.read(survey_.bundles[index]);
            } catch (const protozero::exception&) {
                throw Malformed("a packet that was whole is now damaged");
            }
            if (start < events.size())
                firstTimes_[index] = std::ranges::min(std::span(events).subspan(start), {}, &EventRecord::time).time;
        }
        reader.batch.writeTo(spool_);
        builder_.addEvents(first, events);
        return std::move(reader.tally);
    }

    // A gap ends at the first event after it.
    void placeLosses()
    {
        TimeNs next = firstTimes_.empty() ? 0 : std::ranges::max(firstTimes_).value_or(0);
        std::map<CpuId, TimeNs> nextOnCpu;
        for (std::size_t index = survey_.bundles.size(); index-- > 0;) {
            const Bundle& bundle = survey_.bundles[index];
            if (firstTimes_[index])
                next = nextOnCpu[bundle.cpu] = *firstTimes_[index];
            const TimeNs end = nextOnCpu.contains(bundle.cpu) ? nextOnCpu[bundle.cpu] : next;
            if (bundle.followsLoss)
                builder_.addLoss(bundle.cpu, end, std::nullopt);
            if (bundle.followsDroppedPackets)
                builder_.addLoss(noCpu, end, std::nullopt);
        }

        // Each CPU's bundles come in turn, so missing packets may have held the events since its last one.
        std::map<CpuId, std::uint64_t> dropsSeen;
        std::uint64_t drops = 0;
        for (std::size_t index = 0; index < survey_.bundles.size(); ++index) {
            const Bundle& bundle = survey_.bundles[index];
            drops += bundle.followsDroppedPackets ? 1 : 0;
            if (!firstTimes_[index])
                continue;
            const auto seen = dropsSeen.try_emplace(bundle.cpu, drops).first;
            if (std::exchange(seen->second, drops) != drops && !bundle.followsLoss)
                builder_.addLoss(bundle.cpu, *firstTimes_[index], std::nullopt);
        }
        builder_.lossRemedy = "Record with a larger buffer_size_kb in ftrace_config, and a larger size_kb in buffers";
    }

    void report()
    {
        if (packets_.trailingBytes != 0 && input_.options.previewBytes == 0) {
            reportIncomplete(builder_, fmt::format("it ends in {} of something other than whole packets",
                                                   counted(packets_.trailingBytes, "byte")));
        }
        reportCounted(builder_, "damaged", packets_.damagedBytes, "damaged byte",
                      "Skipped {} between intact packets. Copy the file again.");
        reportCounted(builder_, "damaged", packets_.damagedPackets + survey_.damagedPackets, "damaged packet",
                      "Skipped {}. Copy the file again.");
        reportCounted(builder_, "damaged_samples", tally_.damagedEvents, "damaged event",
                      "Skipped {}. Copy the file again.");
        reportCounted(builder_, "unknown_events", tally_.unknownEvents, "event",
                      "Shown without name or fields: {} of a kind that is newer than this release of Tracelane.");
        reportCounted(builder_, "unknown_fields", tally_.unknownFields, "value",
                      "Not shown: {} of fields that are newer than this release of Tracelane.", Severity::Note);
        reportUnpackedValues(builder_, tally_.shortenedValues);
        if (builder_.eventCount() == 0) {
            builder_.addProblem({"no_ftrace", Severity::Warning, 1,
                                 "The trace holds no ftrace events. Record with the data source linux.ftrace."});
        }
    }

    const ReaderInput& input_;
    TraceBuilder& builder_;
    PlainPackets packets_;
    Catalog catalog_;
    Survey survey_;
    Spool spool_;
    std::vector<std::optional<TimeNs>> firstTimes_;  // By bundle.
    BundleTally tally_;
};

}  // namespace
}  // namespace tracelane::perfetto

namespace tracelane {

const Reader perfettoReader{perfetto::looksLikePerfetto, [](const ReaderInput& input, TraceBuilder& builder) {
                                return perfetto::PerfettoReader(input, builder).read();
                            }};

}  // namespace tracelane
