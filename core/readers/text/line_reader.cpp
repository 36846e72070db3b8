#include "core/readers/text/line_reader.h"

#include "core/base/limits.h"
#include "core/readers/common/scan.h"
#include "core/readers/text/printed_stacks.h"
#include "core/trace/oddities.h"

#include <bit>
#include <cstring>

namespace tracelane {

void LineFindings::merge(const LineFindings& later)
{
    titles.merge(later.titles);
    notUnderstood.merge(later.notUnderstood);
    continuations.merge(later.continuations);
    unknownWordings.merge(later.unknownWordings);
    withoutFields.merge(later.withoutFields);
    mendedDevices += later.mendedDevices;
    losses.insert(losses.end(), later.losses.begin(), later.losses.end());
    overwritten = saturatingSum(overwritten, later.overwritten);
    droppedValues += later.droppedValues;
    cpuCount = std::max(cpuCount, later.cpuCount);
    tracer = tracer.empty() ? later.tracer : tracer;
    recorder = recorder.empty() ? later.recorder : recorder;
    hasTicks = hasTicks || later.hasTicks;
    hasFlags = hasFlags || later.hasFlags;
    keptCutLine = keptCutLine || later.keptCutLine;
    mergeUses(uses, later.uses);
}

LineReader::LineReader(Bytes text, LineTypes& types, ThreadRegistry& threads, Learning learning)
    : text_(text), types_(types), threads_(threads), names_(threads), knownThreads_(1024)
{
    scratch_.learning = learning;
}

void LineReader::read(Bytes piece, bool mayBeCut)
{
    constexpr std::size_t shortLineBytes = 80;
    batch.reserve(piece.size(), piece.size() / shortLineBytes);
    const char* const cutLine = mayBeCut ? piece.data() + (piece.rfind('\n') + 1) : piece.data() + piece.size();

    std::array<OpenEvent, 2> events;
    OpenEvent* open = nullptr;
    while (!piece.empty()) {
        const bool isCut = piece.data() >= cutLine;
        const Bytes line = takeTraceLine(piece);
        OpenEvent& next = events[open == events.data() ? 1 : 0];
        if (line.size() >= limits::lineBytes) {
            findings.notUnderstood.add(line);
        } else if (headings_.parse(line, next.heading)) {
            if (open)
                pack(*open, false);
            for (; timedLosses_ < findings.losses.size(); ++timedLosses_)
                findings.losses[timedLosses_].time = next.heading.time;
            next.line = line;
            next.stack = {};
            next.continuations.clear();
            next.isComplete = false;
            open = &next;
            hasStarted_ = true;
        } else if (!isCut) {
            readOtherLine(line, open);
        }
    }
    if (open)
        pack(*open, open->line.data() >= cutLine);
    findings.droppedValues = scratch_.droppedValues + batch.shortenedValues;
    findings.mendedDevices = scratch_.mendedDevices;
}

void LineReader::readOtherLine(Bytes line, OpenEvent* event)
{
    if (event && !event->isComplete) {
        if (isStackLine(line)) {
            event->stack = {event->stack.empty() ? line.data() : event->stack.data(), line.data() + line.size()};
            return;
        }
        const bool couldContinue = line.starts_with('\t') || (scan::contains(line, "=") && !line.starts_with('#'));
        if (couldContinue && !readPreamble(line)) {
            event->continuations.push_back(line);
            return;
        }
        event->isComplete = true;
    }
    line = scan::trimLeft(line);
    if (!line.empty() && !readLoss(line) && !readPreamble(line))
        (hasStarted_ ? findings.notUnderstood : findings.titles).add(line);
}

// "CPU:2 [LOST 12 EVENTS]" from the kernel, "CPU:2 [12 EVENTS DROPPED]" from trace-cmd, and either without a number.
bool LineReader::readLoss(Bytes line)
{
    // The kernel prints this before a CPU's oldest event, once a buffer has been overwritten.
    const bool isBufferStart = scan::takePrefix(line, "##### CPU ");
    if (!isBufferStart) {
        const std::size_t start = line.find("CPU:");  // After the name of an instance, if any.
        if (start == Bytes::npos)
            return false;
        line.remove_prefix(start + 4);
    }
    const auto cpu = scan::takeNumber<std::uint64_t>(line);
    if (!cpu || !scan::takePrefix(line, isBufferStart ? " buffer started" : " ["))
        return false;
    const bool saysLost = scan::takePrefix(line, "LOST ");
    const auto count = scan::takeNumber<std::uint64_t>(line);
    if (!isBufferStart && scan::trimLeft(line) != (saysLost ? "EVENTS]" : "EVENTS DROPPED]"))
        return false;
    findings.losses.push_back({toCpuId(*cpu), count});
    return true;
}

bool LineReader::readPreamble(Bytes line)
{
    if (scan::takePrefix(line, "# tracer:")) {
        findings.tracer = scan::trimmed(line);
        hasStarted_ = true;
    } else if (scan::takePrefix(line, "# entries-in-buffer/entries-written: ")) {
        const auto kept = scan::toNumber(scan::takeUntil(line, '/'));
        const auto written = scan::takeNumber<std::uint64_t>(line);
        if (kept && written > kept)
            findings.overwritten = saturatingSum(findings.overwritten, *written - *kept);
        scan::takeUntil(line, ':');
        findings.cpuCount = scan::toNumber<std::uint32_t>(line);
    } else if (line.starts_with("cpus=") && scan::toNumber<std::uint32_t>(line.substr(5))) {
        findings.cpuCount = scan::toNumber<std::uint32_t>(line.substr(5));
        findings.recorder = "trace-cmd report";
    } else {
        return line.starts_with('#') || line == "version = 6" || line == "version = 7" || line.ends_with("TRACE:") ||
               line.starts_with("capturing trace...") || (line.starts_with("CPU ") && line.ends_with(" is empty"));
    }
    return true;
}

void LineReader::pack(const OpenEvent& event, bool mayBeCut)
{
    const Heading& heading = event.heading;
    if (heading.isPerfLayout) {
        findings.recorder = "perf script";
        if (Bytes rest = heading.rest; scan::takePrefix(rest, "PERF_RECORD_LOST lost ")) {
            findings.losses.push_back({heading.cpu, scan::takeNumber<std::uint64_t>(rest), heading.time});
            return;
        }
    }
    // Old systrace pages end in an event that never happened.
    if (heading.time == 0 && heading.comm == "dummy")
        return;

    const NamedText named = splitEventName(heading, madeName_);
    if (mayBeCut && (named.text.empty() || named.event == unnamedEvent))
        return;
    LineType& type = typeOf(named.event);
    if (findings.uses.size() <= type.id())
        findings.uses.resize(type.id() + 1U);
    FieldUse& use = findings.uses[type.id()];

    scratch_.reset(named.text.size());
    const LineType::Fit fit = type.parse(named.text, scratch_, use);
    if (mayBeCut && fit != LineType::Fit::Understood)
        return;
    if (fit == LineType::Fit::UnknownWording)
        findings.unknownWordings.add(event.line);
    else if (fit == LineType::Fit::NoFields)
        findings.withoutFields.add(event.line);
    if (!event.continuations.empty())
        addContinuations(event, type, use);
    findings.keptCutLine = mayBeCut;
    findings.hasTicks |= heading.timeIsTicks;
    findings.hasFlags |= !heading.flags.empty();

    EventRecord record{.time = heading.time, .type = type.id(), .cpu = heading.cpu, .thread = threadOf(heading)};
    if (!event.stack.empty()) {
        const auto chain = std::bit_cast<std::array<char, 8>>(referenceTo(event.stack, text_));
        batch.prepend({chain.data(), chain.size()});
        record.stackDistance = chain.size();
    }
    const std::span<char> payload = batch.add(record, type.layout(), scratch_.values, use);
    const std::uint64_t reference = referenceTo(named.text, text_);
    std::memcpy(payload.data() + LineType::referenceOffset, &reference, sizeof reference);
    for (std::size_t at = 0; at < heading.flags.size(); ++at)
        payload[LineType::flagsOffset + at] = heading.flags[at];
    if (!type.namingFields().empty())
        names_.observe(type.namingFields(), {payload.data(), payload.size()}, heading.time);
}

// An event whose wording is known has one line, so what follows it is something else.
void LineReader::addContinuations(const OpenEvent& event, LineType& type, FieldUse& use)
{
    joinedLines_.clear();
    for (const Bytes line : event.continuations) {
        (type.hasWordings() ? findings.notUnderstood : findings.continuations).add(line);
        joinedLines_.append(joinedLines_.empty() ? "" : "\n").append(line);
    }
    if (!type.hasWordings())
        type.addPair({"more_lines", joinedLines_}, scratch_, use);
}

ThreadId LineReader::threadOf(const Heading& heading)
{
    KnownThread& known = knownThreads_[static_cast<std::uint32_t>(heading.tid) % 1024];
    if (!known.isSet || known.tid != heading.tid || known.pid != heading.pid ||
        !scan::isSame(known.comm, heading.comm)) {
        const auto name = heading.comm.empty() ? std::nullopt : std::optional(heading.comm);
        known = {true, heading.tid, heading.pid, heading.comm, threads_.intern(heading.pid, heading.tid, name)};
    }
    return known.id;
}

LineType& LineReader::typeOf(Bytes name)
{
    const auto byte = [&](std::size_t at) { return static_cast<std::size_t>(static_cast<unsigned char>(name[at])); };
    const std::size_t hash = name.size() * 37 + byte(name.size() - 1) * 7 + byte(name.size() / 2);
    KnownType& known = knownTypes_[hash % knownTypes_.size()];
    if (!scan::isSame(known.name, name)) {
        known.type = &types_.get(name, scratch_.learning);
        known.name = name;
    }
    return *known.type;
}

}  // namespace tracelane
