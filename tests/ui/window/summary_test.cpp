#include "tests/ui/window/bench_fixture.h"

#include <QListWidget>
#include <QTextBrowser>

namespace tracelane::test {
namespace {

using testing::HasSubstr;

class Summary : public BenchTest {
protected:
    QListWidget& card(const QString& name) { return find<QListWidget>({}, &find(name + "Card")); }

    // The entries that hold the text.
    QList<QListWidgetItem*> entries(const QString& name, const QString& text)
    {
        return card(name).findItems(text, Qt::MatchContains);
    }

    void clickEntry(const QString& name, const QString& text)
    {
        ASSERT_FALSE(entries(name, text).isEmpty()) << text.toStdString();
        clickCell(card(name), card(name).indexFromItem(entries(name, text).first()));
    }

    // Clicks the line under Related that holds the text.
    void follow(const QString& text)
    {
        auto& tree = find<ui::NodeTree>("fields");
        const QModelIndexList found = tree.model()->match(tree.model()->index(0, 0, field("Related")), Qt::DisplayRole,
                                                          text, 1, Qt::MatchContains);
        ASSERT_FALSE(found.isEmpty()) << text.toStdString() << " in " << ui::outline(tree.nodes()).toStdString();
        clickCell(tree, found.first());
    }
};

TEST_F(Summary, IsTheFirstScreenAndAFindingZoomsToItsPlace)
{
    drop(file);
    ASSERT_TRUE(card("findings").isVisible());
    ASSERT_EQ(card("findings").count(), 1);
    EXPECT_TRUE(find("inspector").isVisible());
    EXPECT_THAT(label("why").toStdString(), HasSubstr("12"));
    clickEntry("findings", "");
    EXPECT_TRUE(session().view().contains(2 * second + 13 * milli));
    EXPECT_LT(session().view().duration(), 50 * milli);
}

TEST_F(Summary, RanksProcessesAndFilesAndLeadsToTheirRows)
{
    showTable("Summary");
    EXPECT_EQ(entries("io-by-process", "writer").size(), 1);
    EXPECT_THAT(card("io-by-file").item(1)->text().toStdString(),
                testing::AllOf(HasSubstr("Inode 6"), HasSubstr("900 B written")));
    clickEntry("io-by-file", "Inode 5");
    EXPECT_THAT(label("why").toStdString(), HasSubstr("100 B"));
    click(find("all", &find("io-by-fileCard")));
    EXPECT_EQ(rows().list().size(), 2U);
}

// In one of its scenes, garbage collection was planted under the fsyncs of Messages.
TEST_F(Summary, AStallIsExplainedWithItsTimeByCause)
{
    REQUIRE_CORPUS();
    drop(corpusPath("traces/stack/stalls.data"));
    clickEntry("findings", "garbage");
    EXPECT_THAT(label("why").toStdString(), testing::AllOf(HasSubstr("Messages"), HasSubstr("store.db")));
    EXPECT_TRUE(find("shares").isVisible());
    EXPECT_THAT(find("shares").accessibleName().toLower().toStdString(), testing::ContainsRegex("gc|garbage"));
    EXPECT_TRUE(find("advice").isVisible());
}

TEST_F(Summary, ACommandLeadsUpToItsFileAndAppAndBackDown)
{
    REQUIRE_CORPUS();
    drop(corpusPath("traces/stack/stalls.data"));
    showTable("Commands");
    applyFilter("send_ns > 57.15s && size_bytes == 128K");
    clickCell(rows(), cell(0, "tag"));
    follow("File · ");
    EXPECT_EQ(session().current().table->name, "io-by-file");
    EXPECT_THAT(label("why").toStdString(), HasSubstr("MediaScanner"));
    follow("request");
    follow("command");
    EXPECT_EQ(session().current().table->name, "ufs-commands");
}

// No event of the sample names the file of fio's direct I/O, which is most of its bytes.
TEST_F(Summary, NoFileLeadsWhenMostIoNamesNone)
{
    drop(sample());
    EXPECT_TRUE(card("io-by-file").item(0)->text().startsWith("Unnamed disk I/O"));
}

TEST_F(Summary, SaysWhatIsMissing)
{
    PerfFile lossy = benchFile();
    lossy.lost(3 * second + 5, 0, 1234);
    drop(folder.write("lossy.data", lossy.bytes()));
    EXPECT_FALSE(entries("missing", "block").isEmpty());
    clickEntry("missing", "1,234");
    EXPECT_TRUE(find<QTextBrowser>("facts").isVisible());
}

}  // namespace
}  // namespace tracelane::test
