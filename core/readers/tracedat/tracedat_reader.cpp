#include "core/readers/tracedat/tracedat_reader.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/problems.h"
#include "core/readers/common/task_names.h"
#include "core/readers/tracedat/kernel_stacks.h"
#include "core/readers/tracedat/losses.h"
#include "core/readers/tracedat/ring_page.h"
#include "core/readers/tracedat/stretches.h"

#include <atomic>
#include <deque>
#include <fmt/ranges.h>
#include <set>

namespace tracelane::tracedat {
namespace {

// A trace.dat holds the formats of all the kernel's events, so a type is added only when one of its events is met.
class TypesById {
public:
    struct Entry {
        TypeId id = 0;
        bool hasFormat = false;
        bool isStack = false;
        std::vector<NamingFields> naming;
    };

    TypesById(const std::vector<EventFormat>& formats, const ReadOptions& options, TraceBuilder& builder)
        : builder_(builder), entries_(std::size_t{UINT16_MAX} + 1)
    {
        std::set<std::string> names;
        for (const auto* source : {&formats, &options.formats}) {
            for (const EventFormat& format : *source) {
                if (!formats_.contains(format.id) && names.insert(format.fullName()).second)
                    formats_[format.id] = &format;
            }
        }
    }

    // Adds these types, "system:name", whether or not they have events. Call it before any is met.
    void switchOn(const std::vector<std::string>& names)
    {
        const std::set<std::string> wanted(names.begin(), names.end());
        for (const auto& [id, format] : formats_) {
            if (id <= UINT16_MAX && wanted.contains(format->fullName()))
                add(static_cast<std::uint16_t>(id), true);
        }
    }

    // Safe from several threads.
    const Entry& operator[](std::uint16_t kernelId)
    {
        const Entry* entry = entries_[kernelId].load(std::memory_order_acquire);
        return entry ? *entry : add(kernelId);
    }

private:
    const Entry& add(std::uint16_t kernelId, bool isSwitchedOn = false)
    {
        const std::scoped_lock lock(mutex_);
        if (const Entry* known = entries_[kernelId])
            return *known;
        const auto format = formats_.find(kernelId);
        const bool hasFormat = format != formats_.end();
        EventType type{.format = hasFormat ? *format->second
                                           : EventFormat{"unknown", fmt::format("id_{}", kernelId), kernelId}};
        type.name = type.format.fullName();
        type.switchedOn = isSwitchedOn;
        const bool isStack = type.name == stackEventName;
        std::vector<NamingFields> naming = namingFieldsOf(type.format);
        const Entry& entry =
            owned_.emplace_back(Entry{builder_.addType(std::move(type)), hasFormat, isStack, std::move(naming)});
        entries_[kernelId] = &entry;
        return entry;
    }

    TraceBuilder& builder_;
    std::map<std::uint64_t, const EventFormat*> formats_;
    std::vector<std::atomic<const Entry*>> entries_;
    std::mutex mutex_;
    std::deque<Entry> owned_;
};

class DatReader {
public:
    DatReader(const ReaderInput& input, TraceBuilder& builder)
        : input_(input), builder_(builder), file_(input.storage->bytes()), header_(readHeader(file_, input.name)),
          types_(header_.tracing.formats, input.options, builder)
    {
    }

    StoragePtr read()
    {
        if (header_.notes) {
            types_.switchOn(header_.notes->switchedOn);
            header_.tracing.savedNames.clear();  // The notes have the first names, and events the rest.
        }
        header_.tracing.savedNames[0] = "<idle>";
        for (const auto& [tid, name] : header_.tracing.savedNames)
            builder_.threads().rename(tid, {}, name);
        if (std::ranges::any_of(header_.buffers, &Buffer::isCompressed))
            spool_.emplace(input_.name);

        const Stretches stretches = cutIntoStretches(file_, header_, input_.options.previewBytes);
        std::vector<StretchTally> tallies(stretches.all.size());
        parallelFor(stretches.all.size(), input_.job, [&](std::size_t index) {
            input_.job.report("Reading", static_cast<double>(index) / static_cast<double>(stretches.all.size()));
            tallies[index] = readStretch(stretches.all[index], index);
        });
        if (stretches.isCut)
            header_.damage = "it is cut short";
        report();
        if (input_.options.previewBytes == 0)
            reportLosses(header_, stretches, tallies, builder_);
        reportSkipped();
        describe();
        if (header_.notes) {
            const auto last = std::ranges::max_element(tallies, {}, &StretchTally::lastTime);
            applyNotes(std::move(*header_.notes), last == tallies.end() ? 0 : last->lastTime, builder_);
        }
        return spool_ ? spool_->finish() : input_.storage;
    }

private:
    // Zeroed pages stand in for a chunk that is lost.
    std::string unpack(const Stretch& stretch)
    {
        std::string pages;
        for (const PackedChunk& chunk : stretch.chunks) {
            try {
                if (chunk.bytes.empty())
                    throw Malformed("a chunk is missing");
                const std::string plain = unpackIntact(*header_.codec, chunk.bytes, input_.name, chunk.plainSize);
                if (plain.size() % stretch.pageSize != 0)
                    throw Malformed("a chunk ends inside a page");
                pages += plain;
            } catch (const Malformed&) {
                pages.append(std::max(chunk.plainSize, stretch.pageSize), '\0');
            }
        }
        return pages;
    }

