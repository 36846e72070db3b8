#include "core/query/statistics.h"

#include "core/query/row_chunks.h"

#include <algorithm>
#include <bit>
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

    // But for the lists.
    void addSums(const OperationTally& other)
    {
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
                                       const PickedTime& picked, std::span<const OperationTally* const> parts)
{
    OperationTally tally;
    BigVector<std::int64_t> latencies;
    latencies.reserve(rows.size());
    for (const OperationTally* part : parts) {
        tally.addSums(*part);
        latencies.insert(latencies.end(), part->latencies.begin(), part->latencies.end());
    }
    if (tally.lacksBytes)
        tally.bytes.reset();
    OperationStatistics result{.label = std::move(label), .count = rows.size(), .bytes = tally.bytes.value_or(0)};
    result.latency = distributionOf(latencies);
    result.activeNs = table.activeTime ? table.activeTime(rows, picked) : tally.range.value_or(TimeRange{}).duration();
    if (result.activeNs > 0) {
        const double seconds = static_cast<double>(result.activeNs) / 1e9;
        result.perSecond = static_cast<double>(tally.starts) / seconds;
        if (tally.bytes)
            result.bytesPerSecond = static_cast<double>(tally.bytesOfStarts) / seconds;
    }
    return result;
}

// Moves the values that are wanted to the front, and gives how many they are.
template <typename IsWanted>
std::size_t moveToFront(std::span<std::int64_t> values, IsWanted isWanted)
{
    std::size_t count = 0;
    for (std::int64_t& place : values) {
        const std::int64_t value = std::exchange(place, values[count]);
        values[count] = value;
        count += isWanted(value) ? 1 : 0;
    }
    return count;
}

}  // namespace

std::int64_t selectRank(std::span<std::int64_t> values, std::size_t rank)
{
    for (auto rounds = 2 * std::bit_width(values.size()); values.size() > 3 && rounds > 0; --rounds) {
        const auto [low, high] = std::minmax(values[values.size() / 4], values[values.size() / 2]);
        const std::int64_t pivot = std::clamp(values[values.size() / 4 * 3], low, high);
        std::size_t front = moveToFront(values, [pivot](std::int64_t value) { return value < pivot; });
        if (front == 0) {
            front = moveToFront(values, [pivot](std::int64_t value) { return value == pivot; });
            if (rank < front)
                return pivot;
        }
        values = rank < front ? values.first(front) : values.subspan(front);
        rank -= rank < front ? 0 : front;
    }
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
}

Distribution distributionOf(std::span<std::int64_t> values)
{
    if (values.empty())
        return {};

    Distribution result{.count = values.size(), .min = values[0], .max = values[0]};
    std::int64_t highHalves = 0;  // Apart, so that no sum overflows.
    std::uint64_t lowHalves = 0;
    for (const std::int64_t value : values) {
        highHalves += value >> 32;
        lowHalves += static_cast<std::uint32_t>(value);
        result.min = std::min(result.min, value);
        result.max = std::max(result.max, value);
    }
    const long double sum = static_cast<long double>(highHalves) * 0x1p32L + static_cast<long double>(lowHalves);
    result.mean = static_cast<double>(sum / static_cast<long double>(values.size()));

    // Each selection leaves the larger values behind it, so the next looks only there.
    std::size_t from = 0;
    const auto select = [&](std::uint64_t perMillion) {
        const std::size_t rank = nearestRank(values.size(), perMillion);
        const std::size_t first = std::exchange(from, rank);
        return rank + 1 == values.size() ? result.max : selectRank(values.subspan(first), rank - first);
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
        std::vector<const OperationTally*> parts;
        for (const std::vector<OperationTally>& piece : pieces) {
            for (const OperationTally& tally : index == 0 ? std::span(piece) : std::span(piece).subspan(index - 1, 1)) {
                if (!tally.rows.empty())
                    parts.push_back(&tally);
            }
        }
        if (index == 0) {
            results[0] = describeOperations(table, "All", rows, picked, parts);
        } else if (!parts.empty()) {
            MatchCollector own(rows);
            for (const OperationTally* part : parts)
                std::ranges::for_each(part->rows, [&](Row row) { own.addIf(row, true); });
            results[index] = describeOperations(table, table.categories[index - 1].label, own.finish(), picked, parts);
        }
    });
    const auto isUnused = [](const OperationStatistics& category) { return category.count == 0; };
    results.erase(std::remove_if(results.begin() + 1, results.end(), isUnused), results.end());
    return results;
}

}  // namespace tracelane
