// libFuzzer's entry points, for the target that TRACELANE_FUZZ names.
#include "core/base/job.h"
#include "tests/fuzz/harness/damage.h"
#include "tests/fuzz/harness/targets.h"
#include "tests/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace {

using namespace tracelane;

const test::FuzzTarget* chosen = nullptr;

Bytes asBytes(const std::uint8_t* data, std::size_t size)
{
    return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv)
{
    const char* name = std::getenv("TRACELANE_FUZZ");
    const auto found = std::ranges::find(test::fuzzTargets(), name ? name : "", &test::FuzzTarget::name);
    if (found == test::fuzzTargets().end()) {
        std::cerr << "TRACELANE_FUZZ names no target. See ./dev fuzz --help.\n";
        std::exit(2);
    }
    chosen = &*found;
    setWorkerCount(1);
    if (*argc != 3 || (*argv)[1] != std::string_view("--write-seeds"))
        return 0;

    const std::filesystem::path folder = (*argv)[2];
    std::filesystem::create_directories(folder);
    int number = 0;
    for (const std::string& seed : chosen->seeds())
        test::writeFile(folder / std::to_string(number++), seed);
    std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    chosen->run(asBytes(data, size));
    return 0;
}

// Random bytes seldom make a well-formed file with an extreme value, which is what tries the analyses.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize, unsigned seed)
{
    test::Random random(seed);
    if (random() % 3 != 0)
        return LLVMFuzzerMutate(data, size, maxSize);
    const std::string changed = test::withAbsurdValues(asBytes(data, size), random).substr(0, maxSize);
    std::ranges::copy(changed, data);
    return changed.size();
}
