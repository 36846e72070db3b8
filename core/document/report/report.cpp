#include "core/document/report/report.h"

#include "core/document/report/html.h"
#include "core/io/output.h"
#include "core/query/statistics.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <sstream>

namespace tracelane {
namespace {

constexpr std::size_t timeFiguresPerRun = 40;

std::string reportStyle()
{
    return {
#include "generated/report.css.inc"
    };
}

class ReportWriter {
public:
    ReportWriter(const ReportRequest& request, const Job& job) : request_(request), runs_(request.runs), job_(job) {}

    std::string page()
    {
        // Problems are listed near the top, but are known only when every analysis has run.
        const std::vector<std::pair<const char*, std::string (ReportWriter::*)() const>> parts{
            {"Findings", &ReportWriter::findings},
            {"Summaries", &ReportWriter::summaries},
            {"Latency", &ReportWriter::latencies},
            {"Over time", &ReportWriter::overTime},
            {"Events", &ReportWriter::eventCounts}};
        std::vector<std::pair<std::string, std::string>> sections;
        for (const auto& [title, write] : parts) {
            job_.report("Writing the report", static_cast<double>(sections.size()) / static_cast<double>(parts.size()));
            sections.emplace_back(title, (this->*write)());
        }
        sections.insert(sections.begin(),
                        {{"Why", why()}, {"Recording", facts()}, {"Notes", notes()}, {"Problems", problems()}});

        std::string links;
        std::string body;
        for (std::size_t at = 0; at < sections.size(); ++at) {
            const auto& [title, html] = sections[at];
            if (html.empty())
                continue;
            links += fmt::format("<a href=\"#part{}\">{}</a>", at, title);
            body += fmt::format("<section id=\"part{}\"><h2>{}</h2>\n{}</section>\n", at, title, html);
        }
        const std::string title =
            htmlEscaped(isComparison() ? runs_[0].label() + " compared with " + runs_[1].label() : runs_[0].label());
        return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style></head>
<body><header><p class="quiet">Tracelane {2} report</p><h1>{0}</h1><nav>{3}</nav></header>
{4}</body></html>
)",
                           title, reportStyle(), TRACELANE_VERSION, links, body);
    }

private:
    [[nodiscard]] bool isComparison() const { return runs_.size() > 1; }
    [[nodiscard]] const char* sideName(const Run& run) const { return &run == runs_.data() ? "Before" : "After"; }
    [[nodiscard]] static TimeNs originOf(const Run& run) { return run.document->trace().range().start; }

    // write(run) for each run, under its side's name in a comparison.
    template <typename Write>
    [[nodiscard]] std::string forEachRun(Write write) const
    {
        std::string html;
        for (const Run& run : runs_) {
            const std::string part = write(run);
            html += isComparison() && !part.empty() ? fmt::format("<h3>{}</h3>\n{}", sideName(run), part) : part;
        }
        return html;
    }

    // A row for each label, and a column for each run.
    [[nodiscard]] std::string sideBySide(const std::vector<std::pair<std::string, std::vector<std::string>>>& rows,
                                         std::string_view look) const
    {
        std::string html = fmt::format("<table class=\"{}\">\n", look);
        if (isComparison())
            html += "<thead><tr><th></th><th>Before</th><th>After</th></tr></thead>\n";
        for (const auto& [label, cells] : rows) {
            html += fmt::format("<tr><th>{}</th>", htmlEscaped(label));
            for (const std::string& cell : cells)
                html += fmt::format("<td>{}</td>", htmlEscaped(cell));
            html += "</tr>\n";
        }
        return html + "</table>\n";
    }

