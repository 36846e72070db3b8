#include "core/analysis/rules/active_rules.h"
#include "core/analysis/rules/rule_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

#include <cstdlib>
#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(RuleFile, VersionOneOpens)
{
    const std::vector<Rule> expected{{.name = "fsync",
                                      .group = "Mine",
                                      .split = {"dev"},
                                      .label = "comm",
                                      .begin = R"(event == "f2fs:f2fs_sync_file_enter")",
                                      .end = R"(event == "f2fs:f2fs_sync_file_exit")",
                                      .key = {"tid"}},
                                     {.kind = RuleKind::Counter,
                                      .name = "bytes in flight",
                                      .group = "Mine",
                                      .split = {"dev"},
                                      .when = R"(event == "block:block_rq_issue")",
                                      .value = "nr_sector",
                                      .subtract = R"(event == "block:block_rq_complete")",
                                      .unit = "bytes",
                                      .scale = 512,
                                      .accumulate = true},
                                     {.kind = RuleKind::Instant,
                                      .name = "checkpoints",
                                      .group = "Mine",
                                      .split = {"dev"},
                                      .label = "reason",
                                      .when = R"(event == "f2fs:f2fs_write_checkpoint")"}};
    EXPECT_EQ(parseRules(loadRuleFile(sourcePath("tests/stored/rules-1.toml"))), expected);
    EXPECT_EQ(parseRules({"again", rulesAsToml(expected)}), expected);
}

TEST(RuleFile, AnyTextSurvivesWriting)
{
    for (const char* name :
         {"it's", "\"quoted\"", "both ' and \"", "a\\b", "two\n\"lines\"", "µs", "\x1b\"[0m", "'''"}) {
        const std::vector<Rule> one{{.kind = RuleKind::Instant, .name = name, .when = "cpu == 0"}};
        EXPECT_EQ(parseRules({"written", rulesAsToml(one)}), one) << name;
    }
}

TEST(RuleFile, AMistakeGivesItsFileLineAndCause)
{
    const std::string head = "[[counter]]\nname = 'a'\nwhen = 'cpu == 0'\nvalue = 'x'\n";
    const std::vector<std::tuple<std::string, std::string, std::string>> cases{
        {"\n\n[[span]\n", "3", "not valid TOML"},
        {"\xff\xfe[", "1", "utf-8"},
        {"[[spans]]\n", "1", "unknown key \"spans\""},
        {"\n[span]\nname = 'a'\n", "2", "[[span]]"},
        {"\n[[span]]\nname = 'a'\nbegin = 'cpu == 0'\n", "2", "has no \"end\""},
        {"[[instant]]\nname = 'a'\nwhen = 'cpu == '\n", "3", "filter in \"when\""},
        {"[[instant]]\nname = 3\n", "2", "must be text"},
        {"[[instant]]\nname = ' '\n", "2", "is empty"},
        {head + "key = ['tid']\n", "5", "unknown key \"key\""},
        {head + "split = 'tid'\n", "5", "must be a list"},
        {head + "unit = 'parsec'\n", "5", "unknown unit"},
        {head + "scale = 0\n", "5", "must be a number"},
        {head + "scale = nan\n", "5", "must be a number"},
        {head + "accumulate = 'yes'\n", "5", "true or false"},
        {head + head, "6", "already a counter"},
        {"version = 2\n[[future]]\n", "1", "newer Tracelane"},
    };
    for (const auto& entry : cases) {
        EXPECT_THAT(errorOf([&] { return parseRules({"my.toml", std::get<0>(entry)}); }),
                    AllOf(StartsWith("my.toml:" + std::get<1>(entry) + ": "), HasSubstr(std::get<2>(entry))));
    }
    EXPECT_THAT(errorOf([] { return parseRules({"my.toml", std::string(100'000, '[')}); }), StartsWith("my.toml:1: "));
    EXPECT_THAT(errorOf([] { return parseRules({"my.toml", std::string(1 << 20, '#')}); }), HasSubstr("too large"));
}

TEST(RuleFile, IsKnownByItsContentAndReadAsEditorsSaveIt)
{
    const TemporaryFolder folder;
    const std::string text = "# mine\r\n[[instant]]\r\nname = 'a'\r\nwhen = 'cpu == 0'\r\n";
    const std::filesystem::path path = folder.write("rules.txt", "\xef\xbb\xbf" + text);
    EXPECT_TRUE(isRuleFile(path));
    EXPECT_EQ(parseRules(loadRuleFile(path)).at(0).when, "cpu == 0");
    EXPECT_FALSE(isRuleFile(sourcePath("resources/samples/bench-6.1.data")));
}

TEST(RuleFile, TheUsersFolderComesFirstAndSavingSparesOtherFiles)
{
    const TemporaryFolder home;
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    EXPECT_TRUE(loadRules({}).empty());

    Rule rule{.kind = RuleKind::Instant, .name = "../a b", .when = "cpu == 0"};
    const std::filesystem::path folder = home.path() / "tracelane" / "rules";
    EXPECT_EQ(saveUserRule(rule).name, (folder / "___a_b.toml").string());
    rule.when = "cpu == 1";
    EXPECT_EQ(saveUserRule(rule).name, (folder / "___a_b.toml").string());
    rule.name = "../a-b";
    EXPECT_EQ(saveUserRule(rule).name, (folder / "___a_b-2.toml").string());
    writeFile(folder / "notes.txt", "no rule");

    const std::filesystem::path given = sourcePath("tests/stored/rules-1.toml");
    std::vector<RuleSource> sources = loadRules(std::vector{given, given});
    unsetenv("XDG_CONFIG_HOME");
    ASSERT_EQ(sources.size(), 3U);
    EXPECT_EQ(sources.back().name, given.string());

    removeRule(sources, rule);
    removeRule(sources, {.name = "fsync"});
    ASSERT_EQ(sources.size(), 2U);
    EXPECT_EQ(parseRules(sources[0]).at(0).name, "../a b");
    EXPECT_EQ(parseRules(sources[1]).size(), 2U);
}

TEST(RuleFile, EveryShippedFileIsBuiltIn)
{
    std::vector<RuleSource> shipped;
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath("resources/rules")))
        shipped.push_back({entry.path().filename().string(), readFile(entry.path())});
    EXPECT_THAT(builtInRules(), testing::UnorderedElementsAreArray(shipped));
}

}  // namespace
}  // namespace tracelane::test
