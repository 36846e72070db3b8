#include "app/window/report.h"

#include "core/analysis/rules/rule_files.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/document/report/report.h"
#include "core/document/source.h"
#include "core/document/workspace.h"

#include <iostream>

namespace tracelane::app {
namespace {

ReportRequest reportRequestFor(const Arguments& arguments)
{
    const std::optional<Workspace> workspace =
        isWorkspaceFile(arguments.file) ? std::optional(loadWorkspace(arguments.file)) : std::nullopt;
    const ViewState saved = workspace ? workspace->state : ViewState();
    Source source{.formats = arguments.formats, .kallsyms = arguments.kallsyms, .analysis = analysisOptionsOf(saved)};
    source.analysis.rules = withRules(loadRules(arguments.rules), saved.rules);
    source.readSupplements();

    ReportRequest request{.notes = saved.notes, .bookmarks = saved.bookmarks};
    for (const auto& path : {workspace ? locateTrace(arguments.file, *workspace) : arguments.file, arguments.compare}) {
        if (path.empty())
            continue;
        source.path = path;
        request.runs.push_back({openDocument(source), arguments.time.value_or(TimeRange::all())});
        const Trace& trace = request.runs.back().document->trace();
        if (!request.runs.back().time.overlaps(trace.range()))
            throw Error(pathText(path), "the time range is outside the recording", "Give seconds on its own clock");
    }
    if (workspace && workspace->fingerprint != traceFingerprint(request.runs.front().document->trace())) {
        throw Error(pathText(arguments.file), "its recording has been replaced by a different one",
                    "Report on that recording directly");
    }
    return request;
}

}  // namespace

int writeReportFor(const Arguments& arguments)
{
    try {
        const ReportRequest request = reportRequestFor(arguments);
        writeReport(request, arguments.report, {}, inputFilesOf(arguments));
        for (const Run& side : request.runs) {
            for (const Problem& problem : side.document->problems()) {
                if (problem.severity == Severity::Warning)
                    std::cerr << "tracelane: warning: " << side.label() << ": " << problem.message << '\n';
            }
        }
        return 0;
    } catch (const Error& error) {
        std::cerr << "tracelane: " << error.what() << '\n';
        return 1;
    }
}

}  // namespace tracelane::app
