#pragma once

#include "tests/support/files.h"

namespace tracelane::test {

inline std::filesystem::path sampleRecording()
{
    return sourcePath("resources/samples/bench-6.1.data");
}

// Runs the real program from the shell, in a folder of its own that holds the sample as perf.data.
class ProgramTest : public testing::Test {
protected:
    ProgramTest() { std::filesystem::copy_file(sampleRecording(), folder.path() / "perf.data"); }

    [[nodiscard]] CommandResult shell(const std::string& line) const
    {
        return runShell("cd " + shellQuoted(folder.path()) + " || exit; export XDG_CONFIG_HOME=\"$PWD/.config\" PATH=" +
                        shellQuoted(programPath("tracelane-cli").parent_path()) + ":\"$PATH\"\n" + line);
    }

    [[nodiscard]] CommandResult cli(const std::string& arguments) const { return shell("tracelane-cli " + arguments); }

    // What a command prints that must succeed.
    [[nodiscard]] std::string printed(const std::string& arguments) const
    {
        CommandResult result = cli(arguments);
        EXPECT_EQ(result.status, 0) << arguments << ": " << result.err;
        return std::move(result.out);
    }

    TemporaryFolder folder;
};

}  // namespace tracelane::test
