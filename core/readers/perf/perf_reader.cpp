#include "core/readers/perf/perf_reader.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/perf/call_chains.h"
#include "core/readers/perf/event_types.h"
#include "core/readers/perf/facts.h"
#include "core/readers/perf/flatten.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::perf {
namespace {

// Thrown on meeting compressed records in a file that is being read in place.
struct NeedsFlattening {};

// Reads plain records: first the recorder's own at the start, which may bring the attrs, then all on every core.
class RecordingReader {
public:
    RecordingReader(const ReaderInput& input, Container container, FlatRecords records, TraceBuilder& builder)
        : input_(input), container_(std::move(container)), records_(std::move(records)),
          bytes_(records_.storage->bytes()), builder_(builder), side_(container_, builder)
    {
    }

    StoragePtr read()
    {
        takePrologue();
        if (container_.attrs.all().empty())
            throw Malformed("it ends before it says which events it holds");

        scan();
        const auto describedBefore = std::pair(container_.attrs.all().size(), container_.attrs.idCount());
        for (const std::uint64_t position : scan_.sideRecords)
            side_.take(recordAt(position), position);
        const bool gainedAttrs = container_.attrs.all().size() != describedBefore.first;
        if (gainedAttrs || (container_.attrs.idCount() != describedBefore.second && scan_.unownedSamples != 0))
            scan();

        builder_.threads().rename(0, {}, "swapper");
        describeRecording(container_, builder_);
        reportEnding();
        reportSkipped();
        side_.report(metaValue(container_, "record_stat"));
        defineEventTypes(container_, scan_, types_, input_.options, builder_);
        attachSymbols(container_, side_, input_.options, builder_);
        builder_.lossRemedy = isSimpleperf(container_)
                                  ? "Record with larger buffers: `simpleperf record -m 1024 --user-buffer-size 256M`"
                                  : "Record with a larger buffer: `perf record -m 4096`";
        return records_.storage;
    }

private:
    [[nodiscard]] Bytes recordAt(std::uint64_t position) const
    {
        const Bytes rest = bytes_.substr(position);
        return rest.substr(0, std::max<std::uint64_t>(peekRecord(rest, container_.order)->size, recordHeaderSize));
    }

    [[nodiscard]] bool isInPlace() const { return records_.storage == input_.storage; }

    void takePrologue()
    {
        RecordStream& stream = records_.streams.front();
        while (true) {
            const Bytes rest = bytes_.substr(stream.start, stream.end - stream.start);
            const auto header = peekRecord(rest, container_.order);
            if (!isWhole(header, rest) || !isKnownType(header->type))
                return;
            if (isCompressedType(header->type) && isInPlace())
                throw NeedsFlattening();
            if (header->type < record_type::attr)
                return;
            side_.take(rest.substr(0, header->size), stream.start);
            stream.start += header->size;
        }
    }

    void scan()
    {
        builder_.discardEvents(0, UINT64_MAX);
        while (types_.size() < container_.attrs.all().size())
            types_.push_back(builder_.reserveType());
        scan_ = scanRecords(bytes_, records_.streams, container_, types_, builder_, input_.job);
        if (scan_.sawCompressed && isInPlace())
            throw NeedsFlattening();
    }

    void reportEnding()
    {
        const bool damaged =
            container_.ending != Container::Ending::Clean || scan_.trailingBytes != 0 || records_.damage;
        if (input_.options.previewBytes != 0 || !damaged)
            return;

        std::string cause = "it is cut short";
        std::string remedy = "Copy it again, with `adb pull` if it is on a phone";
        if (container_.ending == Container::Ending::Killed) {
            cause = "the recorder was killed before it finished the file";
            remedy = "Stop the recorder with Ctrl+C, and wait for it to end";
        } else if (container_.ending == Container::Ending::Clean && records_.damage) {
            cause = printable(*records_.damage);
        } else if (container_.ending == Container::Ending::Clean) {
            cause = fmt::format("it ends in {} of something other than whole records",
                                counted(scan_.trailingBytes, "byte"));
            if (container_.isPipe)
                remedy = "Let the recorder finish, and keep its messages out of the pipe (no 2>&1)";
        }
        if (builder_.eventCount() == 0)
            throw Error(input_.name, cause + ", and it holds no whole event", remedy);
        builder_.addProblem(
            {std::string(problem_kind::truncated), Severity::Warning, 1,
             fmt::format("The recording is incomplete: {}. All its whole events are shown. {}.", cause, remedy)});
    }

    void reportSkipped()
    {
        const auto add = [this](const char* kind, std::uint64_t count, std::string_view noun, std::string_view why) {
            if (count != 0)
                builder_.addProblem(
                    {kind, Severity::Warning, count, fmt::format("Skipped {} {}", counted(count, noun), why)});
        };
        add("damaged", scan_.damagedBytes, "damaged byte", "between intact records. Copy the file again.");
        add("damaged_samples", scan_.brokenSamples, "sample",
            "whose size contradicts its content. Copy the file again.");
        add("unknown_samples", scan_.unownedSamples, "sample", "of no event that the file lists. It may be damaged.");
        add("unknown_records", scan_.unknownRecords, "record", "of an unknown kind, from a newer recorder or damage.");
        for (const std::uint64_t position : scan_.holes)
            builder_.addHole(position);

        if (container_.features.contains(feature_id::directoryFormat) && input_.parts.empty()) {
            builder_.addProblem({"missing_parts", Severity::Warning, 1,
                                 "This is only the header of a `perf record --threads` recording. Open the folder that "
                                 "holds it and its data.N files."});
        }
    }

    const ReaderInput& input_;
    Container container_;
    FlatRecords records_;
    Bytes bytes_;
    TraceBuilder& builder_;
    SideRecords side_;
    std::vector<TypeId> types_;
    ScanResult scan_;
};

StoragePtr readPerfData(const ReaderInput& input, TraceBuilder& builder)
{
    const Bytes file = input.storage->bytes();
    Container container = readContainer(file);
    RecordStream& records = container.records;
    if (input.options.previewBytes != 0)
        records.end = std::min(records.end, records.start + input.options.previewBytes);

    if (input.parts.empty()) {
        try {
            return RecordingReader(input, container, {input.storage, {records}}, builder).read();
        } catch (const NeedsFlattening&) {
            builder.discardEvents(0, UINT64_MAX);
        }
    }

    std::vector<Bytes> streams{file.substr(records.start, records.end - records.start)};
    for (const StoragePtr& part : input.parts)
        streams.push_back(part->bytes());
    return RecordingReader(input, container, flatten(streams, container.order, input), builder).read();
}

}  // namespace
}  // namespace tracelane::perf

namespace tracelane {

const Reader perfReader{perf::looksLikePerfData, perf::readPerfData};

}  // namespace tracelane
