#pragma once

#include <filesystem>
#include <gtest/gtest.h>
#include <string>
#include <vector>

namespace tracelane::test {

// A path in the checkout, such as "resources/samples/bench-6.1.data", and one of the built programs.
[[nodiscard]] std::filesystem::path sourcePath(const std::string& relative);
[[nodiscard]] std::filesystem::path programPath(const std::string& name);

// A path under TRACELANE_CORPUS, such as "traces/phone/pixel-6.data".
[[nodiscard]] bool haveCorpus();
[[nodiscard]] std::filesystem::path corpusPath(const std::string& relative);

#define REQUIRE_CORPUS()                                                                                               \
    if (!::tracelane::test::haveCorpus())                                                                              \
    GTEST_SKIP() << "TRACELANE_CORPUS is not set"

[[nodiscard]] std::string readFile(const std::filesystem::path& path);
[[nodiscard]] std::string readMaybeGzipped(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

[[nodiscard]] std::vector<std::string> splitLines(std::string_view text);
[[nodiscard]] std::vector<std::vector<std::string>> parseCsv(std::string_view text);

[[nodiscard]] std::string gzipped(std::string_view bytes);
[[nodiscard]] std::string zlibPacked(std::string_view bytes);
[[nodiscard]] std::string zstdPacked(std::string_view bytes);

class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

struct CommandResult {
    int status = 0;  // 128 + the signal, if one ended it.
    std::string out;
    std::string err;
};

// Runs a line of /bin/sh.
[[nodiscard]] CommandResult runShell(const std::string& command);
[[nodiscard]] std::string shellQuoted(const std::string& word);
[[nodiscard]] bool haveProgram(const std::string& name);

}  // namespace tracelane::test
