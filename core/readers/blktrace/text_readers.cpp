#include "core/base/error.h"
#include "core/readers/blktrace/action_text.h"
#include "core/readers/blktrace/blktrace_readers.h"
#include "core/readers/blktrace/event_sink.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/problems.h"
#include "core/readers/text/heading.h"
#include "core/readers/text/rewriting.h"
#include "core/readers/text/text_reader.h"
#include "core/tracepoint/event_text.h"

namespace tracelane::blktrace {
namespace {

// Titles and a shell's prompts may fill this much before the first action.
constexpr std::size_t searchedBytes = std::size_t{16} << 10;

StoragePtr withPlainWhitespace(const ReaderInput& input)
{
    TraceText text{input.storage, {input.storage->bytes()}};
    if (hasOddWhitespace(input.storage->bytes().substr(0, searchedBytes)))
        rewriteText(text, input, appendPlainWhitespace);
    return text.storage;
}

Bytes wantedText(const Storage& storage, const ReaderInput& input)
{
    Bytes text = storage.bytes();
    scan::takePrefix(text, "\xef\xbb\xbf");
    return input.options.previewBytes == 0 ? text : text.substr(0, input.options.previewBytes);
}

template <typename Visit>
void forEachLine(Bytes text, const Job& job, std::string_view stage, Visit visit)
{
    const auto size = static_cast<double>(text.size());
    for (std::uint64_t number = 1; !text.empty(); ++number) {
        if (number % 65'536 == 0)
            job.report(stage, 1 - static_cast<double>(text.size()) / size);
        visit(takeTraceLine(text), number);
    }
}

template <typename Parse>
bool hasLineOf(Bytes file, Parse parse)
{
    scan::takePrefix(file, "\xef\xbb\xbf");
    std::string plain;
    appendPlainWhitespace(upToNul(file.substr(0, searchedBytes)), plain);
    for (Bytes head = plain; !head.empty();) {
        if (parse(takeTraceLine(head)))
            return true;
    }
    return false;
}

// What blkparse prints besides actions: its totals, and the names of its inputs.
bool isBlkparseSummary(Bytes line)
{
    line = scan::trimmed(line);
    return line.empty() || line.front() == '#' ||
           (!scan::isDigit(line.front()) && !scan::contains(line, Bytes("\0", 1)));
}

StoragePtr readBlkparse(const ReaderInput& input, TraceBuilder& builder)
{
    const StoragePtr plain = withPlainWhitespace(input);
    const Bytes text = wantedText(*plain, input);
    Translator translator;
    forEachLine(text, input.job, "Surveying", [&](Bytes line, std::uint64_t) {
        if (const std::optional<Action> action = parseBlkparseLine(line))
            translator.survey(*action);
    });

    EventSink sink(input, builder, std::move(translator));
    std::uint64_t badLines = 0;
    std::string firstBad;
    forEachLine(text, input.job, "Reading", [&](Bytes line, std::uint64_t number) {
        std::optional<Action> action = parseBlkparseLine(line);
        if (action) {
            // blkparse shows a remap under the device that it leads to, which need not be the one that numbered it.
            if (action->kind == ActionKind::Remap && std::exchange(action->sequence, 0) != 0)
                sink.countUnsequenced(action->cpu);
            sink.add(*action);
        } else if (!isBlkparseSummary(line)) {
            if (line.data() + line.size() == text.data() + text.size()) {
                if (input.options.previewBytes == 0)
                    reportIncomplete(builder, "its last line is cut short");
            } else if (badLines++ == 0) {
                firstBad = fmt::format("line {}: \"{}\"", number, printable(scan::trimmed(line).substr(0, 60)));
            }
        }
    });
    if (badLines != 0) {
        builder.addProblem({"unparsed_lines", Severity::Warning, badLines,
                            fmt::format("Not understood, and so left out: {}. The first is {}. Open blktrace's own "
                                        "files, or run blkparse without -f.",
                                        counted(badLines, "line"), firstBad)});
    }
    builder.info.format = "text";
    builder.info.recorder = "blkparse";
    return sink.finish();
}

struct TracerLine {
    Bytes heading;
    Action action;
};

std::optional<TracerLine> parseTracerLine(Bytes line)
{
    Heading heading;
    if (!parseHeading(line, heading))
        return std::nullopt;
    std::optional<Action> action = parseTracerText(heading.rest);
    if (!action)
        return std::nullopt;
    action->comm = action->comm.empty() ? "<...>" : action->comm;
    return TracerLine{{line.data(), heading.rest.data()}, *action};
}

// Other events may stand between the tracer's, so its lines are worded as tracepoints and all is read as text.
StoragePtr readBlkTracer(const ReaderInput& input, TraceBuilder& builder)
{
    const StoragePtr plain = withPlainWhitespace(input);
    const Bytes text = wantedText(*plain, input);
    Translator translator;
    forEachLine(text, input.job, "Surveying", [&](Bytes line, std::uint64_t) {
        if (const std::optional<TracerLine> parsed = parseTracerLine(line))
            translator.survey(parsed->action);
    });

    Spool spool(input.name);
    std::string payload;
    std::string reworded;
    forEachLine(text, input.job, "Converting", [&](Bytes line, std::uint64_t) {
        payload.clear();
        const std::optional<TracerLine> parsed = parseTracerLine(line);
        const auto tracepoint = parsed ? translator.translate(parsed->action, payload) : std::nullopt;
        reworded = tracepoint ? parsed->heading : line;
        if (tracepoint) {
            const EventFormat& format = tracepointFormats()[*tracepoint];
            reworded.append(format.name).append(": ");
            appendEventText(reworded, format, payload, {});
        }
        if (line.data() + line.size() != text.data() + text.size())
            reworded += '\n';
        spool.append(reworded);
    });
    return textReader.read({input.name, spool.finish(), {}, input.options, input.job}, builder);
}

}  // namespace
}  // namespace tracelane::blktrace

namespace tracelane {

const Reader blkparseReader{[](Bytes file) { return blktrace::hasLineOf(file, blktrace::parseBlkparseLine); },
                            blktrace::readBlkparse};

const Reader blkTracerReader{[](Bytes file) {
                                 return blktrace::hasLineOf(file, [](Bytes line) {
                                     return line == "# tracer: blk" || blktrace::parseTracerLine(line);
                                 });
                             },
                             blktrace::readBlkTracer};

}  // namespace tracelane
