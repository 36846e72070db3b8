#include "core/analysis/rules/rule_files.h"
#include "tests/ui/features/feature_fixture.h"
#include "ui/rules/rule_dialog.h"
#include "ui/tables/row_view.h"
#include "ui/widgets/node_tree.h"

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RulesInWindow : public FeatureTest {
protected:
    ui::RowView& listEvents(const std::string& filter)
    {
        drop(sample());
        session().changeState([&](ViewState& state) {
            state.filter = filter;
            state.currentTable = "events";
        });
        settle();
        return find<ui::RowView>();
    }

    std::string outcome() { return find<QLabel>("outcome").text().toStdString(); }
};

TEST_F(RulesInWindow, PairTheseEventsPreviewsAndKeepsTheRule)
{
    ui::RowView& rows = listEvents(R"(event == "f2fs:f2fs_sync_file_exit")");
    rightClick(*rows.viewport(), {20, 5});
    choose("pairEvents");
    EXPECT_THAT(outcome(), HasSubstr("55 spans"));
    EXPECT_THAT(ruleLanes(find<ui::Session>({}, &find("ruleDialog"))), ElementsAre("rules/span/f2fs_sync_file"));

    for (const auto& [field, wrong, right] : {std::tuple("key", "tdi", "tid, ino"), {"name", "", "syncs"}}) {
        retype(field, wrong);
        EXPECT_FALSE(find("useRule").isEnabled()) << field;
        retype(field, right);
    }
    retype("begin", R"(event == "f2fs:f2fs_sync_file_enter" && comm == sqlite3)");
    EXPECT_THAT(outcome(), testing::AllOf(HasSubstr("52 spans"), HasSubstr("3 unmatched ends")));
    EXPECT_EQ(table("spans").rowCount, 0U);

    click("keep");
    click("useRule");
    EXPECT_EQ(table("spans").rowCount, 52U);
    const std::vector<RuleSource> kept = loadRules({});
    std::filesystem::remove_all(userRulesFolder());
    EXPECT_EQ(kept, session().state().rules);
    EXPECT_THAT(parseRules(kept.at(0)).at(0).key, ElementsAre("tid", "ino"));
}

TEST_F(RulesInWindow, PlotThisFieldThenEditSaveAndRemoveIt)
{
    ui::RowView& rows = listEvents(R"(event == "f2fs:f2fs_write_end")");
    clickCell(rows, rows.model()->index(0, 0));
    auto& fields = find<ui::NodeTree>("fields");
    const QModelIndex copied =
        fields.model()->match(fields.model()->index(0, 0), Qt::DisplayRole, "copied", 1, Qt::MatchRecursive).value(0);
    fields.scrollTo(copied);
    rightClick(*fields.viewport(), fields.visualRect(copied).center());
    choose("plotField");
    EXPECT_EQ(outcome(), "672 values.");
    click("useRule");
    EXPECT_THAT(ruleLanes(session()), ElementsAre("rules/counter/copied of f2fs_write_end"));

    pick("Analyse", {"Rules", "copied of f2fs_write_end", "editRule"});
    retype("name", "written");
    click("accumulate");
    retype("scale", "half");
    EXPECT_FALSE(find("saveRule").isEnabled());
    retype("scale", "0.5");
    click("saveRule");
    chooseFile(folder.path() / "mine");
    EXPECT_THAT(ruleLanes(session()), ElementsAre("rules/counter/written"));
    EXPECT_THAT(readFile(folder.path() / "mine.toml"), HasSubstr("accumulate = true\nscale = 0.5\n"));

    pick("Analyse", {"Rules", "written", "removeRule"});
    EXPECT_THAT(ruleLanes(session()), ElementsAre());
}

TEST_F(RulesInWindow, ADroppedFileAppliesToEveryRecordingAndABadOneToNone)
{
    drop(folder.write("jobs.txt", jobRule));
    drop(sample());
    EXPECT_THAT(ruleLanes(session()), ElementsAre());
    drop(folder.write("jobs.data", JobFile().jobs("a", 3, 5).bytes()));
    EXPECT_EQ(table("spans").rowCount, 3U);

    drop(folder.write("bad.toml", "[[span]]\nname = 'x'\nbegin = 'cpu =='\n"));
    EXPECT_THAT(lastMessage(), HasSubstr("bad.toml:3: "));
    EXPECT_THAT(ruleLanes(session()), ElementsAre("rules/span/job"));
}

}  // namespace
}  // namespace tracelane::test
