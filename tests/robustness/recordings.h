#pragma once

#include "core/trace/trace.h"

#include <gtest/gtest.h>

namespace tracelane::test {

// One kind of file that Tracelane reads.
struct FileKind {
    const char* name;
    std::string (*make)();  // A small one, with a few dozen events.
    bool isText = false;
    bool statesItsLength = false;  // Else a cut between two records leaves a whole, shorter file.
    bool endsWithItsIndex = false;
};

inline std::ostream& operator<<(std::ostream& out, const FileKind& kind)
{
    return out << kind.name;
}

class EachKindOfFile : public testing::TestWithParam<FileKind> {
protected:
    const std::string file = GetParam().make();
};

[[nodiscard]] TracePtr traceOf(std::string bytes);
[[nodiscard]] std::vector<std::string> eventLines(const Trace& trace);  // Time, CPU and tid.
[[nodiscard]] std::string warningsOf(const Problems& problems);

}  // namespace tracelane::test
