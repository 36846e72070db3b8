#include "core/readers/text/heading.h"

#include "core/readers/common/line_parsing.h"
#include "core/trace/trace_builder.h"

#include <array>
#include <cstdlib>

namespace tracelane {

namespace {

// A heading is read from its end, since a thread's name, which comes first, can hold anything.
class BackwardCursor {
public:
    explicit BackwardCursor(Bytes text) : begin_(text.data()), at_(text.data() + text.size()) {}

    [[nodiscard]] Bytes remaining() const { return {begin_, static_cast<std::size_t>(at_ - begin_)}; }
    [[nodiscard]] char peek() const { return at_ == begin_ ? '\0' : at_[-1]; }
    [[nodiscard]] bool atWordStart() const { return at_ == begin_ || scan::isBlank(at_[-1]); }

    bool take(char wanted)
    {
        const bool found = peek() == wanted;
        at_ -= found ? 1 : 0;
        return found;
    }

    bool take(Bytes wanted)
    {
        const bool found = remaining().ends_with(wanted);
        at_ -= found ? wanted.size() : 0;
        return found;
    }

    template <typename Test>
    Bytes takeWhile(Test test)
    {
        const char* const end = at_;
        while (at_ != begin_ && test(at_[-1]))
            --at_;
        return {at_, static_cast<std::size_t>(end - at_)};
    }

    std::size_t skipBlanks()
    {
        return takeWhile([](char c) { return scan::isBlank(c); }).size();
    }

    Bytes takeWord()
    {
        skipBlanks();
        return takeWhile([](char c) { return !scan::isBlank(c); });
    }

    // Returns how many digits there were; past 19 the value is meaningless.
    std::size_t takeDigitsBack(std::uint64_t& value)
    {
        const char* const end = at_;
        std::uint64_t sum = 0;
        for (std::uint64_t weight = 1; at_ != begin_ && scan::isDigit(at_[-1]); weight *= 10)
            sum += weight * static_cast<std::uint64_t>(*--at_ - '0');
        value = sum;
        return static_cast<std::size_t>(end - at_);
    }

