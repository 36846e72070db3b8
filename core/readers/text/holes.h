#pragma once

#include "core/readers/common/line_parsing.h"
#include "core/readers/text/line_findings.h"

// A hole is a run of zeros, where a power cut left a block unwritten.
namespace tracelane {

inline constexpr Bytes holeStart("\0\0\0\0\0\0\0\0", 8);

// Tells of line after line whether a hole starts in it. It looks a page ahead, since a search of the whole text
// beforehand would wait for memory with nothing else to do.
class HoleFinder {
public:
    explicit HoleFinder(Bytes text) : unseen_(text) {}

    bool isIn(Bytes line)
    {
        constexpr std::size_t pageBytes = 4096;
        for (std::size_t ahead = 2 * pageBytes; ahead < 2 * pageBytes + 192; ahead += 64)
            __builtin_prefetch(line.data() + ahead);
        const char* const end = line.data() + line.size();
        while (unseen_.data() < end) {
            const Bytes page = unseen_.substr(0, pageBytes);
            unseen_.remove_prefix(page.size());
            zerosEnd_ = page.find('\0') == Bytes::npos ? zerosEnd_ : unseen_.data();
        }
        return line.data() < zerosEnd_ && scan::contains(line, holeStart);
    }

private:
    Bytes unseen_;
    const char* zerosEnd_ = unseen_.data();  // Of the last page that has any.
};

// Counts the holes in the first line, and returns the text from the first whole line after them.
[[nodiscard]] Bytes afterHoles(Bytes text, LineFindings& findings);

}  // namespace tracelane
