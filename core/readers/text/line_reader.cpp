#include "core/readers/text/line_reader.h"

#include "core/base/limits.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/text/event_name.h"
#include "core/readers/text/printed_stacks.h"

#include <bit>
#include <cstring>
#include <utility>

namespace tracelane {

LineReader::LineReader(Bytes text, LineTypes& types, ThreadRegistry& threads, Learning learning)
    : text_(text), types_(types), threads_(threads), names_(threads), knownThreads_(1024)
{
    scratch_.learning = learning;
}

void LineReader::read(Bytes piece, bool mayBeCut)
{
    constexpr std::size_t shortLineBytes = 80;
    batch.reserve(piece.size(), piece.size() / shortLineBytes);
    const char* const cutLine = piece.data() + (mayBeCut ? piece.rfind('\n') + 1 : piece.size());
    for (HoleFinder holes(piece); !piece.empty();) {
        readUpToHole(piece, cutLine, holes);
        if (!piece.empty())
            piece = afterHoles(piece, findings);
    }
    findings.droppedValues = scratch_.droppedValues + batch.shortenedValues;
    findings.mendedDevices = scratch_.mendedDevices;
}

void LineReader::readUpToHole(Bytes& text, const char* cutLine, HoleFinder& holes)
{
    std::array<OpenEvent, 2> events;
    OpenEvent* open = nullptr;
    for (Bytes joined; !text.empty() || !joined.empty();) {
        Bytes line = std::exchange(joined, {});
        if (line.empty()) {
            const char* const start = text.data();
            line = takeTraceLine(text);
            if (holes.isIn({start, text.data()})) [[unlikely]] {
                text = {start, text.data() + text.size()};
                break;
            }
        }
        OpenEvent& next = events[open == events.data() ? 1 : 0];
        if (line.size() >= limits::lineBytes) {
            findings.notUnderstood.add(line);
        } else if (headings_.parse(line, next.heading)) {
            if (open)
                pack(*open, false);
            for (; timedLosses_ < findings.losses.size(); ++timedLosses_)
                findings.losses[timedLosses_].time = findings.losses[timedLosses_].time.value_or(next.heading.time);
            if (const std::size_t end = findJoinedEvent(next.heading); end != Bytes::npos) [[unlikely]] {
                joined = next.heading.rest.substr(end);
                next.heading.rest = scan::trimRight(next.heading.rest.substr(0, end));
                findings.joinedEvents.add(line);
            }
            next.line = line;
            next.stack = {};
            next.continuations.clear();
            next.isComplete = false;
            open = &next;
            hasStarted_ = true;
        } else if (line.data() < cutLine) {
            readOtherLine(line, open);
        }
    }
    if (open)
        pack(*open, open->line.data() >= cutLine);
}

void LineReader::readOtherLine(Bytes line, OpenEvent* event)
{
    if (event && !event->isComplete) {
        if (isStackLine(line)) {
            event->stack = {event->stack.empty() ? line.data() : event->stack.data(), line.data() + line.size()};
            return;
        }
        const bool couldContinue = line.starts_with('\t') || (scan::contains(line, "=") && !line.starts_with('#'));
        if (couldContinue && !findings.readPreamble(scan::trimLeft(line))) {
            event->continuations.push_back(line);
            return;
        }
        event->isComplete = true;
    }
    line = scan::trimLeft(line);
    if (!line.empty() && !findings.readLoss(line) && !findings.readPreamble(line))
        (hasStarted_ || !findings.tracer.empty() ? findings.notUnderstood : findings.titles).add(line);
}

// The records that `perf script --show-task-events` and its like print among the events.
void LineReader::readPerfRecord(const Heading& heading)
{
    Bytes rest = heading.rest;
    const auto takeId = [&rest](char separator) {
        return scan::toNumber<std::int32_t>(scan::takeUntil(rest, separator));
    };
    if (scan::takePrefix(rest, "PERF_RECORD_LOST lost ")) {
        findings.losses.push_back({heading.cpu, scan::takeNumber<std::uint64_t>(rest), heading.time});
    } else if (scan::takePrefix(rest, "PERF_RECORD_FORK(")) {  // "pid:tid):(pid:tid)", the parent second.
        const auto pid = takeId(':');
        const auto tid = takeId(')');
        rest.remove_prefix(rest.rfind(':') + 1);
        if (const auto parent = takeId(')'); pid && tid && parent) {
            threads_.setProcess(*tid, *pid);
            threads_.fork(*tid, *parent, {heading.time});
        }
    } else if (rest.starts_with("PERF_RECORD_COMM")) {  // "name:pid/tid"
        rest.remove_prefix(rest.rfind(':') + 1);
        const auto pid = takeId('/');
        if (const auto tid = takeId(' '); pid && tid)
            threads_.setProcess(*tid, *pid);
    }
}

void LineReader::pack(const OpenEvent& event, bool mayBeCut)
{
    const Heading& heading = event.heading;
    if (heading.isPerfLayout) {
        findings.recorder = heading.tid < 0 ? findings.recorder : "perf script";
        if (scan::startsWith(heading.rest, "PERF_RECORD_"))
            return readPerfRecord(heading);
    }
    // Old systrace pages end in an event that never happened.
    if (heading.time == 0 && heading.comm == "dummy")
        return;

    NamedText named = splitEventName(heading, madeName_);
    // Every line has an address or none has, so a few without one end the search.
    if (constexpr std::size_t enough = 16; heading.isPerfLayout && perfLinesWithoutAddress_ < enough) {
        const std::size_t size = std::exchange(named.text, withoutSampleAddress(named.text)).size();
        perfLinesWithoutAddress_ = named.text.size() == size ? perfLinesWithoutAddress_ + 1 : 0;
    }
    if (mayBeCut && (named.text.empty() || named.event == unnamedEvent))
        return;
    LineType& type =
        knownTypes_.get(named.event, [&]() -> LineType& { return types_.get(named.event, scratch_.learning); });
    if (findings.uses.size() <= type.id())
        findings.uses.resize(type.id() + 1U);
    FieldUse& use = findings.uses[type.id()];

    scratch_.reset(named.text.size());
    const LineType::Fit fit = type.parse(padded(named.text), scratch_, use);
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
    if (!heading.instance.empty())
        record.instance = types_.instance(heading.instance, scratch_.learning);
    if (!event.stack.empty()) {
        const auto chain = std::bit_cast<std::array<char, 8>>(referenceTo(event.stack, text_));
        batch.prepend({chain.data(), chain.size()});
        record.stackDistance = chain.size();
    }
    const std::span<char> payload = batch.add(record, type.layout(), scratch_.values, use);
    const std::uint64_t reference = referenceTo(named.text, text_);
    std::memcpy(payload.data() + LineType::referenceOffset, &reference, sizeof reference);
    // There are no flags, or 4 to 8, which two loads cover.
    static_assert(LineType::flagsSize == sizeof(std::uint64_t));
    std::uint64_t flags = 0;
    if (const std::size_t size = heading.flags.size(); size >= 4) {
        flags = loadUnchecked<std::uint32_t>(heading.flags.data()) |
                std::uint64_t{loadUnchecked<std::uint32_t>(heading.flags.data() + size - 4)} << 8 * (size - 4);
    }
    std::memcpy(payload.data() + LineType::flagsOffset, &flags, sizeof flags);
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

// Only the last line of the text lacks bytes after it.
Bytes LineReader::padded(Bytes part)
{
    if (static_cast<std::size_t>(text_.data() + text_.size() - part.data()) >= part.size() + textPadding) [[likely]]
        return part;
    paddedCopy_.assign(part).append(textPadding, '\0');
    return {paddedCopy_.data(), part.size()};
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

}  // namespace tracelane
