#include "core/readers/text/holes.h"

#include "core/readers/text/heading.h"

namespace tracelane {

Bytes afterHoles(Bytes text, LineFindings& findings)
{
    const char* const lineEnd = text.data() + std::min(text.find('\n'), text.size());
    for (std::size_t start = 0; (start = Bytes(text.data(), lineEnd).find(holeStart)) != Bytes::npos;) {
        const std::size_t end = std::min(text.find_first_not_of('\0', start), text.size());
        findings.holes.add(text.substr(start));
        findings.holeBytes += end - start;
        findings.losses.emplace_back();
        text.remove_prefix(end);

        // A line whose padding is there has all of its thread's name. Any other lacks its start.
        const Bytes line = text.substr(0, text.find_first_of(Bytes("\n\0", 2)));
        Heading heading;
        if (!line.starts_with("  ") || !parseHeading(line, heading) || heading.comm.empty())
            text.remove_prefix(line.size());
    }
    return text;
}

}  // namespace tracelane
