#pragma once

#include "core/document/document.h"

namespace tracelane {

// What was slow in a recording and why, in a screenful. Its strings are printable UTF-8.
struct Why {
    struct Point {
        std::string text;
        std::string topic;  // What the advice is about: "Garbage collection".
        std::string advice;
        std::optional<TimeNs> time;  // Of its evidence.
        bool isFailure = false;
    };

    std::string headline;
    std::vector<Point> points;         // Failures, then stalls by their total time, then the other findings.
    std::vector<std::string> remarks;  // What is left out, and what the recording cannot tell.
};

// The filter picks stalls, and the time picks every kind of finding. Throws FilterError.
[[nodiscard]] Why findWhy(const Document& document, const Query& query, const Job& job = {});

[[nodiscard]] std::string whyAsText(const Why& why);

}  // namespace tracelane
