#include "core/query/statistics.h"

#include "core/query/row_chunks.h"

#include <algorithm>
#include <mutex>

namespace tracelane {
namespace {

template <typename Id>
std::vector<std::pair<Id, std::uint64_t>> mostFrequentFirst(const std::vector<std::uint64_t>& counts)
{
    std::vector<std::pair<Id, std::uint64_t>> ranked;
    for (std::size_t id = 0; id < counts.size(); ++id) {
        if (counts[id] != 0)
            ranked.emplace_back(static_cast<Id>(id), counts[id]);
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Id, std::uint64_t>::second);
    return ranked;
}

void addCounts(std::vector<std::uint64_t>& totals, const std::vector<std::uint32_t>& counts)
{
    std::ranges::transform(totals, counts, totals.begin(), std::plus());
}

// Some operations, added up.
struct OperationTally {
    std::vector<Row> rows;
    std::vector<std::int64_t> latencies;
    std::uint64_t starts = 0;
    std::optional<std::uint64_t> bytes;
    std::uint64_t bytesOfStarts = 0;
    bool lacksBytes = false;
    std::optional<TimeRange> range;

    void addBytes(std::optional<std::uint64_t> more)
    {
        if (more)
            bytes = bytes.value_or(0) + *more;
    }

    void addRange(std::optional<TimeRange> more)
    {
        if (more)
            range = range ? range->united(*more) : *more;
    }

    void add(const OperationTally& other)
    {
        rows.insert(rows.end(), other.rows.begin(), other.rows.end());
        latencies.insert(latencies.end(), other.latencies.begin(), other.latencies.end());
        starts += other.starts;
        addBytes(other.bytes);
        bytesOfStarts += other.bytesOfStarts;
        lacksBytes = lacksBytes || other.lacksBytes;
        addRange(other.range);
    }
};

// For each piece of the rows, a tally a category and a last one for rows of no known category.
std::vector<std::vector<OperationTally>> tallyOperations(const Table& table, const RowSet& rows, const Job& job)
{
    const RowChunks chunks(rows);
    const bool needsRange = table.span && !table.activeTime;
    std::vector<std::vector<OperationTally>> pieces(chunks.size());
    parallelFor(chunks.size(), job, [&](std::size_t chunk) {
        pieces[chunk].resize(table.categories.size() + 1);
        chunks.forEach(chunk, [&](Row row) {
            const Operation operation = table.operation(row);
            OperationTally& tally = pieces[chunk][std::min<std::size_t>(operation.category, table.categories.size())];
            tally.rows.push_back(row);
            tally.starts += operation.hasStart ? 1 : 0;
            tally.addBytes(operation.bytes);
            tally.bytesOfStarts += operation.hasStart ? operation.bytes.value_or(0) : 0;
            tally.lacksBytes = tally.lacksBytes || operation.lacksBytes;
            if (operation.latency)
                tally.latencies.push_back(*operation.latency);
            if (needsRange)
                tally.addRange(table.span(row));
        });
    });
    return pieces;
}

OperationStatistics describeOperations(const Table& table, std::string label, const RowSet& rows,
                                       const PickedTime& picked, OperationTally& tally)
{
    if (tally.lacksBytes)
        tally.bytes.reset();
    OperationStatistics result{.label = std::move(label), .count = rows.size(), .bytes = tally.bytes.value_or(0)};
    result.latency = distributionOf(tally.latencies);
    result.activeNs = table.activeTime ? table.activeTime(rows, picked) : tally.range.value_or(TimeRange{}).duration();
    if (result.activeNs > 0) {
        const double seconds = static_cast<double>(result.activeNs) / 1e9;
        result.perSecond = static_cast<double>(tally.starts) / seconds;
        if (tally.bytes)
            result.bytesPerSecond = static_cast<double>(tally.bytesOfStarts) / seconds;
    }
    return result;
}

}  // namespace

Distribution distributionOf(std::span<std::int64_t> values)
{
    if (values.empty())
        return {};

    Distribution result{.count = values.size(), .min = values[0], .max = values[0]};
    long double sum = 0;
    for (const std::int64_t value : values) {
        sum += static_cast<long double>(value);
        result.min = std::min(result.min, value);
        result.max = std::max(result.max, value);
    }
    result.mean = static_cast<double>(sum / static_cast<long double>(values.size()));

    // Each selection leaves the larger values behind it, so the next looks only there.
    auto from = values.begin();
    const auto select = [&](std::uint64_t perMillion) {
        const auto at = values.begin() + static_cast<std::ptrdiff_t>(nearestRank(values.size(), perMillion));
        std::nth_element(from, at, values.end());
        from = at;
        return *at;
    };
    result.p50 = select(500'000);
    result.p90 = select(900'000);
    result.p99 = select(990'000);
    result.p999 = select(999'000);
    result.p9999 = select(999'900);
    return result;
}

EventStatistics eventStatistics(const Trace& trace, const RowSet& events, const Job& job)
{
    if (events.empty())
        return {};

    std::vector<std::uint64_t> byType(trace.types().size());
    std::vector<std::uint64_t> byThread(trace.threads().size());
    std::mutex mutex;
    const RowChunks chunks(events, std::max<std::size_t>(16'384, byThread.size()));
    parallelFor(chunks.size(), job, [&](std::size_t chunk) {
        std::vector<std::uint32_t> types(byType.size());
        std::vector<std::uint32_t> threads(byThread.size());
        chunks.forEach(chunk, [&](Row event) {
            ++types[trace.typeId(event)];
            ++threads[trace.threadId(event)];
        });
        const std::scoped_lock lock(mutex);
        addCounts(byType, types);
        addCounts(byThread, threads);
    });
    return {.count = events.size(),
            .range = TimeRange{trace.time(events.at(0)), trace.time(events.at(events.size() - 1))},
            .byType = mostFrequentFirst<TypeId>(byType),
            .byThread = mostFrequentFirst<ThreadId>(byThread)};
}

std::vector<OperationStatistics> operationStatistics(const Table& table, const RowSet& rows, const PickedTime& picked,
                                                     const Job& job)
{
    if (!table.operation)
        return {};

    const auto pieces = tallyOperations(table, rows, job);
    std::vector<OperationStatistics> results(table.categories.size() + 1);
    parallelFor(results.size(), job, [&](std::size_t index) {
        OperationTally total;
        for (const std::vector<OperationTally>& piece : pieces) {
            for (const OperationTally& tally : index == 0 ? std::span(piece) : std::span(piece).subspan(index - 1, 1))
                total.add(tally);
        }
        if (index == 0)
            results[0] = describeOperations(table, "All", rows, picked, total);
        else if (!total.rows.empty())
            results[index] =
                describeOperations(table, table.categories[index - 1].label, RowSet::of(total.rows), picked, total);
    });
    const auto isUnused = [](const OperationStatistics& category) { return category.count == 0; };
    results.erase(std::remove_if(results.begin() + 1, results.end(), isUnused), results.end());
    return results;
}

}  // namespace tracelane
