#include "core/export/cells.h"
#include "core/export/row_writer.h"
#include "core/io/text.h"
#include "core/tracepoint/event_text.h"

#include <charconv>
#include <fmt/format.h>
#include <iterator>

namespace tracelane {
namespace {

class EventTextWriter {
public:
    EventTextWriter(const Trace& trace, const ExportOptions& options)
        : trace_(trace), listsFields_(options.format == ExportFormat::Fields), nanoseconds_(options.nanoseconds),
          stacks_(options.stacks)
    {
        for (const Thread& thread : trace.threads()) {
            const std::string name = thread.name ? printable(*thread.name) : fmt::format(":{}", thread.tid);
            threads_.push_back(fmt::format("{:>16} {:>5} ", name, thread.tid));
        }
        for (const CpuId cpu : trace.cpus()) {
            if (cpu != noCpu) {
                cpus_.resize(cpu);
                cpus_.push_back(fmt::format("[{:03}] ", cpu));
            }
        }
        for (const EventType& type : trace.types())
            types_.push_back(": " + printable(type.name) + (listsFields_ ? ":\n" : ": "));
    }

    void operator()(std::string& out, Row event) const
    {
        out += threads_[trace_.threadId(event)];
        if (trace_.cpu(event) != noCpu)
            out += cpus_[trace_.cpu(event)];
        appendTime(out, trace_.time(event));
        out += types_[trace_.typeId(event)];
        if (listsFields_)
            appendFields(out, event);
        else
            appendText(out, event);
        if (stacks_)
            appendStack(out, event);
    }

private:
    void appendTime(std::string& out, TimeNs time) const
    {
        constexpr TimeNs second = 1'000'000'000;
        char text[40] = "     ";
        char* const whole = text + 5;
        char* const point = std::to_chars(whole, whole + 20, time / second).ptr;

        // A leading 1 keeps the fraction's zeros, and the point then takes its place.
        std::to_chars(point, point + 10, second + time % second);
        *point = '.';
        const char* const start = std::min(whole, point - 5);
        out.append(start, static_cast<std::size_t>(point - start) + (nanoseconds_ ? 10 : 7));
    }

    // Escapes what was appended since `start`.
    static void makePrintable(std::string& out, std::size_t start)
    {
        if (!isPlainAscii(Bytes(out).substr(start)))
            out.replace(start, std::string::npos, printable(Bytes(out).substr(start)));
    }

    void appendText(std::string& out, EventIndex event) const
    {
        const std::size_t start = out.size();
        trace_.appendText(out, event);
        if (out.size() > start && out.back() == '\n')  // A marker brings its own end of line.
            out.pop_back();
        makePrintable(out, start);
        out += '\n';
    }

    void appendFields(std::string& out, EventIndex event) const
    {
        const Bytes payload = trace_.payload(event);
        for (const Field& field : trace_.type(event).format.fields) {
            if (payload.empty() || !field.range(payload))
                continue;
            out += '\t';
            const std::size_t start = out.size();
            out.append(field.name).append(" : ");
            appendFieldValue(out, field, payload);
            makePrintable(out, start);
            out += '\n';
        }
    }

    void appendStack(std::string& out, EventIndex event) const
    {
        const std::vector<StackFrame> frames = trace_.stack(event);
        for (const StackFrame& frame : frames) {
            const std::string symbol = frame.symbol.empty()
                                           ? "[unknown]"
                                           : fmt::format("{}+{:#x}", printable(frame.symbol), frame.symbolOffset);
            fmt::format_to(std::back_inserter(out), "\t{:>16x} {} ({})\n", frame.address, symbol,
                           frame.module.empty() ? "[unknown]" : printable(frame.module));
        }
        if (!frames.empty())
            out += '\n';
    }

    const Trace& trace_;
    bool listsFields_;
    bool nanoseconds_;
    bool stacks_;
    std::vector<std::string> threads_;
    std::vector<std::string> cpus_;
    std::vector<std::string> types_;
};

}  // namespace

RowWriter eventTextWriter(const Trace& trace, const ExportOptions& options)
{
    return {"", EventTextWriter(trace, options)};
}

}  // namespace tracelane
