#pragma once

#include "tests/bench/suites.h"

namespace tracelane::bench {

using Writer = std::function<void(const Seed&, std::uint64_t copies, std::ofstream&)>;

[[nodiscard]] Writer perfData(Shape shape);

enum class Opening : std::uint8_t { First, Repeat };  // Without its index in the cache, or with it.

// A large recording that exists while this does, and the ways to measure Tracelane on it.
class Recording {
public:
    Recording(const Bench& bench, const Seed& seed, const std::string& name, std::uint64_t leastEvents,
              const Writer& write);
    Recording(const Bench& bench, const std::string& name, std::uint64_t leastEvents, const Writer& write)
        : Recording(bench, bench.seed, name, leastEvents, write)
    {
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    [[nodiscard]] std::string description() const;
    [[nodiscard]] Command cli(Command words) const;
    void prepare(Opening opening) const;  // Empties the index cache, or fills it.

    // The best of the bench's runs.
    [[nodiscard]] double seconds(const Command& words, Opening opening = Opening::First) const;
    [[nodiscard]] Figures window(Opening opening = Opening::First) const;

    [[nodiscard]] Figures core() const;  // Throws if events are missing: a reader that dropped some would look fast.
    [[nodiscard]] double peakBytes(const Command& words) const;

    std::string path;
    double events = 0;

private:
    const Bench& bench_;
};

}  // namespace tracelane::bench
