#include "tests/support/stand_in_phone.h"
#include "tests/ui/features/feature_fixture.h"

#include <QPushButton>

namespace tracelane::test {
namespace {

class Recording : public FeatureTest {
protected:
    static constexpr TimeNs second = 1'000'000'000;

    static bool soon(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 30'000); }

    void readAt(TimeNs time)
    {
        constexpr std::uint64_t disk = 65 << 20;
        const auto at = static_cast<std::uint64_t>(time);
        phone.produce(0, {{at, 700, "block_rq_issue", {disk, at / second * 8, 8, 4096}, "R"},
                          {at + 300'000, 700, "block_rq_complete", {disk, at / second * 8, 8}, "R"}});
    }

    [[nodiscard]] bool showsOnlyTheReadAt(TimeNs time)
    {
        const PresentationPtr& shown = session().presentation();
        return shown && shown->document->trace().range() == TimeRange{time, time + 300'000};
    }

    void startRecording()
    {
        trigger("record");
        retype("recordFile", QString::fromStdString(file));
        ASSERT_TRUE(soon([&] { return find("startRecording").isEnabled(); }));
        find<QPushButton>("startRecording").click();
    }

    StandInPhone phone;
    std::filesystem::path file = folder.path() / "live.dat";
};

TEST_F(Recording, FollowsTheEndUntilPannedAndOpensTheWholeAtStop)
{
    const auto before = phone.settings();
    readAt(100 * second);
    startRecording();
    ASSERT_TRUE(soon([&] { return showsOnlyTheReadAt(100 * second); }));

    // An hour later, the window holds no more than it did.
    readAt(3700 * second);
    ASSERT_TRUE(soon([&] { return showsOnlyTheReadAt(3700 * second); }));
    EXPECT_TRUE(session().view().contains(3700 * second));
    EXPECT_EQ(table("block-requests").rowCount, 1U);
    EXPECT_THAT(session().peekState().lanes.collapsedGroups,
                testing::ElementsAre(testing::Pair(testing::EndsWith("rates and addresses"), false)));
    find("statisticsPanel").raise();
    EXPECT_TRUE(soon([&] { return find<QLabel>("scope").text().startsWith("Around the view"); }));
    QObject watch;
    QObject::connect(&session(), &ui::Session::presentationChanged, &watch,
                     [this] { EXPECT_TRUE(find("findingsCard").isVisible()); });
    readAt(3701 * second);
    ASSERT_TRUE(soon([&] { return table("block-requests").rowCount == 2; }));
    session().disconnect(&watch);
    auto& follow = find<QAction>("followRecording");
    EXPECT_TRUE(follow.isChecked());

    const TimeRange earlier{99 * second, 101 * second};
    session().setView(earlier);
    EXPECT_FALSE(follow.isChecked());
    readAt(3800 * second);
    ASSERT_TRUE(soon([&] { return showsOnlyTheReadAt(100 * second); }));
    EXPECT_EQ(session().view(), earlier);

    follow.trigger();
    ASSERT_TRUE(soon([&] { return showsOnlyTheReadAt(3800 * second); }));

    find<QAction>("record").trigger();
    ASSERT_TRUE(soon([&] { return session().presentation()->document->trace().size() == 8; }));
    EXPECT_EQ(window.currentPath(), file);
    EXPECT_TRUE(session().view().contains(100 * second));
    EXPECT_FALSE(find("recordStrip").isVisible());
    EXPECT_EQ(phone.settings(), before);
}

TEST_F(Recording, SaysWhatStandsInTheWay)
{
    phone.put("devices", "A1B2 unauthorized\n");
    trigger("record");
    EXPECT_THAT(find<QLabel>("recordObstacle").text().toStdString(), testing::HasSubstr("Allow USB debugging"));
    EXPECT_FALSE(find("startRecording").isEnabled());

    phone.put("devices", "A1B2 device\n");
    phone.put("uid", "2000\n");
    startRecording();
    ASSERT_TRUE(soon([&] { return !messages.isEmpty(); }));
    EXPECT_THAT(lastMessage(), testing::HasSubstr("tracing needs root"));
    EXPECT_FALSE(exists(file));
}

}  // namespace
}  // namespace tracelane::test
