#include "tests/support/files.h"

#include <QImage>
#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

CommandResult runWindow(const TemporaryFolder& in, const std::string& arguments)
{
    return runShell("cd " + shellQuoted(in.path().string()) + " && env -u DISPLAY -u QT_QPA_PLATFORM " +
                    shellQuoted(programPath("tracelane").string()) + ' ' + arguments);
}

TEST(WindowProgram, AScreenshotHasTheSizeTheTimeAndTheFilter)
{
    const TemporaryFolder folder;
    const auto shoot = [&](const std::string& more) {
        const CommandResult result = runWindow(folder, "--sample --size 1300x700 --screenshot out.png " + more);
        EXPECT_EQ(result.status, 0);
        EXPECT_EQ(result.err, "");
        return QImage(QString::fromStdString((folder.path() / "out.png").string()));
    };
    const QRect lanes(450, 150, 400, 250);
    const QImage plain = shoot("");
    EXPECT_EQ(plain.size(), QSize(1300, 700));
    EXPECT_TRUE(shoot("") == plain);
    EXPECT_FALSE(shoot("--time 38,").copy(lanes) == plain.copy(lanes));
    EXPECT_FALSE(shoot("--filter 'cpu == 5'").copy(lanes) == plain.copy(lanes));
}

TEST(WindowProgram, MistakesHaveAMessageAndAStatus)
{
    struct Case {
        std::string arguments;
        int status;
        std::string message;
    };
    const TemporaryFolder folder;
    folder.write("bad.toml", "[[span");
    for (const Case& wrong : {Case{"missing.data", 1, "missing.data"},
                              {"--sample --rules bad.toml", 1, "bad.toml"},
                              {"--sample --filter 'cpu =='", 2, "--filter"},
                              {"--sample --filter 'opcdoe == 1'", 2, "opcode"},
                              {"--sample --time 5", 2, "--time"},
                              {"--sample --time 1,2", 2, "--time"},
                              {"--sample --size big", 2, "--size"},
                              {"--frobnicate", 2, "--frobnicate"}}) {
        const CommandResult result = runWindow(folder, wrong.arguments + " --screenshot out.png");
        EXPECT_EQ(result.status, wrong.status) << wrong.arguments;
        EXPECT_THAT(result.err, HasSubstr(wrong.message));
        EXPECT_FALSE(std::filesystem::exists(folder.path() / "out.png"));
    }
}

TEST(WindowProgram, AFileSizeLimitGivesAMessageAndLeavesNothing)
{
    const TemporaryFolder folder;
    for (const char* option : {"--report", "--screenshot"}) {
        const CommandResult result =
            runShell("cd " + shellQuoted(folder.path().string()) + " && ulimit -f 8 && QT_QPA_PLATFORM=offscreen " +
                     shellQuoted(programPath("tracelane").string()) + " " +
                     shellQuoted(sourcePath("resources/samples/bench-6.1.data")) + " " + option + " out");
        EXPECT_EQ(result.status, 1) << option;
        EXPECT_THAT(result.err, HasSubstr("out: it cannot be written"));
        EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    }
}

TEST(WindowProgram, HelpAndVersionNeedNoDisplay)
{
    const TemporaryFolder folder;
    EXPECT_THAT(runWindow(folder, "--help").out, HasSubstr("Examples:"));
    EXPECT_EQ(runWindow(folder, "--version").out, "tracelane " TRACELANE_VERSION "\n");
}

}  // namespace
}  // namespace tracelane::test
