#include "core/analysis/common/event_scan.h"
#include "core/analysis/device/io_log.h"
#include "core/trace/cached.h"

#include <utility>

namespace tracelane {
namespace {

// Counts the marked positions below a given one in logarithmic time (a Fenwick tree).
class PrefixCounter {
public:
    void reset(std::size_t size) { sums_.assign(size + 1, 0); }

    void mark(std::size_t position)
    {
        for (std::size_t at = position + 1; at < sums_.size(); at += at & (~at + 1))
            ++sums_[at];
    }

    [[nodiscard]] std::uint32_t below(std::size_t position) const
    {
        std::uint32_t count = 0;
        for (std::size_t at = position; at > 0; at &= at - 1)
            count += sums_[at];
        return count;
    }

private:
    BigVector<std::uint32_t> sums_;
};

// Nothing overtakes across a moment with an empty queue, so each stretch between two is counted by itself.
void countOvertakers(const IoSteps& steps, BigVector<std::uint32_t>& overtakenBy, const Job& job)
{
    PrefixCounter completed;
    for (std::size_t at = 0; at < steps.rows.size();) {
        std::size_t end = at + 1;
        for (std::size_t inFlight = 1; inFlight > 0; ++end)
            inFlight = steps.isEnd(end) ? inFlight - 1 : inFlight + 1;
        completed.reset((end - at) / 2);
        std::uint32_t sends = 0;
        std::uint32_t completions = 0;
        for (; at < end; ++at) {
            checkStopAt(job, at);
            std::uint32_t& cell = overtakenBy[steps.rows[at]];  // Holds the command's place among the sends meanwhile.
            if (!steps.isEnd(at)) {
                cell = sends++;
                continue;
            }
            const std::uint32_t place = cell;
            cell = completions++ - completed.below(place);
            completed.mark(place);
        }
    }
}

void findIntervals(const IoLog& log, std::size_t device, IoOrder& order, const Job& job)
{
    // A completion whose send was not seen is still the previous completion for the next command.
    std::vector<EventIndex> loneEnds;
    const SortedRows& rows = log.devices[device].rows;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (!log.rows[rows[at]].isSent())
            loneEnds.push_back(log.rows[rows[at]].end);
    }
    auto loneEnd = loneEnds.begin();

    const IoQueue& queue = log.queue();
    const IoSteps& steps = queue.steps[device];
    EventIndex countFrom = noEvent;
    for (std::size_t at = 0; at < steps.rows.size(); ++at) {
        checkStopAt(job, at);
        const Row row = steps.rows[at];
        const EventIndex event = log.eventOf(steps, at);
        for (; loneEnd != loneEnds.end() && *loneEnd < event; ++loneEnd)
            countFrom = *loneEnd;
        if (steps.isEnd(at))
            order.ctocFrom[row] = std::exchange(countFrom, event);
        else if (queue.depths[row].atStart == 1)
            countFrom = event;
    }
}

}  // namespace

const IoOrder& IoLog::order(const Job& job) const
{
    return lazyOrder.get(
        [&] {
            IoOrder made;
            const auto find = [&] {
                made.ctocFrom.assign(rows.size(), noEvent);
                made.overtakenBy.resize(rows.size());
                for (std::size_t device = 0; device < devices.size(); ++device) {
                    countOvertakers(queue(job).steps[device], made.overtakenBy, job);
                    findIntervals(*this, device, made, job);
                }
            };
            cached(trace->cache(), std::string(name) + " order", job, find, made);
            return made;
        },
        job);
}

}  // namespace tracelane
