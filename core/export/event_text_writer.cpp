#include "core/base/text.h"
#include "core/export/cells.h"
#include "core/export/row_writer.h"
#include "core/tracepoint/event_text.h"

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
            threads_.emplace_back(fmt::format("{:>16} {:>5} ", name, thread.tid));
        }
        for (const CpuId cpu : trace.cpus()) {
            if (cpu != noCpu) {
                cpus_.resize(cpu);
                cpus_.emplace_back(fmt::format("[{:03}] ", cpu));
            }
        }
        for (const EventType& type : trace.types())
            types_.emplace_back(": " + printable(type.name) + (listsFields_ ? ":\n" : ": "));
    }

    void operator()(LineBuffer& line, Row event) const
    {
        line.put(threads_[trace_.threadId(event)]);
        if (trace_.cpu(event) != noCpu)
            line.put(cpus_[trace_.cpu(event)]);
        putTime(line, static_cast<std::uint64_t>(trace_.time(event)));
        line.put(types_[trace_.typeId(event)]);
        if (listsFields_) {
            appendFields(line.flush(), event);
        } else {
            appendText(line.flush(), event);
            line.put('\n');
        }
        if (stacks_)
            appendStack(line.flush(), event);
    }

private:
    void putTime(LineBuffer& line, std::uint64_t time) const
    {
        const std::uint64_t seconds = time / 1'000'000'000;
        for (std::uint64_t fillsColumn = 10'000; fillsColumn > 1 && seconds < fillsColumn; fillsColumn /= 10)
            line.put(' ');
        line.putDecimal(seconds);
        line.put('.');
        line.putDecimal(time / 1000 % 1'000'000, 6);
        if (nanoseconds_)
            line.putDecimal(time % 1000, 3);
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
    std::vector<Snippet> threads_;
    std::vector<Snippet> cpus_;
    std::vector<Snippet> types_;
};

}  // namespace

RowWriter eventTextWriter(const Trace& trace, const ExportOptions& options)
{
    return {"", eventByEvent(trace, EventTextWriter(trace, options))};
}

}  // namespace tracelane
