#pragma once

#include "core/readers/common/line_parsing.h"
#include "core/readers/text/heading.h"
#include "core/readers/text/word_at_a_time.h"

#include <vector>

namespace tracelane {

// parseHeading, but quicker: most lines start as an earlier one did, right up to the decimals of their time.
class HeadingCache {
public:
    // The line must outlive the cache.
    bool parse(Bytes line, Heading& heading)
    {
        if (recall(line, heading))
            return true;
        if (!parseHeading(line, heading))
            return false;
        remember(line, heading);
        return true;
    }

private:
    static constexpr int slotBits = 9;
    static constexpr std::size_t word = sizeof(std::uint64_t);
    static constexpr TimeNs second = 1'000'000'000;

    struct Entry {
        Bytes start;
        Heading heading;  // With whole seconds.
    };

    Entry& entryFor(Bytes start)
    {
        constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
        auto hash = loadUnchecked<std::uint64_t>(start.data() + start.size() - word);
        for (std::size_t at = 0; at + word < start.size(); at += word)
            hash = std::rotl(hash, 13) + loadUnchecked<std::uint64_t>(start.data() + at);
        return entries_[(hash ^ hash >> 29) * multiplier >> (64 - slotBits)];
    }

    bool recall(Bytes line, Heading& heading)
    {
        const std::size_t colon = startSize_ + decimals_;
        if (startSize_ == 0 || line.size() < colon + 2 || line[colon] != ':' || line[colon + 1] != ' ')
            return false;
        const Bytes start(line.data(), startSize_);
        const Entry& entry = entryFor(start);
        if (!scan::isSame(entry.start, start))
            return false;
        // Six decimals and the ": " after them fill one word.
        const DigitWord lastSix(line.data() + colon - 6);
        const DigitWord first(line.data() + startSize_);
        if (lastSix.leadingDigits() != 6 || first.leadingDigits() < 6)
            return false;
        const std::uint64_t nanoseconds = first.number(6) * 1000 + (decimals_ == 6 ? 0 : lastSix.number(6) % 1000);
        heading = entry.heading;
        heading.time += static_cast<TimeNs>(nanoseconds);
        heading.rest = scan::trimLeft({line.data() + colon + 2, line.size() - colon - 2});
        return true;
    }

    void remember(Bytes line, const Heading& heading)
    {
        // Fewer decimals make a heading only in some layouts, so they are not worth the risk.
        const std::size_t decimals = heading.decimals.size();
        if ((decimals != 6 && decimals != 9) || heading.time < 0 || heading.time > latestTime)
            return;
        const Bytes start(line.data(), heading.decimals.data());
        if (start.size() < word)
            return;
        startSize_ = start.size();
        decimals_ = decimals;
        Entry& entry = entryFor(start) = {start, heading};
        entry.heading.time -= heading.time % second;
    }

    std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << slotBits);
    std::size_t startSize_ = 0;  // Of the last line that was parsed in full, as is the one below.
    std::size_t decimals_ = 0;
};

}  // namespace tracelane
