#include "core/readers/text/graph_line.h"

#include "core/readers/text/notation.h"

namespace tracelane {
namespace {

// "12.345", in a unit of so many nanoseconds.
std::optional<TimeNs> toNanoseconds(Bytes text, TimeNs unit)
{
    const auto whole = scan::takeNumber<TimeNs>(text);
    if (!whole || *whole < 0 || *whole >= latestTime / unit || (!text.empty() && !scan::takePrefix(text, ".")))
        return std::nullopt;
    TimeNs time = *whole * unit;
    for (const char digit : text) {
        if (!scan::isDigit(digit))
            return std::nullopt;
        unit /= 10;
        time += (digit - '0') * unit;
    }
    return time;
}

// "+ 12.345 us", where the mark tells of a long one.
std::optional<TimeNs> toMicroseconds(Bytes column)
{
    if (!column.ends_with(" us"))
        return std::nullopt;
    column.remove_suffix(3);
    return toNanoseconds(scan::trimmed(column.substr(column.find_first_of("+!#*@$") == 0 ? 1 : 0)), 1000);
}

std::optional<GraphLine::Task> toGraphTask(Bytes column)
{
    column = scan::trimmed(column);
    const std::size_t dash = column.rfind('-');
    const auto tid = dash == Bytes::npos ? std::nullopt : scan::toNumber<std::int32_t>(column.substr(dash + 1));
    return tid ? std::optional(GraphLine::Task{column.substr(0, dash), *tid}) : std::nullopt;
}

// " 3) "
std::optional<CpuId> takeGraphCpu(Bytes& text)
{
    Bytes ahead = scan::trimLeft(text);
    const auto cpu = scan::takeNumber<std::uint16_t>(ahead);
    if (!cpu || !scan::takePrefix(ahead, ")"))
        return std::nullopt;
    text = ahead;
    return cpu;
}

bool readGraphColumn(Bytes column, Bytes after, GraphLine& line)
{
    const auto isFlag = [](char c) { return c == '.' || scan::isLetterOrDigit(c); };
    if (const auto microseconds = toMicroseconds(column)) {
        // The latency tracers start with the time since their start.
        const bool isTime = line.cpu == noCpu && takeGraphCpu(after);
        (isTime ? line.time : line.duration) = isTime && line.time ? line.time : microseconds;
    } else if (const auto time = toNanoseconds(column, 1'000'000'000); time && scan::contains(column, ".")) {
        line.time = time;
    } else if (const auto task = toGraphTask(column)) {
        line.task = task;
    } else if (column.size() >= 4 && column.size() <= Heading::mostFlags && std::ranges::all_of(column, isFlag)) {
        line.flags = column;
    } else {
        return column.empty() || column == "==========>" || column == "<==========";
    }
    return true;
}

// "f() {", "f(a=1);", "}" and "} /* f */", each perhaps with a remark such as "/* = 0x0 */".
bool readGraphBody(Bytes body, bool followsColumn, GraphLine& line)
{
    using Kind = GraphLine::Kind;
    const std::size_t indent = body.size() - scan::trimLeft(body).size();
    line.depth = (indent - (followsColumn && indent > 0 ? 1 : 0)) / 2;
    body = scan::trimLeft(body);
    if (scan::takePrefix(body, "/* ")) {
        line.kind = Kind::Comment;
        line.text = scan::trimRight(body.substr(0, body.size() - (body.ends_with("*/") ? 2 : 0)));
    } else if (scan::takePrefix(body, "}")) {
        line.kind = Kind::Exit;
        line.text = scan::takePrefix(body, " /* ") ? takeSymbol(body) : Bytes();
    } else if (!body.empty()) {
        line.text = takeSymbol(body);
        const std::size_t leafEnd = body.find(");");
        const std::size_t entryEnd = body.find(") {");
        line.kind = leafEnd < entryEnd ? Kind::Leaf : Kind::Entry;
        return !line.text.empty() && body.starts_with('(') && leafEnd != entryEnd;
    }
    return true;
}

bool readGraphSwitch(Bytes text, GraphLine& line)
{
    const std::size_t arrow = text.find(" => ");
    if (arrow == Bytes::npos || line.cpu == noCpu)
        return false;
    line.task = toGraphTask(text.substr(0, arrow));
    const auto next = toGraphTask(text.substr(arrow + 4));
    line.kind = GraphLine::Kind::Switch;
    line.nextTask = next.value_or(GraphLine::Task());
    return line.task && next;
}

}  // namespace

std::optional<GraphLine> parseGraphLine(Bytes text)
{
    GraphLine line;
    if (text.starts_with(" ------") && scan::trimLeft(text).find_first_not_of('-') == Bytes::npos)
        return line;
    if (Heading heading; parseHeading(text, heading)) {
        text = heading.rest;
        if (text.starts_with("(+"))
            scan::takeToken(text);
        const Bytes event = scan::takeToken(text);
        if (event != "funcgraph_entry:" && event != "funcgraph_exit:")
            return std::nullopt;
        line = {.time = std::clamp<TimeNs>(heading.time, 0, latestTime),
                .cpu = heading.cpu,
                .task = GraphLine::Task{heading.comm, heading.tid},
                .flags = heading.flags};
    }

    for (std::size_t columns = 0;; ++columns) {
        line.cpu = takeGraphCpu(text).value_or(line.cpu);
        const std::size_t bar = text.find('|');
        if (bar != Bytes::npos && readGraphColumn(scan::trimmed(text.substr(0, bar)), text.substr(bar + 1), line)) {
            text.remove_prefix(bar + 1);
            continue;
        }
        const bool isBlank = columns == 0 && scan::trimLeft(text).empty();
        return !isBlank && (readGraphBody(text, columns > 0 || line.cpu != noCpu, line) || readGraphSwitch(text, line))
                   ? std::optional(line)
                   : std::nullopt;
    }
}

}  // namespace tracelane
