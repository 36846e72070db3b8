#include "core/readers/text/text_reader.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/problems.h"
#include "core/readers/text/envelope.h"
#include "core/readers/text/line_reader.h"
#include "core/readers/text/printed_stacks.h"
#include "core/trace/oddities.h"

namespace tracelane {
namespace {

// Where the first event line that starts after `from` starts, or the end.
std::size_t nextEventLine(Bytes text, std::size_t from)
{
    Bytes rest = text.substr(std::min(from, text.size()));
    takeTraceLine(rest);
    Heading heading;
    for (Bytes ahead = rest; !ahead.empty() && !parseHeading(takeTraceLine(ahead), heading);)
        rest = ahead;
    return text.size() - rest.size();
}

class TextReader {
public:
    TextReader(const ReaderInput& input, TraceBuilder& builder)
        : input_(input), builder_(builder), text_(openEnvelope(input, builder)), types_(builder), spool_(input.name)
    {
    }

    StoragePtr read()
    {
        cutIntoPieces();
        readAndLearn(pieces_.size(), input_.job, [this](std::size_t index, Learning learning) {
            return [this, result = readPiece(index, learning)] { takeInTurn(result); };
        });

        for (const LineType& type : types_.all())
            builder_.defineType(type.id(), type.eventType(found_.uses.at(type.id()), found_.hasFlags));
        reportLosses();
        reportMissingEvents();
        reportLines();
        describe();
        return spool_.finish();
    }

private:
    struct PieceResult {
        LineFindings findings;
        std::optional<TimeRange> times;  // Of its first and its last event.
    };

    void cutIntoPieces()
    {
        constexpr std::size_t firstPieceBytes = std::size_t{128} << 10;
        constexpr std::size_t pieceBytes = std::size_t{1} << 20;
        std::uint64_t wanted = input_.options.previewBytes == 0 ? UINT64_MAX : input_.options.previewBytes;
        for (Bytes region : text_.regions) {
            while (!region.empty() && wanted > 0) {
                const std::size_t size = nextEventLine(region, pieces_.empty() ? firstPieceBytes : pieceBytes);
                pieces_.push_back(region.substr(0, size));
                region.remove_prefix(size);
                wanted -= std::min<std::uint64_t>(wanted, size);
            }
        }
        if (!pieces_.empty() && !text_.isEnclosed) {
            const Bytes last = pieces_.back().substr(pieces_.back().rfind('\n') + 1);
            const bool isWhole =
                last.ends_with('\r') || last.ends_with('\0') || (isStackLine(last) && last.ends_with(')'));
            lacksLineEnd_ = !isWhole && !scan::trimmed(last).empty();
        }
    }

    PieceResult readPiece(std::size_t index, Learning learning)
    {
        LineReader reader(text_.storage->bytes(), types_, builder_.threads(), learning);
        reader.read(pieces_[index], lacksLineEnd_ && index + 1 == pieces_.size());
        PieceResult result{std::move(reader.findings)};
        std::vector<EventRecord>& events = reader.batch.events;
        if (!events.empty())
            result.times = {events.front().time, events.back().time};
        reader.batch.writeTo(spool_);
        builder_.addEvents(index, events);
        return result;
    }

    void takeInTurn(const PieceResult& result)
    {
        if (result.times) {
            for (; timedLosses_ < found_.losses.size(); ++timedLosses_)
                found_.losses[timedLosses_].time = found_.losses[timedLosses_].time.value_or(result.times->start);
            lastTime_ = result.times->end;
        }
        found_.merge(result.findings);
    }

    void reportLosses()
    {
        std::uint64_t placed = 0;
        for (const PrintedLoss& loss : found_.losses) {
            builder_.addLoss(loss.cpu, loss.time.value_or(lastTime_), loss.count);
            placed = saturatingSum(placed, loss.count.value_or(0));
        }
        if (found_.overwritten > placed)
            builder_.addUnplacedLoss(found_.overwritten - placed);
        if (found_.overwritten > placed && !found_.marksBufferStarts)
            builder_.addLostStarts();
        builder_.lossRemedy = "Record with a larger buffer: `atrace -b 65536`, or buffer_size_kb in tracefs";
    }

    // A file that was trimmed on purpose keeps its header, so a shortfall is a loss only where there are holes.
    void reportMissingEvents()
    {
        const std::uint64_t read = builder_.eventCount() + found_.notUnderstood.count;
        const bool isComparable = input_.options.previewBytes == 0 && text_.keepsLineNumbers;
        const std::uint64_t missing = isComparable ? found_.statedEvents - std::min(found_.statedEvents, read) : 0;
        if (found_.holes.count != 0) {
            builder_.addUnplacedLoss(missing);
            builder_.lossRemedy = "Copy the file again";
            builder_.addProblem(
                {"damaged", Severity::Warning, found_.holeBytes,
                 fmt::format("Skipped {} of zeros in {}, as a power cut leaves them{}. The events that "
                             "stood there are lost. Copy the file again.",
                             counted(found_.holeBytes, "byte"), counted(found_.holes.count, "place"),
                             text_.keepsLineNumbers ? ", from " + nameLine(found_.holes.first) + " on" : "")});
        } else if (missing != 0 && !lacksLineEnd_) {
            builder_.addProblem({"fewer_events", Severity::Note, missing,
                                 fmt::format("The header counts {}, and the file has {}: it was trimmed or cut short.",
                                             counted(found_.statedEvents, "event"), displayCount(read))});
        }
    }

