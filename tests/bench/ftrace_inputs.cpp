#include "tests/bench/inputs.h"

#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

namespace tracelane::bench {
namespace {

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

    const auto byCpu = seed.eventsByCpu();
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
