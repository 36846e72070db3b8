#include "core/base/error.h"
#include "core/export/table_export.h"
#include "core/readers/reader.h"
#include "core/view/event_table.h"
#include "tests/fuzz/harness/seeds.h"
#include "tests/support/archive_file.h"
#include "tests/support/files.h"
#include "tests/support/perfetto_file.h"
#include "tests/support/tracedat_file.h"

#include <set>

namespace tracelane::test {
namespace {

constexpr std::size_t largestSeed = 32768;

const Trace& sampleTrace()
{
    static const TracePtr trace = readTrace(sourcePath("resources/samples/bench-6.1.data"));
    return *trace;
}

void defineAs(PerfFile& file, const EventType& type)
{
    std::vector<std::string> declarations;
    for (const Field& field : type.format.fields) {
        if (field.isCommon())
            continue;
        if (field.location != Field::Location::Inline)
            declarations.push_back((field.kind == Field::Kind::Text ? "__data_loc char[] " : "__data_loc u8[] ") +
                                   field.name);
        else if (field.kind == Field::Kind::Integer)
            declarations.push_back(field.cType + ' ' + field.name);
        else
            declarations.push_back((field.kind == Field::Kind::Text ? "char " : "u8 ") + field.name + '[' +
                                   std::to_string(field.size) + ']');
    }
    const std::string& source = type.format.source;
    file.define(type.name, declarations, source.substr(source.find("print fmt: ") + 11));
}

PerfFile excerpt(const Trace& trace, const std::set<EventIndex>& events, const PerfFile::Options& options = {})
{
    PerfFile file(options);
    std::set<TypeId> defined;
    for (const EventIndex event : events) {
        const EventType& type = trace.type(event);
        if (type.format.source.find("print fmt: ") == std::string::npos)
            continue;
        if (defined.insert(type.id).second)
            defineAs(file, type);
        PerfFile::FieldValues values;
        for (const Field& field : type.format.fields) {
            if (field.isCommon())
                continue;
            if (field.kind == Field::Kind::Integer)
                values[field.name] = field.integer(trace.payload(event)).value_or(0);
            else
                values[field.name] = std::string(field.data(trace.payload(event)).value_or(""));
        }
        file.sample(type.name,
                    {static_cast<std::uint64_t>(trace.time(event)),
                     trace.cpu(event),
                     trace.thread(event).tid,
                     trace.thread(event).pid,
                     {static_cast<std::uint64_t>(-128), 0xffffffff81000010}},
                    values);
    }
    return file;
}

// For each type, the events from its first one on.
std::vector<std::set<EventIndex>> openings(const Trace& trace, EventIndex length)
{
    std::map<TypeId, std::set<EventIndex>> byType;
    for (EventIndex event = 0; event < trace.size(); ++event) {
        const auto [opening, isNew] = byType.try_emplace(trace.typeId(event));
        for (EventIndex next = event; isNew && next < std::min<std::size_t>(event + length, trace.size()); ++next)
            opening->second.insert(next);
    }
    std::vector<std::set<EventIndex>> all;
    all.reserve(byType.size());
    for (auto& [type, events] : byType)
        all.push_back(std::move(events));
    return all;
}

// Calls visit(path, trace) for the corpus's recordings of one format.
template <typename Visit>
void forEachInCorpus(std::string_view format, Visit visit)
{
    if (!haveCorpus())
        return;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpusPath("traces"))) {
        try {
            if (const TracePtr trace = readTrace(entry.path());
                trace->info().format == format && entry.is_regular_file())
                visit(entry.path(), *trace);
        } catch (const Error&) {
            continue;  // Truth files and notes lie among them.
        }
    }
}

void addCorpusStarts(Seeds& seeds, std::string_view format, std::size_t bytes)
{
    forEachInCorpus(format, [&](const std::filesystem::path& path, const Trace&) {
        seeds.push_back(readMaybeGzipped(path).substr(0, bytes));
    });
}

}  // namespace

PerfFile sampleInMiniature(const PerfFile::Options& options)
{
    std::set<EventIndex> events;
    for (std::set<EventIndex>& opening : openings(sampleTrace(), 4))
        events.merge(opening);
    return excerpt(sampleTrace(), events, options);
}

Seeds perfSeeds()
{
    Seeds seeds;
    for (const PerfFile::Options& options : {PerfFile::Options{.callChains = true},
                                             {.simpleperf = true},
                                             {.pipe = true},
                                             {.order = ByteOrder::Big, .attrSize = 96}}) {
        PerfFile file = excerpt(sampleTrace(), {100, 101, 102, 103, 104, 105}, options);
        file.comm(1, 7, 7, "name");
        file.fork(2, 7, 8, 7);
        file.lost(3, 0, 10);
        seeds.push_back(file.bytes());
        file.compress(options.simpleperf ? 81 : 83, 200);
        seeds.push_back(file.bytes());
    }
    seeds.push_back(gzipped(seeds.front()));

    // A type that never fired in the sample gets events that are all zeros.
    for (const EventType& type : sampleTrace().types()) {
        PerfFile file;
        defineAs(file, type);
        for (std::uint64_t time = 1'000'000; time <= 4'000'000; time += 1'000'000)
            file.sample(type.name, {.time = time});
        if (type.count == 0)
            seeds.push_back(file.bytes());
    }

    std::set<std::string> layouts;
    const auto addExcerpts = [&](const Trace& trace) {
        for (const std::set<EventIndex>& events : openings(trace, 24)) {
            const std::string& source = trace.type(*events.begin()).format.source;
            if (layouts.insert(source.substr(std::min(source.size(), source.find("format:")))).second)
                seeds.push_back(excerpt(trace, events).bytes());
        }
    };
    addExcerpts(sampleTrace());
    forEachInCorpus("perf.data", [&](const std::filesystem::path& path, const Trace& trace) {
        addExcerpts(trace);
        if (std::filesystem::file_size(path) <= largestSeed)
            seeds.push_back(readFile(path));
    });
    return seeds;
}

