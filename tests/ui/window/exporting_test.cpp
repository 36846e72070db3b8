#include "tests/ui/window/bench_fixture.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>
#include <nlohmann/json.hpp>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Exporting : public BenchTest {
protected:
    void begin() { press(QKeySequence("Ctrl+E")); }
    QString button(const QString& name) { return find<QAbstractButton>(name).text().remove('&'); }

    // Answers the file dialog's question about an existing file.
    void replace(const std::filesystem::path& target, bool waits)
    {
        click("export");
        QTimer::singleShot(0, &window, [this] { find<QMessageBox>().button(QMessageBox::Yes)->click(); });
        chooseFile(target, waits);
    }
};

TEST_F(Exporting, ARangeOnOneLaneHasAColumnForEachField)
{
    const int y = laneRect("cpu/1").center().y();
    drag(*find<QAbstractItemView>("lanes").viewport(), {xOf(2 * second - 200 * milli), y},
         {xOf(2 * second + 200 * milli), y});
    begin();
    EXPECT_EQ(button("export"), "Export 20 events…");
    const auto cells = parseCsv(finishExport());
    ASSERT_EQ(cells.size(), 21U);
    EXPECT_THAT(cells[0], ElementsAre("ts_ns", "cpu", "pid", "tid", "comm", "event", "dev_name", "str_t", "tag",
                                      "doorbell", "transfer_len", "intr", "lba", "opcode", "group_id"));
    EXPECT_THAT(cells[2], ElementsAre("2001101000", "1", "0", "0", "swapper", "ufs:ufshcd_command", "1d84000.ufshc",
                                      "1", "1", "0", "4096", "0", "1024", "42", "0"));
    EXPECT_TRUE(messages.value(0).startsWith("Wrote 20 events to "));
}

TEST_F(Exporting, EachPartWritesTheRowsThatItPromises)
{
    selectOnRuler({2 * second - 200 * milli, 2 * second + 200 * milli});
    applyFilter("cpu == 0");
    for (const auto& [part, count] :
         {std::pair("selectedMatches", 20), {"selection", 40}, {"matches", 43}, {"everything", 83}}) {
        begin();
        EXPECT_TRUE(button(part).endsWith(QString(": %1 events").arg(count))) << part;
        click(part);
        EXPECT_EQ(std::ssize(parseCsv(finishExport())), count + 1) << part;
    }
}

TEST_F(Exporting, TheBurstThatIsInView)
{
    showTable("Commands");
    press(Qt::Key_BracketRight);
    begin();
    click("inView");
    EXPECT_TRUE(find<QPushButton>("export").isDefault());
    const auto cells = parseCsv(finishExport());
    ASSERT_EQ(cells.size(), 21U);
    EXPECT_THAT(cells[20], testing::Contains("READ_10"));
}

TEST_F(Exporting, TheBurstThatWasSteppedToIsTheDefault)
{
    press(Qt::Key_BracketRight);
    press(Qt::Key_BracketRight);
    begin();
    EXPECT_EQ(button("burst"), "This burst: 40 events");
    const auto cells = parseCsv(finishExport());
    ASSERT_EQ(cells.size(), 41U);
    EXPECT_EQ(cells[1][0], "2000000000");
}

TEST_F(Exporting, PickedRowsInEveryFormat)
{
    rows().setFocus();
    press(Qt::Key_End);
    press(QKeySequence("Shift+Up"));
    begin();
    click("forExcel");
    const std::string csv = finishExport();
    EXPECT_THAT(csv, testing::StartsWith("\xef\xbb\xbfts_ns,"));
    EXPECT_EQ(parseCsv(csv).at(2).back(), "'" + awkwardText);

    begin();
    QTest::keyClick(&find("format"), Qt::Key_Down);
    const std::vector<std::string> objects = splitLines(finishExport());
    ASSERT_EQ(objects.size(), 2U);
    EXPECT_EQ(nlohmann::json::parse(objects[1])["fields"]["words"], awkwardText);

    begin();
    QTest::keyClick(&find("format"), Qt::Key_End);
    EXPECT_THAT(splitLines(finishExport()).at(1), HasSubstr("3.000000: test:note: =1+1 <b>&x</b>,\"é\"\\x1b[31m"));
}

TEST_F(Exporting, ATableAsItIsShown)
{
    showTable("UFS commands");
    clickHeading("latency_ns");
    const auto latency = static_cast<std::size_t>(columnOf("latency_ns"));
    begin();
    click("asShown");
    const auto cells = parseCsv(finishExport());
    ASSERT_EQ(cells.size(), 41U);
    EXPECT_EQ(cells[0].at(latency), "latency_ns");
    EXPECT_EQ(cells[1].at(latency), "12000000");
}

TEST_F(Exporting, TheSelectedLanesAsChromeJson)
{
    selectOnRuler({2 * second - 200 * milli, 2 * second + 200 * milli});
    for (const auto& [part, reads] : {std::pair("selection", 0), {"everything", 20}}) {
        trigger("exportLanes");
        click(part);
        const nlohmann::json events = nlohmann::json::parse(finishExport()).at("traceEvents");
        const auto spansOf = [&](const std::string& name) {
            return std::ranges::count_if(events, [&](const nlohmann::json& event) {
                return event.at("ph") == "X" && event.at("name").get<std::string>().ends_with(name);
            });
        };
        EXPECT_EQ(spansOf("WRITE_10"), 20);
        EXPECT_EQ(spansOf("READ_10"), reads);
    }
}

TEST_F(Exporting, NeverOverTheRecording)
{
    begin();
    replace(file, true);
    EXPECT_TRUE(find("messageBanner").isVisible());
    EXPECT_EQ(readFile(file), benchFile().bytes());
}

TEST_F(Exporting, CancelLeavesAWholeFileAndNoOther)
{
    drop(sample());
    const std::filesystem::path target = folder.write("old.csv", "old");
    begin();
    replace(target, false);
    click("cancelExport");
    // The worker may have been quicker than the click.
    const std::string left = readFile(target);
    EXPECT_TRUE(left == "old" || parseCsv(left).size() == 6568) << left.size();
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
    EXPECT_FALSE(find("messageBanner").isVisible());
}

}  // namespace
}  // namespace tracelane::test
