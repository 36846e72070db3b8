#include "core/analysis/ext4/journal.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"

#include <map>

namespace tracelane {

JournalCommits JournalCommits::compute(Context& context)
{
    const Trace& trace = context.trace;
    const EventType* begin = recordedType(trace, beginName);
    const EventType* end = recordedType(trace, endName);
    const FieldByType devOf(trace, {"dev"});
    const FieldByType transactionOf(trace, {"transaction", "tid"});

    // A journal commits one transaction at a time.
    JournalCommits commits{EventSpans(trace)};
    const auto pair = [&] {
        std::map<std::uint32_t, Row> latest;
        trace.forEach({begin, recordedType(trace, statisticsName), end}, context.job, [&](EventIndex event) {
            const auto dev = static_cast<std::uint32_t>(devOf(event).value_or(0));
            Row& row = latest.try_emplace(dev, noRow).first->second;
            const bool begins = isOfType(trace, event, begin);
            if (begins || row == noRow || commits.rows[row].end != noEvent ||
                transactionOf(commits.rows[row].first()) != transactionOf(event)) {
                row = static_cast<Row>(commits.rows.size());
                commits.rows.push_back({.dev = dev});
            }
            EventSpan& span = commits.rows[row];
            (begins ? span.begin : isOfType(trace, event, end) ? span.end : span.middle) = event;
        });
        commits.finish();
    };
    cached(context, tableName, pair, commits);
    return commits;
}

Table makeJournalCommitTable(Context& context)
{
    const Trace& trace = context.trace;
    const auto& commits = context.get<JournalCommits>();
    const EventType* statistics = recordedType(trace, JournalCommits::statisticsName);
    const EventOfRow first = [&commits](Row row) { return commits.rows[row].first(); };
    const EventOfRow middle = [&commits](Row row) { return commits.rows[row].middle; };

    Table table{.rowNoun = "commit"};
    describeSpans(table, commits);
    addDeviceColumn(table, [&commits](Row row) { return commits.rows[row].dev; });
    addColumn(table, "transaction", "Transaction", Unit::Number,
              [first, transactionOf = FieldByType(trace, {"transaction", "tid"})](Row row) {
                  return transactionOf(first(row));
              });
    addSpanTimeColumns(table, commits, "duration_ns", "Duration");
    ColumnOptions(table.columns.back()).needs(trace, {JournalCommits::beginName, JournalCommits::endName});
    addColumn(table, "blocks", "Blocks", Unit::Count, fieldOfRow(trace, middle, {statistics, "blocks"}))
        .help("The metadata blocks that the transaction changed")
        .needs(trace, {JournalCommits::statisticsName});
    addColumn(table, "blocks_logged", "Logged", Unit::Count, fieldOfRow(trace, middle, {statistics, "blocks_logged"}))
        .help("The blocks written to the journal, including the journal's own headers")
        .needs(trace, {JournalCommits::statisticsName});
    addThreadColumns(table, trace, first);
    addSuspectColumn(table, commits);
    return table;
}

}  // namespace tracelane
