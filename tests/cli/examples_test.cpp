#include "tests/cli/program.h"
#include "tests/support/stand_in_phone.h"

#include <gmock/gmock.h>
#include <regex>
#include <set>
#include <sstream>

namespace tracelane::test {
namespace {

struct Example {
    std::string command;
    std::vector<std::string> shownOutput;
    std::string rules;          // The page's latest TOML block.
    std::optional<int> status;  // As a following "echo $?" shows it.
};

// A line of a fenced block that starts with the program's name. After a "$ " prompt, what follows it is its output.
std::vector<Example> examplesOnPage(const std::string& page)
{
    std::vector<Example> examples;
    std::string fence;
    std::string rules;
    bool showsOutput = false;
    bool continues = false;
    bool showsStatus = false;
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
        } else if (std::exchange(showsStatus, line == "echo $?")) {
            examples.back().status = std::stoi(line);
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
    // No test traces the machine that runs it.
    std::erase_if(examples, [](const Example& example) {
        return example.command.starts_with("tracelane-cli record") &&
               example.command.find("--adb") == std::string::npos;
    });
    return examples;
}

// The shown lines are whole lines of the output, in their order. "…" stands for the rest of a line, or for some lines.
void expectLines(const std::string& output, const std::vector<std::string>& shownLines)
{
    std::vector<std::string> lines = splitLines(output);
    for (std::string& line : lines)
        line = line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find_first_not_of(' '));
    auto next = lines.begin();
    for (const std::string& shown : shownLines) {
        const std::size_t cut = shown.find("…");
        if (cut == 0)
            continue;
        next = std::find_if(next, lines.end(), [&](const std::string& line) {
            return cut == std::string::npos ? line == shown : line.starts_with(shown.substr(0, cut));
        });
        ASSERT_NE(next, lines.end()) << "The manual shows\n" << shown << "\nbut the output is\n" << output;
        ++next;
    }
}

std::vector<std::filesystem::path> manualPages()
{
    std::vector pages{sourcePath("README.md"), sourcePath("CHANGELOG.md")};
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath("docs"))) {
        if (entry.path().extension() == ".md")
            pages.push_back(entry.path());
    }
    return pages;
}

std::set<std::string> anchorsOfPage(const std::filesystem::path& page)
{
    std::set<std::string> anchors;
    for (const std::string& line : splitLines(readFile(page))) {
        if (!line.starts_with('#'))
            continue;
        std::string anchor;
        for (const char letter : line.substr(line.find(' ') + 1)) {
            if (const auto byte = static_cast<unsigned char>(letter); std::isalnum(byte) || byte == '_')
                anchor += static_cast<char>(std::tolower(byte));
            else if (letter == ' ' || letter == '-')
                anchor += '-';
        }
        anchors.insert(anchor);
    }
    return anchors;
}

class Examples : public ProgramTest {
protected:
    Examples()
    {
        std::filesystem::create_directory_symlink(sourcePath("resources"), folder.path() / "resources");
        for (const auto& sample : std::filesystem::directory_iterator(sourcePath("resources/samples")))
            std::filesystem::copy_file(sample, folder.path() / sample.path().filename());
        folder.write("kallsyms", "ffffffff81000000 T _stext\n");
        // The stand-in phone runs the examples' `am start` from this folder.
        std::filesystem::permissions(folder.write("am", "#!/bin/sh\n"), std::filesystem::perms::owner_all);
    }

    // A recording that is no sample, and that no earlier example made, is a copy of the benchmark.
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
            if (isRecording && exists(path))
                continue;
            std::filesystem::create_directories(path.parent_path());
            writeFile(path, isRecording ? readFile(sampleRecording()) : example.rules);
        }
    }

    void expectToWork(const Example& example) const
    {
        SCOPED_TRACE(example.command);
        provideInputs(example);
        const StandInPhone phone;
        const CommandResult result =
            shell("export PATH=$PWD:$PATH XDG_CACHE_HOME=$PWD/.cache\n" +
                  std::regex_replace(example.command, std::regex("--duration 10s"), "--duration 100ms"));
        const bool showsError = !example.shownOutput.empty() && example.shownOutput[0].starts_with("tracelane-cli: ");
        const bool mayMatch = example.command.find("--fail-if") != std::string::npos;
        if (example.status) {
            EXPECT_EQ(result.status, *example.status) << result.err;
        } else if (!showsError) {
            EXPECT_TRUE(result.status == 0 || (result.status == 3 && mayMatch)) << result.err;
            EXPECT_THAT(result.err, testing::Not(testing::ContainsRegex("tracelane-cli: .*\\^")));  // Hidden by a pipe.
        }
        expectLines(result.out + result.err, example.shownOutput);
    }
};

TEST_F(Examples, InTheManualWork)
{
    std::size_t count = 0;
    for (const std::filesystem::path& page : manualPages()) {
        SCOPED_TRACE(page);
        for (const Example& example : examplesOnPage(readFile(page))) {
            expectToWork(example);
            ++count;
        }
    }
    EXPECT_GE(count, 60U);
}

TEST(Manual, HasNoDeadLinkAndNoUnusedPicture)
{
    const std::regex link(R"(\]\(([^:#) ]*)(?:#([^)]*))?\))");
    std::set<std::filesystem::path> linked;
    for (const std::filesystem::path& page : manualPages()) {
        const std::string text = readFile(page);
        for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
            const std::filesystem::path target = match->length(1) > 0 ? page.parent_path() / match->str(1) : page;
            const bool exists = std::filesystem::exists(target);
            EXPECT_TRUE(exists && (match->length(2) == 0 || anchorsOfPage(target).contains(match->str(2))))
                << page << " links to " << match->str();
            linked.insert(target.lexically_normal());
        }
    }
    for (const auto& picture : std::filesystem::directory_iterator(sourcePath("docs/images")))
        EXPECT_TRUE(linked.contains(picture.path().lexically_normal())) << picture.path();
}

TEST_F(Examples, TheManualNamesEveryTable)
{
    const std::string index = readFile(sourcePath("docs/terms.md"));
    const auto tables = parseCsv(printed("report --list --format csv"));
    ASSERT_GT(tables.size(), 1U);
    for (auto table = tables.begin() + 1; table != tables.end(); ++table)
        EXPECT_NE(index.find('`' + table->front() + '`'), std::string::npos) << table->front();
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
