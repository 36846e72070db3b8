#include "core/analysis/device/phase_cuts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <queue>

// A run is split into windows of a few rows. Neighbours are joined, the most alike first, until each pair that is left
// is long enough and clearly different. Each cut is then moved to the exact row.
namespace tracelane {
namespace {

enum Trait : std::uint8_t { Reads, Discards, Flushes, Size, Sequential, Pace, Depth, TraitCount };
constexpr std::size_t rowTraits = Pace;  // Those before it belong to single rows.
using Traits = std::array<double, TraitCount>;

// The least change that makes a new phase. Size, pace and depth are base 2 logarithms, and the rest are shares.
constexpr Traits leastChange{0.2, 0.3, 0.15, 0.9, 0.45, 1.5, 0.85};
constexpr double leastPaceChangeBetweenLongPhases = 0.7;

// A change must also be this many times the spread within either phase, so that noise cuts nothing.
constexpr Traits leastSpreads{2, 2, 2, 2, 2, 2.5, 4};
constexpr double leastStandardErrors = 6;

bool isWork(const IoLog& log, const Io& io)
{
    return log.counts(io) && io.kind != IoKind::Other;
}

// Only reads and writes have a size and a pattern.
Traits traitsOf(const Io& io)
{
    Traits traits{};
    traits[Reads] = io.kind == IoKind::Read ? 1 : 0;
    traits[Discards] = io.kind == IoKind::Discard ? 1 : 0;
    traits[Flushes] = io.kind == IoKind::Flush ? 1 : 0;
    traits[Size] = static_cast<double>(std::bit_width(std::max<std::uint64_t>(io.transferred(), 4096)));
    traits[Sequential] = io.transfers() && io.continuous ? 1 : 0;
    return traits;
}

struct Stretch {
    std::uint32_t first = 0;  // Its position in the device's rows.
    std::uint32_t rows = 0;
    std::uint32_t dataRows = 0;
    TimeNs duration = 0;
    double windows = 1;
    Traits sums{};  // Over its windows.
    Traits squares{};

    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    std::uint32_t version = 0;  // Grows with each change, which outdates the candidates that name it.

    [[nodiscard]] double mean(std::size_t trait) const { return sums[trait] / windows; }
    [[nodiscard]] double spread(std::size_t trait) const
    {
        return std::sqrt(std::max(0.0, squares[trait] / windows - mean(trait) * mean(trait)));
    }
    [[nodiscard]] double rowsPerNs() const { return rows / static_cast<double>(std::max<TimeNs>(duration, 1)); }

    void absorb(const Stretch& later)
    {
        rows += later.rows;
        dataRows += later.dataRows;
        duration += later.duration;
        windows += later.windows;
        for (std::size_t trait = 0; trait < TraitCount; ++trait) {
            sums[trait] += later.sums[trait];
            squares[trait] += later.squares[trait];
        }
        next = later.next;
    }
};

class PhaseCutter {
public:
    PhaseCutter(const IoLog& log, const IoRun& run)
        : log_(log), run_(run), rows_(log.devices[run.device].rows), rowCount_(run.last - run.first),
          windowRows_(std::max(rowCount_ < 4096 ? 16U : 32U, rowCount_ / mostWindows))
    {
    }

    [[nodiscard]] std::vector<std::uint32_t> cut(const Job& job)
    {
        if (rowCount_ < 2 * leastRows)
            return {run_.first};
        for (std::uint32_t first = run_.first; first < run_.last; job.checkStop())
            first = addWindow(first);
        join();

        std::vector<std::uint32_t> starts{run_.first};
        for (std::uint32_t at = stretches_.front().next; at < stretches_.size(); at = stretches_[at].next)
            starts.push_back(exactStart(stretches_[stretches_[at].previous], stretches_[at]));
        return starts;
    }

private:
    static constexpr std::uint32_t mostWindows = 1 << 15;
    static constexpr std::uint32_t leastRows = 48;

    struct Candidate {
        double cost;
        std::uint32_t earlier;
        std::uint32_t versions;

        auto operator<=>(const Candidate&) const = default;
    };

    [[nodiscard]] const Io& ioAt(std::uint32_t position) const { return log_.rows[rows_[position]]; }
    [[nodiscard]] TimeNs timeAt(std::uint32_t position) const
    {
        return position < run_.last ? log_.trace->time(ioAt(position).first()) : run_.range.end;
    }

    // Gives the position after it. The last window takes in what is left over.
    std::uint32_t addWindow(std::uint32_t first)
    {
        const auto index = static_cast<std::uint32_t>(stretches_.size());
        Stretch window{.first = first, .previous = index - 1, .next = index + 1};
        double inFlight = 0;
        std::uint32_t at = first;
        for (; at < run_.last && (window.rows < windowRows_ || run_.last - at < windowRows_); ++at) {
            const Io& io = ioAt(at);
            if (!isWork(log_, io))
                continue;
            ++window.rows;
            window.dataRows += io.isData() ? 1 : 0;
            inFlight += io.isPaired() ? static_cast<double>(log_.latency(io)) : 0;
            const Traits traits = traitsOf(io);
            for (std::size_t trait = 0; trait < rowTraits; ++trait)
                window.sums[trait] += traits[trait];
        }
        window.rows = std::max(window.rows, 1U);
        window.duration = std::max<TimeNs>(timeAt(at) - timeAt(first), 1);
        for (std::size_t trait = 0; trait < rowTraits; ++trait)
            window.sums[trait] /= window.rows;
        window.sums[Pace] = std::log2(window.rowsPerNs());
        window.sums[Depth] = std::log2(std::max(1.0, inFlight / static_cast<double>(window.duration)));
        std::ranges::transform(window.sums, window.squares.begin(), [](double sum) { return sum * sum; });
        stretches_.push_back(window);
        return at;
    }

