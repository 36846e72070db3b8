#include "core/readers/text/heading.h"

#include "core/readers/common/scan.h"
#include "core/trace/trace_builder.h"

#include <array>
#include <string>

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

    template <typename Test>
    Bytes takeWhile(Test test)
    {
        const char* const end = at_;
        while (at_ != begin_ && test(at_[-1]))
            --at_;
        return {at_, static_cast<std::size_t>(end - at_)};
    }

    void skipBlanks()
    {
        takeWhile([](char c) { return scan::isBlank(c); });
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

// Returns the number of decimals, or null if there is no time.
std::optional<std::size_t> takeTime(BackwardCursor& cursor, Heading& heading)
{
    static constexpr std::array<std::uint64_t, 10> nsPerUnit{1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000,
                                                             10'000,        1'000,       100,        10,        1};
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
    return word.size() >= 4 && word.size() <= 6 && (word.front() == '.' || scan::isLetter(word.front()));
}

// "[001]", "[001] d..3", or "1d..3" as `trace-cmd report -l` has it. Leaves the cursor alone if there is no CPU.
bool takeCpuAndFlags(BackwardCursor& cursor, Heading& heading)
{
    BackwardCursor ahead = cursor;
    Bytes word = ahead.takeWhile([](char c) { return c == '.' || scan::isWordCharacter(c); });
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
        if (!cpu || !looksLikeFlags(word))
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

Bytes threadName(Bytes column, bool isPerfLayout)
{
    // trace-cmd puts "instance: " before the name's 16 columns.
    constexpr std::size_t nameColumns = 16;
    if (!isPerfLayout && column.size() > nameColumns + 2 && column.substr(column.size() - nameColumns - 2, 2) == ": ")
        column.remove_prefix(column.size() - nameColumns);

    const Bytes name = scan::trimmed(column);
    if (name.starts_with('<') && name.ends_with('>')) {
        const Bytes inner = name.substr(1, name.size() - 2);
        return inner == "..." || inner == "unknown" || scan::toNumber(inner) ? Bytes() : name;
    }
    return name.starts_with(':') && scan::toNumber<std::int32_t>(name.substr(1)) ? Bytes() : name;
}

bool parseBeforeColon(Bytes text, Heading& heading)
{
    heading = {};
    BackwardCursor cursor(text);
    const auto decimals = takeTime(cursor, heading);
    if (!decimals || !(cursor.atWordStart() || cursor.peek() == ']'))
        return false;
    cursor.skipBlanks();
    const bool hasCpu = takeCpuAndFlags(cursor, heading);
    // With no CPU there is little else to tell an event from prose.
    if (!hasCpu && *decimals < 6)
        return false;
    cursor.skipBlanks();
    if (!takeTgid(cursor, heading))
        return false;
    cursor.skipBlanks();
    if (!takeThread(cursor, heading))
        return false;
    heading.comm = threadName(cursor.remaining(), heading.isPerfLayout);
    return true;
}

// Lines without "event:".
NamedText nameBareText(Bytes rest, std::string& scratch)
{
    if (rest == "<stack trace>")
        return {"kernel_stack", rest};
    if (rest == "<user stack trace>")
        return {"user_stack", rest};

    const auto nameEnd = static_cast<std::size_t>(std::ranges::find_if_not(rest, scan::isWordCharacter) - rest.begin());
    Bytes call = rest.substr(0, nameEnd);
    const Bytes after = rest.substr(nameEnd);
    if ((after.starts_with('(') || after.starts_with(" -> ")) && scan::takePrefix(call, "sys_")) {
        scratch.assign(after.starts_with('(') ? "sys_enter_" : "sys_exit_").append(call);
        return {scratch, rest};
    }
    return {scan::contains(rest, " <-") ? "function" : unnamedEvent, rest};
}

}  // namespace

bool parseHeading(Bytes line, Heading& heading)
{
    constexpr std::size_t longestHeading = 400;
    const Bytes start = line.substr(0, longestHeading);
    for (std::size_t colon = start.find(':'); colon != Bytes::npos; colon = start.find(':', colon + 1)) {
        const Bytes after = line.substr(colon + 1);
        if ((after.empty() || scan::isBlank(after.front())) && parseBeforeColon(line.substr(0, colon), heading)) {
            heading.rest = scan::trimLeft(after);
            return true;
        }
    }
    return false;
}

Bytes takeTraceLine(Bytes& text)
{
    Bytes line = scan::trimRight(scan::takeUntil(text, '\n'));
    for (const Bytes escape : {Bytes(R"(\n\)"), Bytes(R"(\n";)")}) {
        if (line.ends_with(escape.back()) && line.ends_with(escape))
            return scan::trimRight(line.substr(0, line.size() - escape.size()));
    }
    // Files that were joined have a byte-order mark in the middle too.
    scan::takePrefix(line, "\xef\xbb\xbf");
    return line;
}

NamedText splitEventName(const Heading& heading, std::string& scratch)
{
    constexpr std::size_t longestName = 200;
    Bytes text = heading.rest;
    Bytes word = scan::takeUntil(text, ' ');
    if (heading.isPerfLayout && scan::toNumber(word))  // The sample's period.
        word = scan::takeToken(text);
    if (word.size() < 2 || word.size() > longestName || word.back() != ':' ||
        (scan::startsWith(word, "sys_") && scan::contains(word, "(")))
        return nameBareText(heading.rest, scratch);
    word.remove_suffix(1);
    // Old kernels print the marker's address, which is 0, where its name belongs.
    return {word == "0" ? "tracing_mark_write" : word, scan::trimLeft(text)};
}

}  // namespace tracelane
