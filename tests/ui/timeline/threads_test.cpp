#include "core/readers/reader.h"
#include "tests/support/files.h"
#include "tests/ui/timeline/timeline_fixture.h"

namespace tracelane::ui {
namespace {

// The timeline on a recording with scheduler events and planted stalls.
class StalledThreads : public Timeline {
protected:
    void SetUp() override
    {
        REQUIRE_CORPUS();
        static const PresentationPtr stalls =
            present(std::make_shared<const Document>(readTrace(test::corpusPath("traces/stack/stalls.data"))));
        open(stalls);
    }

    [[nodiscard]] static Value cell(Item item, const char* column)
    {
        return item.table->findColumn(column)->get(item.row);
    }

    [[nodiscard]] std::vector<LaneItem> brightItems(const std::string& id)
    {
        settle();
        const LaneItems& items = view.frameOf(model.find(id))->layers.bright->items();
        std::vector<LaneItem> all(items.size());
        items.read(0, all);
        return all;
    }
};

TEST_F(StalledThreads, RunningSlicesAreFilteredAndPickedAsTheirThreads)
{
    panel.showLane("sched/0");
    const std::vector<LaneItem> all = brightItems("sched/0");
    const LaneItem longest = std::ranges::max(all, {}, [](const LaneItem& item) { return item.end - item.start; });
    const Item slice{model.find("sched/0")->lane->lane().table.get(), longest.row};
    const std::string label = model.find("sched/0")->lane->label(longest);
    const auto isOwn = [&](const LaneItem& item) { return cell({slice.table, item.row}, "tid") == cell(slice, "tid"); };
    session.zoomTo({longest.start, longest.end});
    click(at("sched/0", (longest.start + longest.end) / 2));
    EXPECT_EQ(session.current(), slice);
    session.setCurrent({});

    session.changeState([](ViewState& state) { state.hiddenTypes = {"sched:sched_switch"}; });
    EXPECT_EQ(brightItems("sched/0").size(), all.size());
    session.changeState([&](ViewState& state) { state.filter = "tid == " + label.substr(label.rfind(' ') + 1); });
    const std::vector<LaneItem> kept = brightItems("sched/0");
    EXPECT_TRUE(std::ranges::all_of(kept, isOwn));
    EXPECT_EQ(std::ssize(kept), std::ranges::count_if(all, isOwn));
}

TEST_F(StalledThreads, AThreadHasItsStatesBelowIt)
{
    panel.showLane("Threads");
    settle();
    const std::vector<LaneRow> rows = view.rows().shown();
    const auto states = std::ranges::find_if(rows, [](const LaneRow& row) { return row.node->isThreadDetail(); });
    ASSERT_NE(states, rows.end());
    const IndexedLane& lane = *states->node->lane;
    const ThreadId thread = states->node->parent->task->threads.front();
    EXPECT_EQ(cell({lane.lane().table.get(), lane.items()[0].row}, "tid").integer(),
              session.presentation()->document->trace().threads()[thread].tid);
}

TEST_F(StalledThreads, ChoosingAStallGathersItsLanesUntilEscape)
{
    const std::vector<std::string> before = shownIds();
    const Item stall{table("stalls"), 0};
    session.setCurrent(stall);
    settle();
    const TimeRange span = stall.table->span(stall.row);
    EXPECT_EQ(session.view().united(span), session.view());
    EXPECT_LT(session.view().duration(), 2 * span.duration());
    ASSERT_EQ(view.rows().shown().front().node, model.evidenceGroup());

    const std::string victim(model.evidenceGroup()->children.at(1)->id);
    click(at(victim, (span.start + span.end) / 2));
    EXPECT_EQ(cell(session.current(), "tid"), cell(stall, "tid"));
    EXPECT_TRUE(model.evidenceGroup()) << "it stays while its items are looked at";
    press(Qt::Key_Escape);
    EXPECT_EQ(shownIds(), before);
}

}  // namespace
}  // namespace tracelane::ui