    bool takeId(std::int32_t& id)
    {
        std::uint64_t value = 0;
        const std::size_t digits = takeDigitsBack(value);
        id = static_cast<std::int32_t>(value);
        return digits >= 1 && digits <= 10 && value <= INT32_MAX;
    }

private:
    const char* begin_;
    const char* at_;
};

// "1234us+" with latency-format, where the mark tells of a long pause after the event.
bool takeLatencyTime(BackwardCursor& cursor, Heading& heading)
{
    BackwardCursor ahead = cursor;
    ahead.takeWhile([](char c) { return scan::contains(" +!#*@$", {&c, 1}); });
    std::uint64_t microseconds = 0;
    if (!ahead.take("us"))
        return false;
    const std::size_t digits = ahead.takeDigitsBack(microseconds);
    if (digits == 0 || digits > 15)
        return false;
    heading.time = static_cast<TimeNs>(microseconds * 1000);
    cursor = ahead;
    return true;
}

// Returns the number of decimals, or null if there is no time.
std::optional<std::size_t> takeTime(BackwardCursor& cursor, Heading& heading)
{
    static constexpr std::array<std::uint64_t, 10> nsPerUnit{1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000,
                                                             10'000,        1'000,       100,        10,        1};
    if (!scan::isDigit(cursor.peek()))
        return takeLatencyTime(cursor, heading) ? std::optional<std::size_t>(0) : std::nullopt;
    std::uint64_t last = 0;
    const std::size_t digits = cursor.takeDigitsBack(last);
    if (digits == 0 || digits > 19)
        return std::nullopt;
    const Bytes lastDigits(cursor.remaining().data() + cursor.remaining().size(), digits);
    heading.timeIsTicks = !cursor.take('.');
    if (heading.timeIsTicks) {
        heading.time = static_cast<TimeNs>(last);
        return 0;
    }
    heading.decimals = lastDigits;
    std::uint64_t seconds = 0;
    const std::size_t wholeDigits = cursor.takeDigitsBack(seconds);
    if (digits >= nsPerUnit.size() || wholeDigits == 0 || wholeDigits > 10)
        return std::nullopt;
    heading.time = static_cast<TimeNs>(seconds * nsPerUnit[0] + last * nsPerUnit[digits]);
    return digits;
}

bool looksLikeFlags(Bytes word)
{
    return word.size() >= 4 && word.size() <= Heading::mostFlags &&
           (word.front() == '.' || scan::isLetter(word.front()));
}

// What `perf script -F +misc,+tod` puts before the time: "K" and "2024-05-01 12:00:00.123456".
void skipPerfColumns(BackwardCursor& cursor)
{
    BackwardCursor ahead = cursor;
    const Bytes clock = ahead.takeWord();
    const Bytes date = clock.size() >= 8 && clock[2] == ':' && clock[5] == ':' ? ahead.takeWord() : Bytes();
    if (date.size() == 10 && date[4] == '-' && date[7] == '-')
        cursor = ahead;
    ahead = cursor;
    const Bytes modes = ahead.takeWord();
    if (!modes.empty() && modes.size() < 4 && modes.find_first_not_of("KUHGgMESp") == Bytes::npos)
        cursor = ahead;
    cursor.skipBlanks();
}

// `perf script -L` has "tid cpu". Only the CPU's three columns tell that from a name that ends in a number, and a tid.
bool takeBareCpu(BackwardCursor& cursor, Heading& heading)
{
    constexpr std::size_t columns = 4;
    BackwardCursor ahead = cursor;
    std::uint64_t cpu = 0;
    const std::size_t digits = ahead.takeDigitsBack(cpu);
    const std::size_t blanks = ahead.skipBlanks();
    BackwardCursor before = ahead;
    const Bytes ids = before.takeWord();
    if (digits == 0 || blanks == 0 || ids.empty() || ids.find_first_not_of("-0123456789/") != Bytes::npos ||
        (digits + blanks != columns && !scan::contains(ids, "/")))
        return false;
    heading.cpu = toCpuId(cpu);
    cursor = ahead;
    return true;
}

// "[001]", "[001] d..3", or "1d..3" as latency-format has it. Leaves the cursor alone if there is no CPU.
bool takeCpuAndFlags(BackwardCursor& cursor, Heading& heading)
{
    BackwardCursor ahead = cursor;
    Bytes word = ahead.takeWhile([](char c) { return c == '.' || scan::isWordCharacter(c); });
    const bool isWholeWord = ahead.atWordStart();
    ahead.skipBlanks();
    if (ahead.take(']')) {
        std::int32_t cpu = 0;
        if ((!word.empty() && !looksLikeFlags(word)) || !ahead.takeId(cpu))
            return false;
        heading.cpu = ahead.take('-') ? noCpu : toCpuId(static_cast<std::uint64_t>(cpu));
        if (!ahead.take('['))
            return false;
    } else {
        const auto cpu = scan::takeNumber<std::uint64_t>(word);
        if (!cpu || !looksLikeFlags(word) || !isWholeWord)
            return false;
        heading.cpu = toCpuId(*cpu);
    }
    heading.flags = word;
    cursor = ahead;
    return true;
}

// "(  611)" or "(-----)".
bool takeTgid(BackwardCursor& cursor, Heading& heading)
{
    if (!cursor.take(')'))
        return true;
    if (std::int32_t pid = 0; cursor.takeId(pid))
        heading.pid = pid;
    cursor.takeWhile([](char c) { return c == ' ' || c == '-'; });
    return cursor.take('(');
}

// "comm-tid" from the kernel; "comm tid" or "comm pid/tid" from perf, where either can be -1.
bool takeThread(BackwardCursor& cursor, Heading& heading)
{
    if (!cursor.takeId(heading.tid))
        return false;
    if (cursor.take('-')) {
        if (heading.tid != 1 || !(cursor.atWordStart() || cursor.peek() == '/'))
            return true;
        heading.tid = -1;
    }
    heading.isPerfLayout = true;
    if (std::int32_t pid = 0; cursor.take('/')) {
        if (!cursor.takeId(pid))
            return false;
        if (!cursor.take('-'))
            heading.pid = pid;
    }
    return cursor.atWordStart();
}

constexpr std::size_t nameColumns = 16;

// A name is right-aligned. What stands left of its columns is trace-cmd's "instance:", or the time of the kernel's log.
void readNameColumn(Bytes column, std::size_t width, Heading& heading)
{
    if (!heading.isPerfLayout && column.size() > width + 1) {
        const Bytes prefix = scan::trimmed(column.substr(0, column.size() - width));
        heading.instance = prefix.ends_with(':') ? prefix : Bytes();
        if (prefix.ends_with(':') || prefix.ends_with(']'))
            column.remove_prefix(column.size() - width);
    }

    const Bytes name = scan::trimmed(column);
    const Bytes inner = name.starts_with('<') && name.ends_with('>') ? name.substr(1, name.size() - 2) : Bytes();
    const bool isUnknown = inner == "..." || inner == "unknown" || scan::toNumber(inner) ||
                           (name.starts_with(':') && scan::toNumber<std::int32_t>(name.substr(1)));
    heading.comm = isUnknown ? name.substr(name.size()) : name;
}

// With latency-format and verbose: "comm tid cpu flags preemption index [time in hex] 1.234ms (+0.005ms)".
bool parseVerboseHeading(BackwardCursor cursor, Heading& heading)
{
    const bool hasDelay = cursor.takeWord().starts_with("(+");
    heading.timeIsTicks = !cursor.takeWord().ends_with("ms");
    Bytes stamp = cursor.takeWord();
    const auto time = scan::takePrefix(stamp, "[") ? scan::takeNumber<std::uint64_t>(stamp, 16) : std::nullopt;
    if (!hasDelay || !time || stamp != "]")
        return false;
    heading.time = static_cast<TimeNs>(heading.timeIsTicks ? *time : *time * 1000);
    for (int column = 0; column < 3; ++column)
        cursor.takeWord();
    const auto cpu = scan::toNumber(cursor.takeWord());
    const auto tid = scan::toNumber<std::int32_t>(cursor.takeWord());
    if (!cpu || !tid)
        return false;
    heading.cpu = toCpuId(*cpu);
    heading.tid = *tid;
    cursor.skipBlanks();
    readNameColumn(cursor.remaining(), nameColumns, heading);
    return true;
}

bool parseBeforeColon(Bytes text, Heading& heading)
{
    heading = {};
    BackwardCursor cursor(text);
    if (cursor.peek() == ')')
        return parseVerboseHeading(cursor, heading);
    const auto decimals = takeTime(cursor, heading);
    if (!decimals || !(cursor.atWordStart() || cursor.peek() == ']'))
        return false;
    cursor.skipBlanks();
    const Bytes beforeTime = cursor.remaining();
    if (!takeCpuAndFlags(cursor, heading)) {
        // There is little else to tell an event from prose.
        if (*decimals < 6)
            return false;
        skipPerfColumns(cursor);
        if (!takeCpuAndFlags(cursor, heading))
            takeBareCpu(cursor, heading);
    }
    const bool isLatencyLayout = !scan::contains(beforeTime.substr(cursor.remaining().size()), "[");
    cursor.skipBlanks();
    if (!takeTgid(cursor, heading))
        return false;
    cursor.skipBlanks();
    if (!takeThread(cursor, heading))
        return false;
    readNameColumn(cursor.remaining(), isLatencyLayout ? nameColumns / 2 : nameColumns, heading);
    return true;
}

// Where the last thread's name in the text starts: after the blanks that pad it, or failing those at its last word.
std::size_t findNameStart(Bytes text)
{
    const std::size_t earliest = text.size() - std::min(text.size(), nameColumns);
    const Bytes columns = text.substr(earliest);
    if (const std::size_t padding = columns.rfind("  "); padding != Bytes::npos)
        return earliest + padding;
    return columns.starts_with(' ') || !scan::contains(columns, " ") ? earliest : earliest + columns.rfind(' ');
}

}  // namespace

bool parseHeading(Bytes line, Heading& heading)
{
    constexpr std::size_t longestHeading = 400;
    const Bytes start = line.substr(0, longestHeading);
    for (std::size_t colon = start.find(':'); colon != Bytes::npos; colon = start.find(':', colon + 1)) {
        const Bytes after = line.substr(colon + 1);
        if ((after.empty() || !scan::isDigit(after.front())) && parseBeforeColon(line.substr(0, colon), heading)) {
            heading.rest = scan::trimLeft(after);
            return true;
        }
    }
    return false;
}

std::size_t findJoinedEvent(const Heading& heading)
{
    constexpr std::size_t longestBeforeCpu = 64;
    constexpr std::size_t longestAfterCpu = 40;
    constexpr TimeNs longestPause = TimeNs{60} * 1'000'000'000;
    const Bytes rest = heading.rest;
    for (std::size_t close = rest.find(']'); close != Bytes::npos; close = rest.find(']', close + 1)) {
        if (close < 4 || rest[close - 4] != '[' || !scan::isDigit(rest[close - 1]))
            continue;
        const std::size_t distance = rest.substr(close, longestAfterCpu).find(':');
        const std::size_t from = close - std::min(close, longestBeforeCpu);
        Heading next;
        if (distance == Bytes::npos || !parseBeforeColon(rest.substr(from, close + distance - from), next) ||
            next.time < 0 || heading.time < 0 || std::abs(next.time - heading.time) > longestPause)
            continue;
        return findNameStart({rest.data(), next.comm.data() + next.comm.size()});
    }
    return Bytes::npos;
}

Bytes takeTraceLine(Bytes& text)
{
    Bytes line = scan::trimRight(scan::takeUntil(text, '\n'));
    if (line.ends_with('\\') || line.ends_with(';')) [[unlikely]] {
        for (const Bytes escape : {Bytes(R"(\n\)"), Bytes(R"(\n";)")}) {
            if (line.ends_with(escape))
                return scan::trimRight(line.substr(0, line.size() - escape.size()));
        }
    }
    // Files that were joined have a byte-order mark in the middle too.
    scan::takePrefix(line, "\xef\xbb\xbf");
    return line;
}

}  // namespace tracelane
