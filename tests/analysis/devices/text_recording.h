#pragma once

#include "tests/analysis/storage/recording.h"

namespace tracelane::test {

// A trace in the kernel's text, a line at a time. Times are microseconds after the 100th second.
class TextRecording {
public:
    void add(std::int64_t micros, const std::string& thread, const std::string& event);  // "app-700"
    [[nodiscard]] DocumentPtr open() const;

private:
    std::multimap<std::int64_t, std::string> lines_;
};

[[nodiscard]] DocumentPtr openText(const std::string& text);
[[nodiscard]] DocumentPtr openData(const std::string& name);  // A file of tests/data.

// A text trace of tests/data, without the lines that hold any of these words.
[[nodiscard]] DocumentPtr openDataWithout(const std::string& name, const Lines& words);

[[nodiscard]] Column columnOf(const DocumentPtr& document, const std::string& table, const std::string& name);

}  // namespace tracelane::test