Seeds traceDatSeeds()
{
    return {TraceDatFile::sample({6}), TraceDatFile::sample({6, "none", ByteOrder::Big, 4}), TraceDatFile::sample({7}),
            TraceDatFile::sample({7, "zstd"}), TraceDatFile::sample({7, "zlib", ByteOrder::Big, 4})};
}

Seeds textSeeds()
{
    const std::string kernelText = readMaybeGzipped(sourcePath("tests/data/bench-6.1.trace.txt.gz"));
    const auto linesFrom = [&kernelText](std::size_t at) {
        const std::size_t start = kernelText.rfind('\n', at) + 1;
        return kernelText.substr(start, kernelText.find('\n', at + 1500) - start) + '\n';
    };
    Seeds seeds{linesFrom(0)};
    for (const EventType& type : sampleTrace().types()) {
        if (type.count > 0)
            seeds.push_back(linesFrom(kernelText.find(type.format.name + ": ")));
    }
    StringOutput script;
    exportRows(makeEventTable(sampleTrace()), RowSet::range(100, 112), {.format = ExportFormat::Text}, script);
    seeds.push_back(script.text);
    addCorpusStarts(seeds, "text", 4096);
    return seeds;
}

Seeds perfettoSeeds()
{
    Seeds seeds{proto::sampleTrace()};
    addCorpusStarts(seeds, "perfetto", 8192);
    return seeds;
}

Seeds blktraceSeeds()
{
    const std::string sda = readFile(sourcePath("tests/data/stack.blktrace/sda.blktrace.1"));
    return {sda.substr(0, 2000), sda.substr(0, 64) + sda.substr(sda.size() - 3000)};
}

Seeds blkparseSeeds()
{
    const std::string text = readMaybeGzipped(sourcePath("tests/data/stack.blkparse.txt.gz"));
    return {text.substr(0, 1500), text.substr(text.rfind('\n', text.find(" X ")), 1500),
            text.substr(text.size() - 1800),
            "8,0 0 1.000000000 7 D R 36 (12 00 ..) [smartd]\n8,0 0 1.000000900 0 C R (12 00 ..) [65531]\n",
            ("# tracer: blk\n app-7 [000] .... 1.000020: 8,0 /a D R 800 + 8 [app]\n"
             " app-7 [000] .... 1.000320: 8,0 C R 800 + 8 [0]\n app-7 [000] .... 1.000400: 8,0 m N note\n")};
}

Seeds archiveSeeds()
{
    const std::string text = textSeeds().front();
    const ArchiveMembers folder{{"run/sda.blktrace.0", blktraceSeeds().front()}, {"run/sda.blktrace.1", ""}};
    const std::string zip = archived("zip", {{"README", "hello"}, {"a/trace.txt.gz", gzipped(text)}});
    return {zip,
            archived("ustar", folder),
            archived("pax", {{"inner.zip", zip}}, "gzip"),
            packedWith("xz", text),
            packedWith("bzip2", text),
            packedWith("lz4", text)};
}

Seeds chromeSeeds()
{
    return {
        R"({"systemTraceEvents":"# tracer: nop\n a-7 [000] .... 1.000000: block_plug: [a]\n","traceEvents":[
{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"io"}},{"ph":"X","pid":1,"tid":2,"ts":1.5,"dur":3,"name":"a"},
{"ph":"C","pid":1,"ts":2,"name":"depth","args":{"value":3}}]})",
        R"([{"ph":"B","pid":"p","tid":"t","ts":1,"name":"a","cat":"c"},{"ph":"b","pid":1,"ts":2,"id":"0x1","name":"b"},
{"ph":"e","pid":1,"ts":3,"id":"0x1"},{"ph":"i","pid":1,"ts":3,"name":"i"},{"ph":"E","pid":"p","tid":"t","ts":4},)"};
}

Seeds formatSeeds()
{
    Seeds seeds;
    const Trace& trace = sampleTrace();
    for (const std::set<EventIndex>& first : openings(trace, 1))
        seeds.push_back(trace.type(*first.begin()).format.source + '\0' + std::string(trace.payload(*first.begin())));
    using namespace std::string_literals;
    seeds.push_back("name: bprint\nID: 6\nfield:long ip; offset:0; size:1;\nfield:char * fmt; offset:0; size:1;\n"
                    "field:u32 buf[]; offset:1; size:0;\nprint fmt: \"\"\n\0"
                    "\n0xa : \"%*d %s %pS %pI4 %llx %c\\n\"\n8 T probe [module]\n"s);
    return seeds;
}

}  // namespace tracelane::test
