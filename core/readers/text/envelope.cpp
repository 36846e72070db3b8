#include "core/readers/text/envelope.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/io/decompress.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/problems.h"
#include "core/readers/text/function_graph.h"
#include "core/readers/text/heading.h"
#include "core/readers/text/rewriting.h"

#include <cctype>

namespace tracelane {
namespace {

// Titles, prompts and a tool's own header may fill this much before the trace starts.
constexpr std::size_t longestPreamble = std::size_t{256} << 10;

bool isHtml(Bytes file)
{
    for (Bytes head = file.substr(0, 1024); !head.empty();) {
        std::string start(scan::trimLeft(takeTraceLine(head)).substr(0, 14));
        std::ranges::transform(start, start.begin(), [](unsigned char c) { return std::tolower(c); });
        if (start == "<!doctype html" || start.starts_with("<html"))
            return true;
    }
    return false;
}

// What follows atrace's "TRACE:" line.
struct AtraceBody {
    Bytes lineEnd;
    Bytes bytes;
};

std::optional<AtraceBody> findAtraceBody(Bytes file)
{
    constexpr Bytes marker = "TRACE:";
    Bytes rest = file;
    for (int number = 0; number < 32 && !rest.empty(); ++number) {
        const char* const start = rest.data();
        const Bytes line = takeTraceLine(rest);
        if (scan::contains({start, rest.data()}, Bytes("\0", 1)))
            break;
        if (line.ends_with(marker))
            return AtraceBody{{line.data() + line.size(), rest.data()}, rest};
    }
    return std::nullopt;
}

bool startsAsZlib(Bytes bytes)
{
    const auto header = bytes.size() < 2 ? 0 : loadUnchecked<std::uint16_t>(bytes.data(), ByteOrder::Big);
    return (header & 0xff20) == 0x7800 && header % 31 == 0;  // Deflate with no preset dictionary, and its checksum.
}

StoragePtr inflateAtrace(const AtraceBody& body, const ReaderInput& input, TraceBuilder& builder)
{
    constexpr std::size_t pieceBytes = std::size_t{256} << 10;
    Spool spool(input.name);
    Decompressor decompressor(Codec::Zlib, input.name, unpackLimit(body.bytes.size()));
    const auto keep = [&](Bytes plain) { spool.append(plain); };
    try {
        // A terminal that changed the line end after "TRACE:" changed every line feed in the stream alike.
        for (Bytes rest = body.bytes; !rest.empty() && !decompressor.ended();) {
            input.job.report("Unpacking",
                             1 - static_cast<double>(rest.size()) / static_cast<double>(body.bytes.size()));
            const std::size_t lineEnd = rest.substr(0, pieceBytes + body.lineEnd.size()).find(body.lineEnd);
            const Bytes piece = rest.substr(0, std::min(lineEnd, pieceBytes));
            decompressor.feed(piece, keep);
            rest.remove_prefix(piece.size());
            if (scan::takePrefix(rest, body.lineEnd))
                decompressor.feed("\n", keep);
        }
        if (!decompressor.ended())
            throw Malformed("the compressed data is cut short");
    } catch (const Malformed& malformed) {
        if (spool.size() == 0)
            throw;
        reportIncomplete(builder, malformed.what());
    }
    return spool.finish();
}

// The output of `ps` for processes, then for threads.
void readProcessDump(Bytes text, ThreadRegistry& threads)
{
    bool listsThreads = false;
    while (!text.empty()) {
        Bytes row = takeTraceLine(text);
        if (scan::takeToken(row) == "USER")
            listsThreads = scan::contains(row, " TID ");
        const auto pid = scan::toNumber<std::int32_t>(scan::takeToken(row));
        const auto tid = scan::toNumber<std::int32_t>(scan::takeToken(row));
        if (!pid || !tid)
            continue;
        if (listsThreads) {
            threads.setProcess(*tid, *pid);
            threads.rename(*tid, {}, scan::trimmed(row));
            continue;
        }
        for (int column = 0; column < 5; ++column)  // VSZ RSS WCHAN PC S
            scan::takeToken(row);
        if (const Bytes name = scan::takeToken(row); !name.empty() && !name.starts_with('['))
            threads.setProcessName(*pid, name);
    }
}

// The viewer's own script mentions these markers too, so they count only as whole lines.
void findHtmlRegions(TraceText& text, const ReaderInput& input, TraceBuilder& builder)
{
    std::uint64_t otherBlocks = 0;
    for (Bytes rest = text.storage->bytes(); !rest.empty();) {
        const Bytes line = scan::trimmed(takeTraceLine(rest));
        if (line != R"(<script class="trace-data" type="application/text">)" && line != R"(var linuxPerfData = "\)")
            continue;
        const std::size_t end = rest.find("</script>");
        const Bytes block = rest.substr(0, end);
        rest.remove_prefix(block.size());
        const Bytes content = scan::trimmed(block);
        if (content.starts_with("PROCESS DUMP")) {
            readProcessDump(content, builder.threads());
        } else if (!content.starts_with('{') && looksLikeTraceText(block)) {
            text.regions.push_back(block);
            text.isEnclosed = end != Bytes::npos;
            if (!text.isEnclosed && input.options.previewBytes == 0)
                reportIncomplete(builder, "the page ends inside the trace");
        } else {
            ++otherBlocks;
        }
    }
    if (text.regions.empty())
        throw Error(input.name, "it is a web page with no ftrace text in it", "Open a page that systrace wrote");
    reportCounted(builder, "not_shown", otherBlocks, "block",
                  "Not shown: {} of the page with other data than ftrace text.", Severity::Note);
}

bool hasTraceLine(Bytes start)
{
    Heading heading;
    for (Bytes head = start; !head.empty();) {
        const Bytes line = takeTraceLine(head);
        if (line.starts_with("# tracer:") || parseHeading(line, heading))
            return true;
    }
    return isFunctionGraph(start);
}

TraceText findTraceText(const ReaderInput& input, TraceBuilder& builder)
{
    TraceText text{input.storage};
    const Bytes file = input.storage->bytes();
    if (isHtml(file)) {
        builder.info.recorder = "systrace";
        findHtmlRegions(text, input, builder);
        return text;
    }
    if (const auto body = findAtraceBody(file)) {
        builder.info.recorder = "atrace";
        if (startsAsZlib(body->bytes))
            text.storage = inflateAtrace(*body, input, builder);
        else if (!body->bytes.empty() && !looksLikeTraceText(body->bytes.substr(0, longestPreamble)))
            throw Error(input.name,
                        "what follows its TRACE: line is neither text nor intact compressed data, as after "
                        "PowerShell's `>`",
                        "Record with `atrace -o FILE`, and copy that with `adb pull`");
    }
    text.regions = {text.storage->bytes()};
    return text;
}

}  // namespace

bool looksLikeTraceText(Bytes file)
{
    if (isHtml(file) || findAtraceBody(file))
        return true;
    // The first blocks may be a hole.
    file = file.substr(0, limits::lineBytes);
    file.remove_prefix(std::min(file.find_first_not_of('\0'), file.size()));
    const Bytes start = upToNul(file.substr(0, longestPreamble));
    if (!hasOddWhitespace(start))
        return hasTraceLine(start);
    std::string plain;
    appendPlainWhitespace(start, plain);
    return hasTraceLine(plain);
}

TraceText openEnvelope(const ReaderInput& input, TraceBuilder& builder)
{
    TraceText text = findTraceText(input, builder);
    const auto start = [&text] { return text.regions.front().substr(0, longestPreamble); };
    if (hasOddWhitespace(start()))
        rewriteText(text, input, appendPlainWhitespace);
    if (hasDeltaTimes(start()))
        addUpDeltaTimes(text, input, builder);
    else if (isFunctionGraph(start()))
        rewriteFunctionGraph(text, input, builder);
    return text;
}

}  // namespace tracelane
