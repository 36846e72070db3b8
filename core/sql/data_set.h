#pragma once

#include "core/document/document.h"

#include <filesystem>

namespace tracelane {

// A folder with the tables of many recordings, as docs/sql.md lays it out. Any number of processes may write into it
// at once, since each file has a name of its own and appears whole. Every call throws Error.
class DataSet {
public:
    // With `only`, just those tables and the recordings. `settings` is whatever else changes the rows.
    DataSet(std::filesystem::path folder, const std::vector<std::string>& only, std::string settings);

    // What the recording's file is like now. Empty for one that has no lasting state, such as a pipe.
    [[nodiscard]] std::string stampOf(const std::filesystem::path& recording) const;
    [[nodiscard]] bool has(const std::string& stamp) const;

    // Replaces what an earlier state of the same recording left. Returns a sentence for each of `only` that it lacks.
    std::vector<std::string> add(const std::filesystem::path& recording, const std::string& stamp,
                                 const Document& document, const Job& job) const;

private:
    std::filesystem::path folder_;
    std::vector<std::string> only_;
    std::string settings_;
};

}  // namespace tracelane
