#pragma once

#include "app/cli/console.h"
#include "core/document/document.h"

namespace tracelane::cli {

// Collects what recordings cannot tell of the columns that a command used, to say each reason once.
class Hints {
public:
    void add(const Document& document, const Column& column);

    // Those of the named columns that the table has, or the table that it sums up. Other names are passed over.
    void add(const Document& document, std::string_view table, std::span<const std::string> names, const Job& job);

    // With several recordings, it says which a hint is about unless that is all of them.
    void print(Console& console, std::size_t recordingCount = 1) const;

private:
    struct Reason {
        std::string hint;
        bool isEstimate = false;
        std::vector<std::string> columns;
        std::vector<std::string> files;
    };

    std::vector<Reason> reasons_;
};

}  // namespace tracelane::cli