    [[nodiscard]] static std::vector<std::pair<std::string, std::string>> factsOf(const Run& run)
    {
        const Trace& trace = run.document->trace();
        const TraceInfo& info = trace.info();
        const TimeRange extent = run.extent();
        return {{"File", run.label()},
                {"Format", info.format},
                {"Recorder", info.recorder},
                {"Device", info.device},
                {"Kernel", info.kernel},
                {"CPUs", info.cpuCount ? displayCount(*info.cpuCount) : ""},
                {"Length",
                 fmt::format("{}, from {} s on the trace's clock",
                             displayDuration(static_cast<double>(extent.duration())), displaySeconds(extent.start))},
                {"Events", displayCount(run.rows("events").rows.size())},
                {"Lost events", trace.lostCount() > 0 ? displayCount(trace.lostCount()) + " in the file" : ""},
                {"Command", info.commandLine}};
    }

    [[nodiscard]] std::string facts() const
    {
        std::vector<std::pair<std::string, std::vector<std::string>>> rows;
        for (const Run& run : runs_) {
            const auto all = factsOf(run);
            rows.resize(all.size());
            for (std::size_t at = 0; at < all.size(); ++at) {
                rows[at].first = all[at].first;
                rows[at].second.push_back(all[at].second);
            }
        }
        std::erase_if(rows, [](const auto& row) { return row.second.front().empty() && row.second.back().empty(); });
        return sideBySide(rows, "facts");
    }

    [[nodiscard]] std::string notes() const
    {
        std::string html;
        std::istringstream lines(request_.notes);
        for (std::string line; std::getline(lines, line);)
            html += htmlEscaped(line) + "\n";
        html = html.empty() ? "" : fmt::format("<p class=\"notes\">{}</p>\n", html);
        if (request_.bookmarks.empty())
            return html;

        RecordTable<Bookmark> marks(request_.bookmarks);
        marks.add("name", "Bookmark", Unit::Text, &Bookmark::name);
        marks.add("start_ns", "Start", Unit::Time, [](const Bookmark& mark) { return mark.range.start; });
        marks.add("duration_ns", "Length", Unit::Duration, [](const Bookmark& mark) { return mark.range.duration(); });
        marks.add("note", "Note", Unit::Text, &Bookmark::note);
        const RowSet rows = RowSet::all(request_.bookmarks.size());
        return html + htmlTable({std::make_shared<const Table>(std::move(marks.table)), rows}, originOf(runs_[0]));
    }

    [[nodiscard]] std::string problems() const
    {
        return forEachRun([](const Run& run) {
            std::string items;
            for (const Problem& problem : run.document->problems()) {
                items += fmt::format("<li class=\"{}\">{}</li>\n",
                                     problem.severity == Severity::Warning ? "warning" : "note",
                                     htmlEscaped(problem.message));
            }
            return items.empty() ? "" : fmt::format("<ul class=\"problems\">\n{}</ul>\n", items);
        });
    }

    [[nodiscard]] std::string why() const
    {
        return forEachRun([this](const Run& run) {
            return htmlWhy(findWhy(*run.document, {.time = run.time}, job_), originOf(run));
        });
    }

    [[nodiscard]] std::string findings() const
    {
        return forEachRun([this](const Run& run) {
            const Rows found = run.rows("findings", job_);
            return found.rows.empty() ? "<p class=\"quiet\">None.</p>\n" : htmlTable(found, originOf(run));
        });
    }

    [[nodiscard]] static std::string headingOf(const TableSpec& spec)
    {
        return fmt::format("<h3>{} <span class=\"quiet\">{}</span></h3>\n", htmlEscaped(spec.title),
                           htmlEscaped(spec.help));
    }

    // The tables whose rows a user steps through in the window, such as bursts.
    [[nodiscard]] bool holdsLandmarks(const Run& run, const Table& table) const
    {
        return std::ranges::any_of(run.document->marks(job_), [&](const MarkSet& set) {
            return set.isPrimary && !set.marks.empty() && set.marks.front().item.table == &table;
        });
    }

    [[nodiscard]] std::string summaries() const
    {
        std::string html;
        if (isComparison()) {
            for (const auto& [spec, comparison] : compareRuns(runs_[0], runs_[1], job_))
                html += headingOf(*spec) + htmlTable(comparison);
            return html;
        }
        const Run& run = runs_[0];
        for (const TableSpec& spec : Document::tableSpecs()) {
            if (!spec.listed || spec.name == "findings")
                continue;
            const Rows picked = run.rows(spec.name, job_);
            if (!picked.rows.empty() && !picked.table->isBlank() &&
                (isComparable(*picked.table) || holdsLandmarks(run, *picked.table)))
                html += headingOf(spec) + htmlTable(picked, originOf(run));
        }
        return html;
    }

