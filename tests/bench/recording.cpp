#include "tests/bench/recording.h"

#include "core/readers/cache/index_cache.h"
#include "core/view/display.h"

#include <fmt/format.h>
#include <unistd.h>

namespace tracelane::bench {

Writer perfData(Shape shape)
{
    return [shape](const Seed& seed, std::uint64_t copies, std::ofstream& out) {
        writePerfData(seed, shape, copies, out);
    };
}

Recording::Recording(const Bench& bench, const Seed& seed, const std::string& name, std::uint64_t leastEvents,
                     const Writer& write)
    : path(bench.folder / name), bench_(bench)
{
    const std::uint64_t copies = seed.copiesFor(leastEvents);
    events = static_cast<double>(copies * seed.kept.size());
    std::ofstream out(path, std::ios::binary);
    write(seed, copies, out);
    if (!out.flush())
        throw std::runtime_error("cannot write " + path);
    sync();  // Or writeback would compete with what is measured.
}

Recording::~Recording()
{
    if (!bench_.keepsInputs)
        unlink(path.c_str());
}

std::string Recording::description() const
{
    return fmt::format("{} events, {}", displayCount(static_cast<std::uint64_t>(events)),
                       displaySize(static_cast<double>(std::filesystem::file_size(path))));
}

Command Recording::cli(Command words) const
{
    words.insert(words.begin(), bench_.programs / "tracelane-cli");
    words.push_back(path);
    return words;
}

void Recording::prepare(Opening opening) const
{
    if (opening == Opening::First)
        IndexCache::ofUser().clear();
    else
        Child(cli({"sql", "SELECT 1"})).finish();
}

double Recording::seconds(const Command& words, Opening opening) const
{
    double best = std::numeric_limits<double>::max();
    for (int run = 0; run < bench_.runs; ++run) {
        prepare(opening);
        best = std::min(best, secondsOf(cli(words), 1));
    }
    return best;
}

Figures Recording::window(Opening opening) const
{
    const auto open = [this] {
        return figuresOf(
            {bench_.programs / "tracelane-bench", "--probe-window", path, "--launched", fmt::to_string(nowSeconds())});
    };
    if (opening == Opening::Repeat) {
        open();
        sync();
    }
    Figures best;
    for (int run = 0; run < bench_.runs; ++run) {
        if (opening == Opening::First)
            prepare(opening);
        Figures figures = open();
        if (best.empty() || figures.at("ready_seconds") < best.at("ready_seconds"))
            best = std::move(figures);
    }
    return best;
}

Figures Recording::core() const
{
    Figures figures = figuresOf({bench_.programs / "tracelane-bench", "--probe-core", path});
    if (figures.at("events") != events)
        throw std::runtime_error(fmt::format("read {} of the {} events in {}", figures.at("events"), events, path));
    return figures;
}

double Recording::peakBytes(const Command& words) const
{
    prepare(Opening::First);
    return peakPrivateBytes(cli(words));
}

}  // namespace tracelane::bench
