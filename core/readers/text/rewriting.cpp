#include "core/readers/text/rewriting.h"

#include "core/readers/common/line_parsing.h"
#include "core/readers/text/heading.h"

#include <fmt/format.h>
#include <iterator>

namespace tracelane {
namespace {

// How many bytes the no-break space at the start has, in UTF-8 or in Latin-1; 0 for none.
std::size_t noBreakSpaceSize(Bytes text, bool followsAscii)
{
    if (text.starts_with("\xc2\xa0"))
        return 2;
    if (text.starts_with("\xe2\x80\xaf") || text.starts_with("\xe2\x80\x87"))
        return 3;
    return text.starts_with('\xa0') && followsAscii ? 1 : 0;
}

bool endsInAscii(Bytes text)
{
    return text.empty() || static_cast<unsigned char>(text.back()) < 0x80;
}

// One inside an event's own text, such as a marker's name, is no reason to change anything.
bool isLaidOutWithNoBreakSpaces(Bytes line)
{
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (noBreakSpaceSize(line.substr(at), endsInAscii(line.substr(0, at))) != 0) {
            Heading heading;
            const Bytes before = line.substr(0, at);
            return !parseHeading(before, heading) || !scan::contains(heading.rest, "|");
        }
    }
    return false;
}

}  // namespace

void rewriteText(TraceText& text, const ReaderInput& input, const Rewrite& rewrite)
{
    constexpr std::size_t pieceBytes = std::size_t{1} << 20;
    const std::uint64_t wanted = input.options.previewBytes == 0 ? UINT64_MAX : input.options.previewBytes;
    Spool spool(input.name);
    std::string rewritten;
    for (const Bytes region : text.regions) {
        for (Bytes rest = region; !rest.empty() && spool.size() < wanted;) {
            input.job.report("Converting", 1 - static_cast<double>(rest.size()) / static_cast<double>(region.size()));
            std::size_t end = std::min(rest.find_first_of("\r\n", pieceBytes), rest.size());
            end = std::min(rest.find_first_not_of("\r\n", end), rest.size());
            rewritten.clear();
            rewrite(rest.substr(0, end), rewritten);
            rest.remove_prefix(end);
            spool.append(rewritten);
        }
        if (text.isEnclosed)
            spool.append("\n");
    }
    text.storage = spool.finish();
    text.regions = {text.storage->bytes()};
}

bool hasOddWhitespace(Bytes start)
{
    if (start.find('\r') != Bytes::npos && std::ranges::count(start, '\r') > 3 * std::ranges::count(start, '\n'))
        return true;
    if (start.find('\xa0') == Bytes::npos && start.find("\xe2\x80") == Bytes::npos)
        return false;
    while (!start.empty()) {
        if (isLaidOutWithNoBreakSpaces(takeTraceLine(start)))
            return true;
    }
    return false;
}

void appendPlainWhitespace(Bytes text, std::string& out)
{
    while (!text.empty()) {
        if (text.front() == '\r') {
            scan::takeWhile(text, [](char c) { return c == '\r'; });
            scan::takePrefix(text, "\n");
            out += '\n';
        } else if (const std::size_t size = noBreakSpaceSize(text, endsInAscii(out))) {
            text.remove_prefix(size);
            out += ' ';
        } else {
            out += text.front();
            text.remove_prefix(1);
        }
    }
}

// Such times start at 0 and go down about as often as up, where perf's others are in order.
bool hasDeltaTimes(Bytes start)
{
    constexpr int enough = 256;
    int events = 0;
    int decreases = 0;
    Heading heading;
    for (TimeNs last = 0; !start.empty() && events < enough;) {
        if (!parseHeading(takeTraceLine(start), heading))
            continue;
        if (!heading.isPerfLayout || heading.decimals.empty() || (events == 0 && heading.time != 0))
            return false;
        if (events != 0 && heading.rest.starts_with("PERF_RECORD_"))
            continue;
        ++events;
        decreases += heading.time < last ? 1 : 0;
        last = heading.time;
    }
    return decreases * 8 > events;
}

void addUpDeltaTimes(TraceText& text, const ReaderInput& input, TraceBuilder& builder)
{
    TimeNs now = 0;
    bool isRounded = false;
    rewriteText(text, input, [&](Bytes lines, std::string& out) {
        for (Heading heading; !lines.empty();) {
            const char* from = lines.data();
            if (parseHeading(takeTraceLine(lines), heading) && !heading.decimals.empty()) {
                const Bytes before(from, heading.decimals.data() - 1);
                out += before.substr(0, before.find_last_not_of("0123456789") + 1);
                now = std::min(now + std::clamp<TimeNs>(heading.time, 0, latestTime), latestTime);
                appendSeconds(out, now);
                from = heading.decimals.data() + heading.decimals.size();
                isRounded = isRounded || heading.decimals.size() < 9;
            }
            out.append(from, lines.data());
        }
    });
    builder.addProblem({"delta_times", isRounded ? Severity::Warning : Severity::Note, 1,
                        fmt::format("Each line has the time since the one before, as from `perf script --deltatime`. "
                                    "They are added up, from 0.{}",
                                    isRounded ? " perf cut each to microseconds, so a duration can be short by 1 µs "
                                                "for each event during it. Print with --ns, or without --deltatime."
                                              : "")});
}

void appendSeconds(std::string& out, TimeNs time)
{
    constexpr TimeNs second = 1'000'000'000;
    fmt::format_to(std::back_inserter(out), "{}.{:09}", time / second, time % second);
}

}  // namespace tracelane
