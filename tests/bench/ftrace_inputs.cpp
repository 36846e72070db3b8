#include "core/readers/perf/container.h"
#include "tests/bench/inputs.h"

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

namespace tracelane::bench {
namespace {

constexpr std::size_t pageSize = 4096;

std::vector<std::vector<EventIndex>> eventsByCpu(const Seed& seed)
{
    const Trace& trace = *seed.trace;
    std::vector<std::vector<EventIndex>> byCpu(trace.cpus().back() + 1);
    for (const EventIndex event : seed.kept)
        byCpu[trace.cpu(event)].push_back(event);
    return byCpu;
}

// The kernel's ring buffer pages. A new one is begun where the time since the last event outgrows its 27 bits.
std::string ringBufferPages(const Trace& trace, const std::vector<EventIndex>& events)
{
    constexpr std::uint32_t longestShortForm = 112;
    std::string pages;
    std::size_t pageStart = 0;
    TimeNs previous = 0;
    for (const EventIndex event : events) {
        const Bytes payload = trace.payload(event);
        const auto size = static_cast<std::uint32_t>(payload.size());
        if (pages.empty() || pages.size() - pageStart + 8 + size > pageSize ||
            trace.time(event) - previous >= 1 << 27) {
            pageStart = (pages.size() + pageSize - 1) / pageSize * pageSize;
            pages.resize(pageStart + 16);
            previous = trace.time(event);
            putAt(pages, pageStart, previous);
        }
        put(pages,
            static_cast<std::uint32_t>(trace.time(event) - previous) << 5 | (size > longestShortForm ? 0 : size / 4));
        if (size > longestShortForm)
            put(pages, size + 4);
        pages += payload;
        putAt<std::uint64_t>(pages, pageStart + 8, pages.size() - pageStart - 16);
        previous = trace.time(event);
    }
    pages.resize((pages.size() + pageSize - 1) / pageSize * pageSize);
    return pages;
}

// An FtraceEvent's `generic` part, which names its fields.
std::string genericEvent(const Trace& trace, EventIndex event)
{
    std::string bytes;
    protozero::pbf_writer generic(bytes);
    generic.add_string(1, trace.type(event).format.name);
    for (const Field& field : trace.type(event).format.fields) {
        if (field.isCommon() || field.kind == Field::Kind::Array)
            continue;
        protozero::pbf_writer entry(generic, 2);
        entry.add_string(1, field.name);
        if (field.kind == Field::Kind::Text)
            entry.add_string(3, std::string(field.text(trace.payload(event)).value_or("")));
        else
            entry.add_int64(field.isSigned ? 4 : 5, field.integer(trace.payload(event)).value_or(0));
    }
    return bytes;
}

}  // namespace

// A perf.data's tracing data is the head of a version 6 trace.dat, but for its version.
void writeTraceDat(const Seed& seed, std::uint64_t copies, std::ofstream& out)
{
    std::string head(perf::readContainer(seed.file->bytes()).feature(perf::feature_id::tracingData));
    head.replace(head.find("0.6"), 3, "6");
    std::vector<std::string> buffers;
    for (const std::vector<EventIndex>& events : eventsByCpu(seed))
        buffers.push_back(ringBufferPages(*seed.trace, events));
    put(head, static_cast<std::uint32_t>(buffers.size()));
    head += std::string("flyrecord") + '\0';
    const std::size_t firstPage = (head.size() + 16 * buffers.size()) / pageSize * pageSize + pageSize;
    std::uint64_t offset = firstPage;
    for (const std::string& pages : buffers) {
        put(head, offset);
        put<std::uint64_t>(head, pages.size() * copies);
        offset += pages.size() * copies;
    }
    head.resize(firstPage);
    out << head;

    for (std::string& pages : buffers) {
        for (std::uint64_t copy = 0; copy < copies; ++copy) {
            out << pages;
            for (std::size_t page = 0; page < pages.size(); page += pageSize)
                putAt(pages, page, loadUnchecked<TimeNs>(pages.data() + page) + seed.step);
        }
    }
}

void writeText(const Seed& seed, std::uint64_t copies, std::ofstream& out)
{
    const Trace& trace = *seed.trace;
    std::vector<std::pair<std::string, std::string>> aroundTime;
    for (EventIndex event = 0; event < trace.size(); ++event) {
        const Thread& thread = trace.thread(event);
        auto& line = aroundTime.emplace_back(
            fmt::format("{:>16}-{:<7} [{:03}] ..... ", thread.name.value_or("<...>"), thread.tid, trace.cpu(event)),
            fmt::format(": {}: ", trace.type(event).format.name));
        trace.appendText(line.second, event);
    }
    out << "# tracer: nop\n#\n";
    for (std::uint64_t copy = 0; copy < copies; ++copy) {
        std::string lines;
        for (EventIndex event = 0; event < trace.size(); ++event) {
            const TimeNs micros = (trace.time(event) + static_cast<TimeNs>(copy) * seed.step) / 1000;
            fmt::format_to(std::back_inserter(lines), "{}{:5}.{:06}{}\n", aroundTime[event].first, micros / 1'000'000,
                           micros % 1'000'000, aroundTime[event].second);
        }
        out << lines;
    }
}

void writePerfetto(const Seed& seed, std::uint64_t copies, std::ofstream& out)
{
    const Trace& trace = *seed.trace;
    std::vector<std::string> generics;
    generics.reserve(trace.size());
    for (EventIndex event = 0; event < trace.size(); ++event)
        generics.push_back(genericEvent(trace, event));

    const auto byCpu = eventsByCpu(seed);
    for (std::uint64_t copy = 0; copy < copies; ++copy) {
        std::string packets;
        protozero::pbf_writer file(packets);
        for (std::uint32_t cpu = 0; cpu < byCpu.size(); ++cpu) {
            protozero::pbf_writer packet(file, 1);
            protozero::pbf_writer bundle(packet, 1);
            bundle.add_uint32(1, cpu);
            for (const EventIndex event : byCpu[cpu]) {
                protozero::pbf_writer entry(bundle, 2);
                entry.add_int64(1, trace.time(event) + static_cast<TimeNs>(copy) * seed.step);
                entry.add_int32(2, trace.thread(event).tid);
                entry.add_message(327, generics[event]);
            }
        }
        out << packets;
    }
}

}  // namespace tracelane::bench
