#include "core/readers/text/line_findings.h"

#include "core/readers/common/line_parsing.h"
#include "core/trace/oddities.h"

namespace tracelane {

void LineFindings::merge(const LineFindings& later)
{
    for (const auto tally : {&LineFindings::titles, &LineFindings::notUnderstood, &LineFindings::continuations,
                             &LineFindings::unknownWordings, &LineFindings::withoutFields, &LineFindings::joinedEvents,
                             &LineFindings::holes})
        (this->*tally).merge(later.*tally);
    for (const auto sum : {&LineFindings::holeBytes, &LineFindings::statedEvents, &LineFindings::overwritten,
                           &LineFindings::droppedValues, &LineFindings::mendedDevices})
        this->*sum = saturatingSum(this->*sum, later.*sum);
    for (const auto text : {&LineFindings::tracer, &LineFindings::recorder, &LineFindings::kernel})
        this->*text = (this->*text).empty() ? later.*text : this->*text;
    for (const auto flag : {&LineFindings::marksBufferStarts, &LineFindings::hasTicks, &LineFindings::hasFlags,
                            &LineFindings::keptCutLine})
        this->*flag = this->*flag || later.*flag;
    losses.insert(losses.end(), later.losses.begin(), later.losses.end());
    cpuCount = std::max(cpuCount, later.cpuCount);
    mergeUses(uses, later.uses);
}

// "CPU:2 [LOST 12 EVENTS]" from the kernel, "CPU:2 [12 EVENTS DROPPED]" from trace-cmd, and either without a number.
bool LineFindings::readLoss(Bytes line)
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
    marksBufferStarts = marksBufferStarts || isBufferStart;
    losses.push_back({toCpuId(*cpu), count});
    return true;
}

// "100/250 ... #P:8": the events kept, those written, and the CPUs.
void LineFindings::readEntryCounts(Bytes text)
{
    constexpr std::uint64_t traceconvConstant = 30624;
    const auto kept = scan::toNumber(scan::takeUntil(text, '/'));
    const auto written = scan::takeNumber<std::uint64_t>(text);
    if (kept == traceconvConstant && written == traceconvConstant)
        return;
    statedEvents = saturatingSum(statedEvents, kept.value_or(0));
    if (kept && written > kept)
        overwritten = saturatingSum(overwritten, *written - *kept);
    if (const std::size_t cpus = text.find("#P:"); cpus != Bytes::npos) {
        text.remove_prefix(cpus + 3);
        cpuCount = scan::takeNumber<std::uint32_t>(text);
    }
}

bool LineFindings::readPreamble(Bytes line)
{
    constexpr Bytes latencyTitle = " latency trace v1.1.5 on ";
    const Bytes lastWord = line.substr(line.rfind(' ') + 1);
    if (scan::takePrefix(line, "# tracer:")) {
        tracer = scan::trimmed(line);
    } else if (scan::takePrefix(line, "# entries-in-buffer/entries-written: ")) {
        readEntryCounts(line);
    } else if (scan::takePrefix(line, "# latency: ")) {
        scan::takeUntil(line, '#');
        readEntryCounts(line);
    } else if (line.starts_with('#') && scan::contains(line, latencyTitle)) {
        kernel = lastWord;
    } else if (lastWord.starts_with("cpus=") && scan::toNumber<std::uint32_t>(lastWord.substr(5))) {
        cpuCount = std::max(cpuCount, scan::toNumber<std::uint32_t>(lastWord.substr(5)));
        recorder = "trace-cmd report";
    } else {
        return line.starts_with('#') || line == "version = 6" || line == "version = 7" || line.ends_with("TRACE:") ||
               line.starts_with("capturing trace...") ||
               (scan::contains(line, "CPU ") && line.ends_with(" is empty")) ||
               scan::contains(line, " [SUBBUFFER START]") || line.starts_with("PERF_RECORD_FINISHED_");
    }
    return true;
}

}  // namespace tracelane
