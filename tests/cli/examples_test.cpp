#include "tests/cli/program.h"

#include <gmock/gmock.h>
#include <sstream>

namespace tracelane::test {
namespace {

struct Example {
    std::string command;
    std::vector<std::string> shownOutput;
    std::string rules;  // The page's latest TOML block.
};

// A line of a fenced block that starts with the program's name. After a "$ " prompt, what follows it is its output.
std::vector<Example> examplesOnPage(const std::string& page)
{
    std::vector<Example> examples;
    std::string fence;
    std::string rules;
    bool showsOutput = false;
    bool continues = false;
    for (const std::string& whole : splitLines(page)) {
        std::string line = whole.substr(std::min(whole.find_first_not_of(' '), whole.size()));
        const bool hasPrompt = line.starts_with("$ ");
        line.erase(0, hasPrompt ? 2 : 0);
        line.erase(0, line.starts_with("build/bin/") ? 10 : 0);
        if (line.starts_with("```")) {
            fence = fence.empty() ? line : "";
            rules = fence == "```toml" ? "" : rules;
            showsOutput = false;
        } else if (fence == "```toml") {
            rules += whole + '\n';
        } else if (continues) {
            examples.back().command += '\n' + line;
        } else if (!fence.empty() && line.starts_with("tracelane-cli ") && (hasPrompt || !showsOutput)) {
            examples.push_back({.command = line, .rules = rules});
            showsOutput = hasPrompt;
        } else if (showsOutput && !hasPrompt) {
            examples.back().shownOutput.push_back(line);
        } else {
            showsOutput = false;
        }
        continues = !examples.empty() && examples.back().command.ends_with('\\');
    }
    std::erase_if(examples, [](const Example& example) { return example.command.find(" FILE") != std::string::npos; });
    // It needs a phone. tests/record has one.
    std::erase_if(examples, [](const Example& example) { return example.command.starts_with("tracelane-cli record"); });
    return examples;
}

class Examples : public ProgramTest {
protected:
    Examples()
    {
        std::filesystem::create_directory_symlink(sourcePath("resources"), folder.path() / "resources");
        folder.write("kallsyms", "ffffffff81000000 T _stext\n");
    }

    // Every recording that an example names is the sample.
    void provideInputs(const Example& example) const
    {
        std::istringstream words(example.command);
        for (std::string word; words >> word;) {
            std::ranges::replace(word, '*', 'x');
            const std::filesystem::path path = folder.path() / word;
            const bool isRecording = word.ends_with(".data") || word.ends_with(".dat") || word.ends_with("trace") ||
                                     word.find("trace.") != std::string::npos;
            if (word.starts_with('/') || word.starts_with("resources/") || !(isRecording || word.ends_with(".toml")))
                continue;
            std::filesystem::create_directories(path.parent_path());
            writeFile(path, isRecording ? readFile(sampleRecording()) : example.rules);
        }
    }

    void expectToWork(const Example& example) const
    {
        SCOPED_TRACE(example.command);
        provideInputs(example);
        const CommandResult result = shell(example.command);
        const bool showsError = !example.shownOutput.empty() && example.shownOutput[0].starts_with("tracelane-cli: ");
        const bool mayMatch = example.command.find("--fail-if") != std::string::npos;
        if (!showsError) {
            EXPECT_TRUE(result.status == 0 || (result.status == 3 && mayMatch)) << result.err;
            EXPECT_THAT(result.err, testing::Not(testing::ContainsRegex("tracelane-cli: .*\\^")));  // Hidden by a pipe.
        }
        for (const std::string& shown : example.shownOutput)
            EXPECT_NE((result.out + result.err).find(shown.substr(0, shown.find("…"))), std::string::npos) << shown;
    }
};

TEST_F(Examples, InTheManualWork)
{
    std::vector pages{sourcePath("README.md")};
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath("docs"))) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    }
    std::size_t count = 0;
    for (const std::filesystem::path& page : pages) {
        SCOPED_TRACE(page);
        for (const Example& example : examplesOnPage(readFile(page))) {
            expectToWork(example);
            ++count;
        }
    }
    EXPECT_GE(count, 20U);
}

TEST_F(Examples, InTheHelpWork)
{
    const auto examplesOf = [](const std::string& help) {
        return examplesOnPage("```\n" + help.substr(help.find("Examples:")));
    };
    const std::vector<Example> firsts = examplesOf(printed("--help"));
    EXPECT_GE(firsts.size(), 5U);
    for (const Example& first : firsts) {
        const std::string command = first.command.substr(0, first.command.find(' ', sizeof "tracelane-cli"));
        for (const Example& example : examplesOf(shell(command + " --help").out))
            expectToWork(example);
    }
}

}  // namespace
}  // namespace tracelane::test