    [[nodiscard]] std::string nameLine(const char* line) const
    {
        const char* const start = text_.storage->bytes().data();
        return text_.keepsLineNumbers ? fmt::format("line {}", std::count(start, line, '\n') + 1) : "this line";
    }

    // `line 12: "its start"`
    [[nodiscard]] std::string quoteLine(const char* line) const
    {
        constexpr std::size_t quotedBytes = 60;
        const Bytes all = text_.storage->bytes();
        Bytes from(line, all.data() + all.size());
        const Bytes words = scan::trimmed(takeTraceLine(from));
        return fmt::format("{}: \"{}{}\"{}", nameLine(line), printable(words.substr(0, quotedBytes)),
                           words.size() > quotedBytes ? "..." : "",
                           scan::contains(words, "\xc2\xa0") ? ", which has no-break spaces in place of spaces" : "");
    }

    void reportLines()
    {
        if (builder_.eventCount() == 0 && (found_.notUnderstood.count != 0 || lacksLineEnd_)) {
            const LineTally& bad = found_.notUnderstood;
            throw Error(input_.name,
                        bad.count == 0 ? "it is cut short before its first whole event"
                                       : "none of its lines is an event, starting with " + quoteLine(bad.first),
                        "Switch on context-info and switch off raw, hex and bin in trace_options, and copy the whole "
                        "file. With `perf script -F`, keep tid, time, event and trace");
        }
        const auto report = [this](const char* kind, Severity severity, const LineTally& tally, std::string_view what) {
            if (tally.count != 0) {
                builder_.addProblem({kind, severity, tally.count,
                                     fmt::format("{}: {}. The first is {}.", what, counted(tally.count, "line"),
                                                 quoteLine(tally.first))});
            }
        };
        report("title_lines", Severity::Note, found_.titles, "Passed over before the trace starts");
        report("unparsed_lines", Severity::Warning, found_.notUnderstood, "Not understood, and so left out");
        report("continued_lines", Severity::Note, found_.continuations,
               "Taken to continue the event before, as its field more_lines");
        report("joined_lines", Severity::Note, found_.joinedEvents, "Split where a second event starts");
        report("unknown_wording", Severity::Warning, found_.unknownWordings,
               "Worded as in no known kernel, so that fields may be missing");
        report("no_fields", Severity::Note, found_.withoutFields,
               "Kept as text without fields, for lack of pairs such as name=value");
        if (found_.mendedDevices != 0) {
            builder_.addProblem({"mended_devices", Severity::Note, 1,
                                 "Disks have numbers such as 0,2048, as Perfetto's traceconv prints them. They are "
                                 "read as the devices that they stand for, such as 8:0."});
        }
        reportUnpackedValues(builder_, found_.droppedValues);
        if (lacksLineEnd_ && input_.options.previewBytes == 0) {
            builder_.addProblem(
                {std::string(problem_kind::truncated), Severity::Warning, 1,
                 fmt::format("The last line has no line end, so the file may be cut short. {}.",
                             found_.keptCutLine ? "Its event is shown, but its last value may lack digits"
                                                : "That line is left out")});
        }
        if (found_.hasTicks)
            reportTicks(builder_);
    }

    void describe()
    {
        TraceInfo& info = builder_.info;
        info.format = "text";
        info.hasRawPayloads = false;
        if (info.recorder.empty())
            info.recorder = found_.recorder.empty() ? "ftrace" : found_.recorder;
        if (info.kernel.empty())
            info.kernel = printable(found_.kernel);
        if (found_.cpuCount <= limits::cpus)
            info.cpuCount = found_.cpuCount;
        if (!found_.tracer.empty())
            info.details.emplace_back("Tracer", found_.tracer);
        builder_.text = text_.storage;
        builder_.stackDecoder = printedStackDecoder(text_.storage);
    }

    const ReaderInput& input_;
    TraceBuilder& builder_;
    TraceText text_;
    std::vector<Bytes> pieces_;
    bool lacksLineEnd_ = false;
    LineTypes types_;
    Spool spool_;
    LineFindings found_;
    std::size_t timedLosses_ = 0;
    TimeNs lastTime_ = 0;
};

}  // namespace

const Reader textReader{looksLikeTraceText, [](const ReaderInput& input, TraceBuilder& builder) {
                            return TextReader(input, builder).read();
                        }};

}  // namespace tracelane