    [[nodiscard]] double shareOfRun(const Stretch& stretch) const
    {
        return std::max(static_cast<double>(stretch.rows) / rowCount_,
                        static_cast<double>(stretch.duration) / static_cast<double>(run_.range.duration() + 1));
    }

    [[nodiscard]] bool isLongEnough(const Stretch& stretch) const
    {
        constexpr TimeNs longTime = 250'000'000;
        constexpr std::uint32_t manyRows = 2048;
        // Moving its cuts can take a window from each end.
        return stretch.rows >= leastRows && stretch.dataRows > 2 * windowRows_ &&
               (stretch.duration >= longTime || stretch.rows >= manyRows || shareOfRun(stretch) >= 0.05);
    }

    [[nodiscard]] bool differIn(std::size_t trait, const Stretch& one, const Stretch& other) const
    {
        const bool areLong = std::min(shareOfRun(one), shareOfRun(other)) >= 0.2;
        const double least = trait == Pace && areLong ? leastPaceChangeBetweenLongPhases : leastChange[trait];
        const double spreads =
            std::max(leastSpreads[trait], leastStandardErrors * std::sqrt(1 / one.windows + 1 / other.windows));
        const double change = std::abs(one.mean(trait) - other.mean(trait));
        return change >= least && change >= spreads * std::max(one.spread(trait), other.spread(trait));
    }

    [[nodiscard]] bool areTwoPhases(const Stretch& one, const Stretch& other) const
    {
        if (!isLongEnough(one) || !isLongEnough(other))
            return false;
        for (std::size_t trait = 0; trait < TraitCount; ++trait) {
            if (differIn(trait, one, other))
                return true;
        }
        return false;
    }

    // The cost is Ward's: how much joining them adds to the squared error.
    void propose(std::uint32_t earlier)
    {
        if (earlier >= stretches_.size() || stretches_[earlier].next >= stretches_.size())
            return;
        const Stretch& one = stretches_[earlier];
        const Stretch& other = stretches_[one.next];
        if (areTwoPhases(one, other))
            return;
        double distance = 0;
        for (std::size_t trait = 0; trait < TraitCount; ++trait) {
            const double change = (one.mean(trait) - other.mean(trait)) / leastChange[trait];
            distance += change * change;
        }
        // Of equal pairs the smaller go first, or one stretch would swallow the run a window at a time.
        constexpr double tieBreak = 1e-9;
        candidates_.push({(distance + tieBreak) * one.windows * other.windows / (one.windows + other.windows), earlier,
                          one.version + other.version});
    }

    void join()
    {
        constexpr std::uint32_t absorbed = UINT32_MAX;
        for (std::uint32_t at = 0; at < stretches_.size(); ++at)
            propose(at);
        while (!candidates_.empty()) {
            const Candidate best = candidates_.top();
            candidates_.pop();
            Stretch& one = stretches_[best.earlier];
            if (one.next >= stretches_.size() || one.version + stretches_[one.next].version != best.versions)
                continue;
            Stretch& other = stretches_[one.next];
            one.absorb(other);
            one.version += other.version + 1;
            other.next = absorbed;
            if (one.next < stretches_.size())
                stretches_[one.next].previous = best.earlier;
            propose(one.previous);
            propose(best.earlier);
        }
    }

    // How well a row fits a stretch, as a log likelihood: of its traits, or else of the time until the next row.
    [[nodiscard]] double fit(std::uint32_t position, const Stretch& stretch, bool byPace) const
    {
        if (byPace) {
            const auto wait = static_cast<double>(timeAt(position + 1) - timeAt(position));
            return std::log(stretch.rowsPerNs()) - stretch.rowsPerNs() * wait;
        }
        const Traits traits = traitsOf(ioAt(position));
        double error = 0;
        for (std::size_t trait = 0; trait < rowTraits; ++trait) {
            // The first row of a sequential phase continues nothing, so the pattern only breaks ties.
            const double off = (traits[trait] - stretch.mean(trait)) / (trait == Sequential ? 2 : leastChange[trait]);
            error += off * off;
        }
        return -error;
    }

    [[nodiscard]] std::uint32_t exactStart(const Stretch& before, const Stretch& after) const
    {
        bool byPace = true;
        for (std::size_t trait = 0; trait < rowTraits; ++trait)
            byPace = byPace && !differIn(trait, before, after);
        std::uint32_t best = after.first - windowRows_;
        double gain = 0;
        double mostGain = 0;
        for (std::uint32_t at = best; at < after.first + windowRows_; ++at) {
            if (isWork(log_, ioAt(at)))
                gain += fit(at, before, byPace) - fit(at, after, byPace);
            if (gain > mostGain) {
                mostGain = gain;
                best = at + 1;
            }
        }
        return best;
    }

    const IoLog& log_;
    const IoRun& run_;
    const SortedRows& rows_;
    std::uint32_t rowCount_;
    std::uint32_t windowRows_;
    std::vector<Stretch> stretches_;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates_;
};

}  // namespace

std::vector<std::uint32_t> findPhaseStarts(const IoLog& log, const IoRun& run, const Job& job)
{
    return PhaseCutter(log, run).cut(job);
}

}  // namespace tracelane