    StretchTally readStretch(const Stretch& stretch, std::uint64_t sequence)
    {
        // Every event starts with its type, flags, preemption count and tid.
        constexpr std::size_t commonBytes = 8;
        constexpr std::size_t tidOffset = 4;
        constexpr std::size_t usualEventBytes = 40;

        const std::string unpacked = unpack(stretch);
        const Bytes pages = stretch.chunks.empty() ? stretch.pages : Bytes(unpacked);
        const std::uint64_t base =
            spool_ ? spool_->append(pages) : static_cast<std::uint64_t>(pages.data() - file_.data());
        const Abi abi = header_.tracing.abi;
        const TimeConversion toTime = header_.time;
        const CpuId cpu = toCpuId(stretch.cpu);
        const auto instance = static_cast<InstanceId>(stretch.buffer);

        ThreadCache threads(builder_.threads());
        TaskNames names(builder_.threads(), &header_.tracing.savedNames);
        std::vector<EventRecord> events;
        events.reserve(pages.size() / usualEventBytes);
        std::uint64_t withoutFormat = 0;
        const auto addEvent = [&](std::uint64_t stamp, Bytes payload) {
            if (payload.size() < commonBytes || payload.size() > limits::payloadBytes) {
                ++misfitEvents_;
                return;
            }
            const TypesById::Entry& type = types_[loadUnchecked<std::uint16_t>(payload.data(), abi.order)];
            if (type.isStack && !events.empty())
                events.back().stackDistance = 1;
            EventRecord& event = events.emplace_back();
            event.time = static_cast<TimeNs>(toTime(stamp));
            event.payloadOffset = base + static_cast<std::uint64_t>(payload.data() - pages.data());
            event.payloadSize = static_cast<std::uint16_t>(payload.size());
            event.type = type.id;
            event.cpu = cpu;
            event.instance = instance;
            event.thread = threads.intern({}, loadUnchecked<std::int32_t>(payload.data() + tidOffset, abi.order));
            withoutFormat += type.hasFormat ? 0 : 1;
            if (!type.naming.empty())
                names.observe(type.naming, payload, event.time);
        };

        StretchTally tally;
        for (std::size_t at = 0; at + RingPage::headerSize(abi) <= pages.size(); at += stretch.pageSize) {
            const Bytes bytes = pages.substr(at, stretch.pageSize);
            const RingPage page(bytes, abi);
            const std::size_t first = events.size();
            // A whole page that claims more than it can hold is junk; a cut one has events up to the cut.
            const bool isCut = !page.isWhole && bytes.size() < stretch.pageSize;
            const bool isJunk = page.isZeroed || (!page.isWhole && !isCut);
            const bool isDamaged = isJunk || (!page.forEachEvent(addEvent) && !isCut);
            if (isDamaged && first < events.size() && endsInZeros(events.back(), pages, base))
                events.pop_back();
            if (first < events.size() && !tally.holes.empty() && !tally.holes.back())
                tally.holes.back() = events[first].time;
            if (isDamaged && (tally.holes.empty() || tally.holes.back()))
                tally.holes.emplace_back();
            tally.unreadablePages += isDamaged ? 1 : 0;
            if (page.followsLoss && !isJunk) {
                builder_.addLoss(cpu,
                                 first < events.size() ? events[first].time : static_cast<TimeNs>(toTime(page.stamp)),
                                 page.lostCount);
                tally.hasFlaggedLoss = true;
                tally.flaggedCount += page.lostCount.value_or(0);
            }
        }
        tally.events = events.size();
        if (!events.empty()) {
            tally.firstTime = events.front().time;
            tally.lastTime = events.back().time;
        }
        eventsWithoutFormat_ += withoutFormat;
        builder_.addEvents(sequence, events);
        return tally;
    }

