#include "core/query/load_stretches.h"

#include "core/base/big_vector.h"

#include <algorithm>
#include <queue>

namespace tracelane {
namespace {

constexpr std::size_t leastPerStretch = 8;
constexpr std::size_t mostStretches = 400;
constexpr TimeNs idleBetweenStretches = 10'000'000;

struct Flight {
    TimeRange range;
    std::uint16_t category = 0;
};

// Takes operations in order of start, and sums how many are in flight over time.
class StretchCutter {
public:
    StretchCutter(std::size_t perStretch, std::size_t categories) : perStretch_(perStretch), byCategory_(categories) {}

    void add(const Flight& flight)
    {
        const TimeNs start = flight.range.start;
        endFlightsUpTo(start);
        if (ends_.empty() && (open_.count == 0 || start - now_ > idleBetweenStretches))
            cut(start);
        advanceTo(start);
        if (open_.count >= perStretch_ && start > lastStart_)
            cut(start);
        lastStart_ = start;
        ends_.push(flight.range.end);
        ++open_.count;
        ++byCategory_[flight.category];
    }

    [[nodiscard]] std::vector<LoadStretch> finish()
    {
        endFlightsUpTo(latestTime);
        cut(now_);
        return std::move(stretches_);
    }

private:
    void advanceTo(TimeNs time)
    {
        flightTime_ += static_cast<double>(time - now_) * static_cast<double>(ends_.size());
        now_ = time;
    }

    void endFlightsUpTo(TimeNs time)
    {
        for (; !ends_.empty() && ends_.top() <= time; ends_.pop())
            advanceTo(ends_.top());
    }

    void cut(TimeNs nextStart)
    {
        open_.range.end = now_;
        if (open_.count >= leastPerStretch && open_.range.duration() > 0) {
            open_.meanDepth = flightTime_ / static_cast<double>(open_.range.duration());
            open_.category = static_cast<std::uint16_t>(std::ranges::max_element(byCategory_) - byCategory_.begin());
            stretches_.push_back(open_);
        }
        open_ = {.range = {nextStart, nextStart}};
        now_ = nextStart;
        flightTime_ = 0;
        std::ranges::fill(byCategory_, 0);
    }

    std::size_t perStretch_;
    std::vector<std::size_t> byCategory_;
    std::priority_queue<TimeNs, std::vector<TimeNs>, std::greater<>> ends_;
    std::vector<LoadStretch> stretches_;
    LoadStretch open_;
    TimeNs now_ = 0;
    TimeNs lastStart_ = 0;
    double flightTime_ = 0;
};

}  // namespace

std::optional<TimeRange> flightOf(const Table& table, Row row)
{
    const std::optional<TimeNs> latency = table.span ? table.operation(row).latency : std::nullopt;
    if (!latency || *latency < 0)
        return std::nullopt;
    const TimeNs end = table.span(row).end;
    return TimeRange{end - *latency, end};
}

std::vector<LoadStretch> loadStretches(const Table& table, const RowSet& rows, const Job& job)
{
    BigVector<Flight> flights;
    rows.forEach([&](Row row) {
        checkStopAt(job, row);
        const std::uint16_t category = table.operation(row).category;
        if (const auto range = flightOf(table, row); range && category < table.categories.size())
            flights.push_back({*range, category});
    });
    const auto startOf = [](const Flight& flight) { return flight.range.start; };
    if (!std::ranges::is_sorted(flights, {}, startOf))
        std::ranges::sort(flights, {}, startOf);
    StretchCutter cutter(std::max(4 * leastPerStretch, flights.size() / mostStretches), table.categories.size());
    for (const Flight& flight : flights)
        cutter.add(flight);
    return cutter.finish();
}

}  // namespace tracelane