    [[nodiscard]] static std::string figureGrid(const std::string& figures)
    {
        return figures.empty() ? "" : fmt::format("<div class=\"figures\">\n{}</div>\n", figures);
    }

    [[nodiscard]] std::string latencies() const
    {
        std::string html;
        for (const TableSpec& spec : Document::tableSpecs()) {
            for (const Figure& figure : spec.listed ? latencyFigures(runs_, spec.name, job_) : std::vector<Figure>())
                html += htmlFigure(figure);
        }
        return figureGrid(html);
    }

    [[nodiscard]] std::string overTime() const
    {
        std::vector<std::vector<Figure>> sides;
        std::string remark;
        for (const Run& run : runs_) {
            std::vector<Figure>& figures = sides.emplace_back(timeFigures(run, job_));
            if (figures.size() > timeFiguresPerRun) {
                figures.resize(timeFiguresPerRun);
                remark = fmt::format("<p class=\"quiet\">Only the first {} charts are here.</p>\n", timeFiguresPerRun);
            }
        }
        std::string html;
        if (isComparison())
            return figureGrid(pairedFigures(std::move(sides[0]), std::move(sides[1]))) + remark;
        for (const Figure& figure : sides[0])
            html += htmlFigure(figure);
        return figureGrid(html) + remark;
    }

    // Before on the left and after on the right, on the same axes.
    [[nodiscard]] static std::string pairedFigures(std::vector<Figure> before, std::vector<Figure> after)
    {
        const auto captioned = [](Figure figure, const char* side) {
            figure.title = fmt::format("{} · {}", side, figure.title);
            return htmlFigure(figure);
        };
        std::string html;
        for (Figure& left : before) {
            const auto right = std::ranges::find(after, left.id, &Figure::id);
            if (right == after.end()) {
                html += captioned(left, "Only before") + "<div></div>\n";
                continue;
            }
            for (const auto axis : {&Figure::x, &Figure::y}) {
                (left.*axis).min = std::min((left.*axis).min, ((*right).*axis).min);
                (left.*axis).max = std::max((left.*axis).max, ((*right).*axis).max);
                (*right).*axis = left.*axis;
            }
            html += captioned(left, "Before") + captioned(*right, "After");
            after.erase(right);
        }
        for (const Figure& right : after)
            html += "<div></div>\n" + captioned(right, "Only after");
        return html;
    }

    [[nodiscard]] std::string eventCounts() const
    {
        std::map<std::string, std::vector<std::string>> counts;
        for (std::size_t side = 0; side < runs_.size(); ++side) {
            const Trace& trace = runs_[side].document->trace();
            for (const auto& [type, count] : eventStatistics(trace, runs_[side].rows("events").rows, job_).byType)
                counts.try_emplace(trace.types()[type].name, runs_.size(), "0").first->second[side] =
                    displayCount(count);
        }
        return counts.empty() ? "" : sideBySide({counts.begin(), counts.end()}, "counts");
    }

    const ReportRequest& request_;
    std::span<const Run> runs_;
    const Job& job_;
};

}  // namespace

std::string htmlReport(const ReportRequest& request, const Job& job)
{
    std::string page = ReportWriter(request, job).page();
    for (const Run& run : request.runs)
        run.document->trace().checkUnchanged();
    return page;
}

void writeReport(const ReportRequest& request, const std::filesystem::path& target, const Job& job,
                 std::vector<std::filesystem::path> otherInputs)
{
    for (const Run& run : request.runs)
        otherInputs.push_back(pathFromText(run.document->trace().info().fileName));
    FileOutput output(target, otherInputs);
    output.write(htmlReport(request, job));
    output.commit();
}

}  // namespace tracelane
