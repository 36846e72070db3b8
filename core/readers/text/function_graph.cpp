#include "core/readers/text/function_graph.h"

#include "core/readers/common/line_parsing.h"
#include "core/readers/text/event_name.h"
#include "core/readers/text/graph_line.h"
#include "core/readers/text/rewriting.h"

#include <fmt/format.h>
#include <iterator>
#include <map>

namespace tracelane {
namespace {

class GraphWriter {
public:
    // Without the task column, only a CPU's first switch tells whose the lines before it are.
    void findFirstTasks(Bytes text, const Job& job)
    {
        for (std::size_t arrow = text.find(" => "); arrow != Bytes::npos; arrow = text.find(" => ")) {
            job.checkStop();
            text.remove_prefix(text.rfind('\n', arrow) + 1);
            if (const auto line = parseGraphLine(takeTraceLine(text)); line && line->kind == GraphLine::Kind::Switch)
                running_.try_emplace(line->cpu, *line->task);
        }
    }

    void write(Bytes lines, std::string& out)
    {
        while (!lines.empty()) {
            const char* const start = lines.data();
            const Bytes text = takeTraceLine(lines);
            const auto line = parseGraphLine(text);
            // Without a line end, only a call or a closed comment is sure to be whole.
            if (!line || (lines.data()[-1] != '\n' && !line->isCall() && !text.ends_with("*/")))
                out.append(start, lines.data());
            else if (line->kind == GraphLine::Kind::Switch)
                running_[line->cpu] = line->nextTask;
            else if (line->kind != GraphLine::Kind::Decoration)
                writeEvents(*line, out);
        }
    }

    bool madeUpTimes = false;

private:
    struct OpenCall {
        std::size_t depth = 0;
        TimeNs start = 0;
        Bytes function;
    };

    struct CallStack {
        std::vector<OpenCall> open;
        TimeNs now = 0;
    };

    void writeEvents(const GraphLine& line, std::string& out)
    {
        const GraphLine::Task task = line.task ? *line.task : running_[line.cpu];
        CallStack& stack = stacks_[{task.tid, task.tid > 0 ? noCpu : line.cpu}];
        const auto start = [&](TimeNs time) { writeHeading(line, task, time, out); };
        const auto sum = [](TimeNs time, TimeNs duration) { return std::min(time + duration, latestTime); };

        // Times are rounded and durations are not, so a thread's clock is kept from going back. Without times, calls
        // follow each other as closely as their durations allow.
        madeUpTimes = madeUpTimes || !line.time;
        stack.now = std::max(stack.now, line.time.value_or(stack.open.empty() ? latestStart_ : 0));
        latestStart_ = std::max(latestStart_, stack.now);
        if (line.kind == GraphLine::Kind::Comment) {
            start(line.time.value_or(stack.now));
            return writeComment(line.text, out);
        }

        const Bytes name = line.text.substr(0, line.text.find(' '));  // Without its module.
        while (!stack.open.empty() && stack.open.back().depth > line.depth)
            stack.open.pop_back();
        if (line.kind != GraphLine::Kind::Exit) {
            if (!stack.open.empty() && stack.open.back().depth == line.depth)
                stack.open.pop_back();
            stack.open.push_back({line.depth, stack.now, name});
            start(stack.now);
            fmt::format_to(std::back_inserter(out), "funcgraph_entry: depth={} func={}\n", line.depth, name);
            if (line.kind == GraphLine::Kind::Entry)
                return;
        }

        Bytes function = name;
        if (!stack.open.empty() && stack.open.back().depth == line.depth) {
            if (line.kind == GraphLine::Kind::Leaf || !line.time)
                stack.now = std::max(stack.now, sum(stack.open.back().start, line.duration.value_or(0)));
            function = stack.open.back().function;
            stack.open.pop_back();
        }
        start(stack.now);
        fmt::format_to(std::back_inserter(out), "funcgraph_exit: depth={}", line.depth);
        if (line.duration)
            fmt::format_to(std::back_inserter(out), " duration_ns={}", *line.duration);
        out.append(function.empty() ? "" : " func=").append(function) += '\n';
    }

    static void writeHeading(const GraphLine& line, const GraphLine::Task& task, TimeNs time, std::string& out)
    {
        // Only perf's layout can say that the tid or the CPU is unknown.
        fmt::format_to(std::back_inserter(out), "{}{}{} [{}] {} ", task.comm, task.tid < 0 ? " " : "-", task.tid,
                       line.cpu == noCpu ? -1 : line.cpu, line.flags);
        appendSeconds(out, time);
        out += ": ";
    }

    // An event is printed with its name, and a marker without.
    static void writeComment(Bytes text, std::string& out)
    {
        Bytes after = text;
        const Bytes name = scan::takeWhile(after, scan::isWordCharacter);
        const bool isEvent = !name.empty() && (after.starts_with(": ") || after == ":" || name.starts_with("sys_"));
        if (!isEvent)
            out.append(markerEvent).append(": ");
        out.append(text) += '\n';
    }

    std::map<CpuId, GraphLine::Task> running_;
    std::map<std::pair<std::int32_t, CpuId>, CallStack> stacks_;  // Each CPU has an idle task of its own.
    TimeNs latestStart_ = 0;
};

}  // namespace

bool isFunctionGraph(Bytes start)
{
    constexpr int linesAtTheTop = 64;
    const bool hasTitle = scan::contains(start, "# tracer: function_graph");
    const bool isSuspected = hasTitle || scan::contains(start, "funcgraph_e");
    for (int number = 0; !start.empty() && (isSuspected || number < linesAtTheTop); ++number) {
        const auto line = parseGraphLine(takeTraceLine(start));
        if (line && line->isCall() && (hasTitle || line->duration))
            return true;
    }
    return false;
}

void rewriteFunctionGraph(TraceText& text, const ReaderInput& input, TraceBuilder& builder)
{
    const StoragePtr original = text.storage;  // The writer's names point into it.
    GraphWriter writer;
    for (const Bytes region : text.regions)
        writer.findFirstTasks(region, input.job);
    rewriteText(text, input, [&](Bytes lines, std::string& out) { writer.write(lines, out); });
    text.keepsLineNumbers = false;
    if (writer.madeUpTimes) {
        builder.info.countsTicks = true;
        builder.addProblem({"no_times", Severity::Warning, 1,
                            "The function graph has no column of times. Calls have their true durations and are laid "
                            "end to end, so their starts, and all other latencies and rates, are unknown. Record with "
                            "the trace_options funcgraph-abstime and funcgraph-proc."});
    }
}

}  // namespace tracelane
