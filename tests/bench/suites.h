#pragma once

#include "tests/bench/inputs.h"
#include "tests/bench/peers.h"

#include <functional>

namespace tracelane::bench {

// What the suites share. Its folder holds the inputs, each deleted when its suite is done with it.
struct Bench {
    Seed seed;
    std::filesystem::path programs;
    std::filesystem::path folder;
    std::uint64_t events = 0;
    int runs = 3;  // The best counts. A peer that takes a minute runs once.
    bool keepsInputs = false;
    VirtualScreen screen;
};

struct Suite {
    const char* name;
    void (*run)(const Bench& bench);
};

[[nodiscard]] const std::vector<Suite>& suites();

}  // namespace tracelane::bench