    // Whether zeros follow the event, which may then have begun inside it.
    static bool endsInZeros(const EventRecord& event, Bytes pages, std::uint64_t base)
    {
        constexpr std::size_t tested = 16;
        const Bytes around = pages.substr(event.payloadOffset - base + event.payloadSize - 1, tested);
        return around.find_first_not_of('\0') == Bytes::npos;
    }

    void report()
    {
        if (builder_.eventCount() == 0 && header_.latencyBuffers != 0) {
            throw Error(input_.name, "it holds a latency tracer's report instead of events",
                        "Read it with `trace-cmd report`, or record events with `trace-cmd record -e`");
        }
        if (header_.damage && builder_.eventCount() == 0)
            throw Malformed(*header_.damage + ", and it holds no whole event");
        if (header_.damage && input_.options.previewBytes == 0)
            reportIncomplete(builder_, *header_.damage);
    }

    void reportSkipped()
    {
        if (!header_.damagedSections.empty()) {
            builder_.addProblem({"damaged_header", Severity::Warning, header_.damagedSections.size(),
                                 fmt::format("Its {} are damaged, and were left out. Copy the file again.",
                                             fmt::join(header_.damagedSections, " and "))});
        }
        reportCounted(builder_, "damaged_samples", misfitEvents_, "event",
                      "Skipped {} of impossible size. Copy the file again.");
        reportCounted(builder_, problem_kind::noFormats, eventsWithoutFormat_, "event",
                      "The file has no readable format for {}, so their names and fields are unknown. Give the formats "
                      "from another recording of the same kernel.");
        reportCounted(builder_, "not_shown", header_.latencyBuffers, "latency report",
                      "Not shown: {}. Read with `trace-cmd report`.");
        if (header_.hasGuestTimeShift) {
            builder_.addProblem({"guest_clock", Severity::Note, 1,
                                 "Times are on the guest's own clock, not shifted to its host's as trace-cmd does."});
        }
    }

    void describeBuffers()
    {
        std::set<std::string> clocks;
        std::vector<std::string> used;
        for (const Buffer& buffer : header_.buffers) {
            if (buffer.cpus.empty())
                continue;
            used.push_back(buffer.name.empty() ? "(top)" : printable(buffer.name));
            if (!buffer.clock.empty())
                clocks.insert(printable(buffer.clock));
        }
        builder_.info.clock = fmt::format("{}", fmt::join(clocks, ", "));
        if (used.size() > 1) {
            builder_.addProblem(
                {"instances", clocks.size() > 1 ? Severity::Warning : Severity::Note, used.size(),
                 fmt::format("The events of {} are shown together: {}. {}", counted(used.size(), "buffer"),
                             fmt::join(used, ", "),
                             clocks.size() > 1 ? "Their clocks differ, so times compare only within one buffer."
                                               : "An event that several of them recorded counts once.")});
        }
        if (header_.time.multiplier == 0 && (clocks.contains("counter") || clocks.contains("uptime") ||
                                             clocks.contains("x86-tsc") || clocks.contains("ppc-tb")))
            reportTicks(builder_);
    }

    void describe()
    {
        describeBuffers();
        TraceInfo& info = builder_.info;
        info.format = "trace.dat";
        info.recorder = scan::trimmed((header_.notes ? "" : "trace-cmd ") + header_.recorderVersion);
        if (header_.cpuCount <= limits::cpus)
            info.cpuCount = header_.cpuCount;
        if (header_.hasDate)
            info.wallClockOffset = 0;

        Bytes uname = header_.uname;  // "Linux HOST RELEASE MACHINE"
        scan::takeToken(uname);
        info.device = scan::takeToken(uname);
        info.kernel = scan::takeToken(uname);
        if (const Bytes machine = scan::takeToken(uname); !machine.empty())
            info.details.emplace_back("Architecture", machine);
        info.details.emplace_back("File version", std::to_string(header_.version));
        if (header_.codec)
            info.details.emplace_back("Compression", header_.compression);
        builder_.stackDecoder = followingStackDecoder();
        builder_.symbols = std::move(header_.tracing.symbols);
    }

    const ReaderInput& input_;
    TraceBuilder& builder_;
    Bytes file_;
    Header header_;
    TypesById types_;
    std::optional<Spool> spool_;  // Holds every page if any are compressed.
    std::atomic<std::uint64_t> misfitEvents_ = 0;
    std::atomic<std::uint64_t> eventsWithoutFormat_ = 0;
};

}  // namespace
}  // namespace tracelane::tracedat

namespace tracelane {

const Reader traceDatReader{
    [](Bytes file) { return file.starts_with(tracedat::magic); },
    [](const ReaderInput& input, TraceBuilder& builder) { return tracedat::DatReader(input, builder).read(); }};

}  // namespace tracelane
