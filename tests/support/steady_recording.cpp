#include "tests/support/steady_recording.h"

#include "core/readers/reader.h"
#include "core/view/indexed_lane.h"

namespace tracelane::test {
namespace {

TablePtr steadyJobs()
{
    Table jobs{.name = "jobs", .title = "Jobs", .rowNoun = "job", .rowCount = 100, .sortedByStart = true};
    jobs.columns = {{"size_bytes", "Size", Unit::Size, [](Row row) { return Value(row % 2 == 0 ? 4096 : 8192); }}};
    jobs.span = [](Row row) {
        return TimeRange{steadyTime(10 * static_cast<int>(row)), steadyTime(10 * static_cast<int>(row) + 5)};
    };
    jobs.events = [](Row row) { return std::vector<EventIndex>{10 * row, 10 * row + 5}; };
    return std::make_shared<const Table>(std::move(jobs));
}

}  // namespace

PerfFile steadyFile()
{
    PerfFile file;
    file.define("test:tick", {"u32 kind"});
    file.define("test:mark", {"u32 kind"});
    file.comm(0, 10, 10, "main");
    file.comm(0, 10, 11, "worker");
    file.comm(0, 12, 12, std::string(markupName));
    for (int event = 0; event < 1000; ++event) {
        const int tid = 10 + event % 3;
        file.sample(event % 5 == 0 ? "test:mark" : "test:tick",
                    {static_cast<std::uint64_t>(steadyTime(event)), static_cast<std::uint32_t>(event % 4), tid,
                     tid == 12 ? 12 : 10},
                    {{"kind", event % 2}});
    }
    return file;
}

DocumentPtr documentOf(const PerfFile& file)
{
    return std::make_shared<const Document>(readTrace("steady.data", storageOf(file.bytes())));
}

PresentationPtr presentWithJobs(const PerfFile& file)
{
    auto shown = std::make_shared<Presentation>(*present(documentOf(file)));
    const TablePtr jobs = shown->tables["jobs"] = steadyJobs();
    const auto add = [&](const char* id, LaneKind kind, std::vector<Series> series) {
        shown->lanes.push_back(
            std::make_shared<const IndexedLane>(Lane{.id = std::string("jobs/") + id,
                                                     .group = "Jobs",
                                                     .title = id,
                                                     .kind = kind,
                                                     .series = std::move(series),
                                                     .categories = {{std::string(markupName), palette::flush}},
                                                     .table = kind == LaneKind::Chart ? nullptr : jobs}));
    };
    const auto jobItem = [jobs](std::size_t at) {
        const auto row = static_cast<Row>(at);
        return LaneItem{jobs->span(row).start, jobs->span(row).end, jobs->columns[0].get(row).real(), row};
    };
    add("spans", LaneKind::Spans, {{.items = {jobs->rowCount, jobItem}}});
    add("sizes", LaneKind::Scatter, {{.items = {jobs->rowCount, jobItem}}});
    add("chart", LaneKind::Chart,
        {{"steps", palette::discard,
          LaneItems({{steadyTime(0), steadyTime(500), 1}, {steadyTime(500), steadyTime(999), 3}})},
         {std::string(markupName), palette::write, LaneItems({{steadyTime(0), steadyTime(999), 0.5}})}});
    shown->marks = {{.noun = "burst",
                     .isPrimary = true,
                     .marks = {{{steadyTime(100), steadyTime(200)}, std::string(markupName)},
                               {{steadyTime(600), steadyTime(800)}, "second"}}}};
    return shown;
}

}  // namespace tracelane::test
