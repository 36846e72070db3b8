#include "core/readers/cache/index_cache.h"
#include "tests/bench/probes.h"
#include "tests/bench/suites.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace tracelane::bench {
namespace {

int runBenchmarks(int argc, char** argv)
{
    std::vector<std::string> known;
    for (const Suite& suite : suites())
        known.emplace_back(suite.name);
    const auto programs = std::filesystem::canonical("/proc/self/exe").parent_path();
    std::vector<std::string> chosen = known;
    std::uint64_t events = 10'000'000;
    std::string folder = programs.parent_path() / "bench";
    bool tiny = false;
    bool keeps = false;
    std::string coreInput;
    std::string windowInput;
    double launched = 0;

    CLI::App arguments("Measures Tracelane beside perf, trace-cmd and KernelShark. The growth suite needs 20 GB of "
                       "disk, and as much memory to keep it cached.");
    arguments.add_option("suite", chosen, "The suites to run; all by default")->check(CLI::IsMember(known));
    arguments.add_option("--events", events, "The size of the inputs")->check(CLI::PositiveNumber);
    arguments.add_option("--folder", folder, "Where the inputs are made");
    arguments.add_flag("--tiny", tiny, "Run once on small inputs, to show only that the benchmarks work");
    arguments.add_flag("--keep", keeps, "Leave the inputs in the folder, to profile with");
    arguments.add_option("--probe-core", coreInput)->group("");
    arguments.add_option("--probe-window", windowInput)->group("");
    arguments.add_option("--launched", launched)->group("");
    CLI11_PARSE(arguments, argc, argv);

    if (!coreInput.empty()) {
        probeCore(coreInput);
    } else if (!windowInput.empty()) {
        probeWindow(windowInput, launched);
    } else {
        // Neither program is to read or change the user's own settings.
        std::filesystem::create_directories(folder);
        for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"})
            setenv(variable, std::filesystem::absolute(folder).c_str(), 1);
        const Bench bench{Seed(TRACELANE_SAMPLE), programs, folder, tiny ? 10'000 : events, tiny ? 1 : 3, keeps};
        for (const Suite& suite : suites()) {
            if (std::ranges::find(chosen, suite.name) != chosen.end())
                suite.run(bench);
        }
        IndexCache::ofUser().clear();
    }
    return 0;
}

}  // namespace
}  // namespace tracelane::bench

int main(int argc, char** argv)
{
    try {
        return tracelane::bench::runBenchmarks(argc, argv);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "tracelane-bench: %s\n", failure.what());
        return 1;
    }
}
