#include "core/analysis/files/operations.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/event_scan.h"

#include <algorithm>
#include <unordered_map>

namespace tracelane {
namespace {

Direction directionOf(const Trace& trace, EventIndex begin, const FieldByType& isWrite)
{
    if (const auto flag = isWrite(begin))
        return (*flag & 1) != 0 ? Direction::Write : Direction::Read;
    const std::string& name = trace.type(begin).name;
    return name.find("write") != std::string::npos  ? Direction::Write
           : name.find("read") != std::string::npos ? Direction::Read
                                                    : Direction::Either;
}

void readFacts(Fsyncs& fsyncs)
{
    const Trace& trace = fsyncs.trace;
    const FileFields fileOf(trace);
    fsyncs.facts.reserve(fsyncs.rows.size());
    for (Row row = 0; row < fsyncs.rows.size(); ++row) {
        const EventSpan& later = fsyncs.rows[std::min(row + Trace::fetchAhead / 2, fsyncs.rows.size() - 1)];
        trace.prefetch(later.first());
        trace.prefetch(later.last());
        Fsyncs::Facts& facts = fsyncs.facts.emplace_back(Fsyncs::Facts{fileOf(fsyncs.rows[row].first())});
        if (const EventIndex end = fsyncs.rows[row].end; end != noEvent) {
            const FileSystem& system = fsyncs.systemOf(row);
            facts.reason = system.checkpointReason ? system.checkpointReason(trace.payload(end)) : std::nullopt;
            facts.waitsForPause = system.waitsForPause(trace.payload(end));
        }
    }
}

}  // namespace

Fsyncs Fsyncs::compute(Context& context)
{
    Fsyncs fsyncs{EventSpans(context.trace)};
    fsyncs.systemOfType.resize(context.trace.types().size());
    std::vector<SpanTypes> types;
    for (const FileSystem* system : context.get<FileSystems>().all) {
        types.push_back(system->fsync);
        for (const EventType* type : {system->fsync.begin, system->fsync.end}) {
            if (type)
                fsyncs.systemOfType[type->id] = system;
        }
        if (system->checkpointReason)
            fsyncs.reasonNames = system->checkpointReasons;
    }
    const auto pair = [&] {
        fsyncs.pairByThread(types, "ino", context.job);
        readFacts(fsyncs);
    };
    cached(context, tableName, pair, fsyncs, fsyncs.facts);
    return fsyncs;
}

FileTransfers FileTransfers::compute(Context& context)
{
    const Trace& trace = context.trace;
    std::vector<SpanTypes> pairs;
    std::vector<const EventType*> types;
    for (const FileSystem* system : context.get<FileSystems>().all) {
        for (const SpanTypes& pair : system->transfers) {
            if (pair.begin && pair.end) {
                pairs.push_back(pair);
                types.insert(types.end(), {pair.begin, pair.end});
            }
        }
    }

    FileTransfers found;
    const FileFields fileOf(trace);
    const FieldByType isWrite(trace, {"rw"});
    const FieldByType isAsync(trace, {"aio"});
    std::unordered_map<std::int32_t, std::pair<Row, const EventType*>> openByTid;
    trace.forEach(types, context.job, [&](EventIndex event) {
        const FileId file = fileOf(event);
        const auto open = openByTid.find(trace.thread(event).tid);
        Transfer* outer = open == openByTid.end() ? nullptr : &found.rows[open->second.first];
        if (outer && outer->file.ino != file.ino)
            outer = nullptr;
        const auto begun = std::ranges::find(pairs, &trace.type(event), &SpanTypes::begin);
        if (begun == pairs.end()) {
            if (outer && isOfType(trace, event, open->second.second)) {
                outer->end = event;
                openByTid.erase(open);
            }
        } else if (outer && trace.typeId(outer->begin) != trace.typeId(event)) {
            outer->file.dev = std::max(outer->file.dev, file.dev);
        } else if (isAsync(event).value_or(0) == 0) {
            openByTid[trace.thread(event).tid] = {static_cast<Row>(found.rows.size()), begun->end};
            found.rows.push_back({.begin = event, .file = file, .direction = directionOf(trace, event, isWrite)});
        }
    });
    std::erase_if(found.rows, [](const Transfer& transfer) { return transfer.end == noEvent; });
    return found;
}

BufferedWrites BufferedWrites::compute(Context& context)
{
    const Trace& trace = context.trace;
    BufferedWrites writes{FileFields(trace), {trace, {"pos"}}, {trace, {"copied"}}};
    for (const FileSystem* system : context.get<FileSystems>().all) {
        for (const EventType* type : system->bufferedWrites) {
            if (type && writes.copied.of(type->id).field())
                writes.types.push_back(type);
        }
    }
    cached(
        context, "buffered writes", [&] { writes.events = eventsOfTypes(trace, writes.types, context.job); },
        writes.events);
    return writes;
}

}  // namespace tracelane
