#include "core/readers/perf/container.h"
#include "tests/bench/inputs.h"

namespace tracelane::bench {
namespace {

constexpr std::size_t pageSize = 4096;

// Gives each generation threads and files of its own. The idle thread and the file systems' own inodes stay.
void renumber(std::string& pages, std::size_t payloadAt, const EventFormat& format, Bytes payload,
              std::uint32_t generation)
{
    constexpr std::uint32_t step = 1 << 14;
    constexpr std::int64_t lastReservedInode = 3;
    for (const Field& field : format.fields) {
        const bool isThread = field.name.ends_with("pid");
        const bool isFile = field.name == "ino" || field.name == "i_ino";
        if (field.kind != Field::Kind::Integer || field.size < 4 || !(isThread || isFile))
            continue;
        if (const std::int64_t number = field.integer(payload).value_or(0); number > (isFile ? lastReservedInode : 0))
            putAt(pages, payloadAt + field.offset, static_cast<std::uint32_t>(number) + generation * step);
    }
}

// The kernel's ring buffer pages. A new one is begun where the time since the last event outgrows its 27 bits.
std::string ringBufferPages(const Seed& seed, const std::vector<EventIndex>& events, std::uint64_t copy)
{
    constexpr std::uint32_t longestShortForm = 112;
    const Trace& trace = *seed.trace;
    const auto generation = static_cast<std::uint32_t>(copy % seed.generations);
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
            putAt(pages, pageStart, previous + static_cast<TimeNs>(copy) * seed.step);
        }
        put(pages,
            static_cast<std::uint32_t>(trace.time(event) - previous) << 5 | (size > longestShortForm ? 0 : size / 4));
        if (size > longestShortForm)
            put(pages, size + 4);
        pages += payload;
        if (generation != 0)
            renumber(pages, pages.size() - size, trace.type(event).format, payload, generation);
        putAt<std::uint64_t>(pages, pageStart + 8, pages.size() - pageStart - 16);
        previous = trace.time(event);
    }
    pages.resize((pages.size() + pageSize - 1) / pageSize * pageSize);
    return pages;
}

}  // namespace

// A perf.data's tracing data is the head of a version 6 trace.dat, but for its version.
void writeTraceDat(const Seed& seed, std::uint64_t copies, std::ofstream& out)
{
    std::string head(perf::readContainer(seed.file->bytes()).feature(perf::feature_id::tracingData));
    head.replace(head.find("0.6"), 3, "6");
    const auto byCpu = seed.eventsByCpu();
    put(head, static_cast<std::uint32_t>(byCpu.size()));
    head += std::string("flyrecord") + '\0';
    const std::size_t firstPage = (head.size() + 16 * byCpu.size()) / pageSize * pageSize + pageSize;
    std::uint64_t offset = firstPage;
    for (const std::vector<EventIndex>& events : byCpu) {
        const std::uint64_t size = ringBufferPages(seed, events, 0).size() * copies;
        put(head, offset);
        put(head, size);
        offset += size;
    }
    head.resize(firstPage);
    out << head;

    for (const std::vector<EventIndex>& events : byCpu) {
        for (std::uint64_t copy = 0; copy < copies; ++copy)
            out << ringBufferPages(seed, events, copy);
    }
}

}  // namespace tracelane::bench
