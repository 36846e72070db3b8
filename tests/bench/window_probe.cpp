#include "core/query/statistics.h"
#include "tests/bench/probes.h"
#include "tests/bench/process.h"
#include "ui/session/latest_job.h"
#include "ui/session/settle.h"
#include "ui/timeline/views/lane_view.h"
#include "ui/window/early_read.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QTimer>
#include <QWheelEvent>
#include <unistd.h>
#include <utility>

namespace tracelane::bench {
namespace {

template <typename Widget>
Widget& childNamed(const QObject& parent, const char* name = "")
{
    auto* child = parent.findChild<Widget*>(*name != '\0' ? QString(name) : QString());
    if (!child)
        throw std::runtime_error(std::string("the window has no ") + name);
    return *child;
}

void runEventsFor(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

// The longest that the event loop went without a turn.
class StallWatch {
public:
    StallWatch()
    {
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.callOnTimeout([this] {
            const double now = nowSeconds();
            longest_ = std::max(longest_, now - std::exchange(last_, now));
        });
        timer_.start(2);
    }

    double take()
    {
        runEventsFor(10);
        return std::exchange(longest_, 0);
    }

private:
    QTimer timer_;
    double last_ = nowSeconds();
    double longest_ = 0;
};

class WindowProbe : public QObject {
public:
    WindowProbe(std::filesystem::path recording, double launched, std::shared_ptr<ui::EarlyRead> early)
        : recording_(std::move(recording)), launched_(launched),
          lanes_(*childNamed<QAbstractItemView>(window_, "lanes").viewport())
    {
        window_.adopt(std::move(early));
        window_.installEventFilter(this);
        lanes_.installEventFilter(this);
        window_.resize(1920, 1080);
        window_.show();
    }

    void measureLoad()
    {
        window_.openFile(recording_);
        StallWatch watch;
        ui::settle();
        printFigure("everything_seconds", nowSeconds() - launched_);
        if (!firstEventsShown_ || !lanesDrawn_ || !ready_ || !window_.session().presentation()->isComplete)
            throw std::runtime_error("the recording did not open");
        printFigure("first_events_seconds", *firstEventsShown_ - launched_);
        printFigure("lanes_seconds", *lanesDrawn_ - launched_);
        printFigure("ready_seconds", *ready_ - launched_);
        noteStall("load", watch.take());
        printFigure("window_bytes", privateBytes(getpid()));
    }

    // Zooms from the whole trace to a few commands and back, panning on the way. Gives the 99th percentile.
    std::int64_t slowFrameNs()
    {
        std::vector<std::int64_t> framesNs;
        const auto frame = [&](QPoint turn, Qt::KeyboardModifiers keys) {
            const QPointF pointer(lanes_.width() * 0.6, lanes_.height() * 0.5);
            QWheelEvent wheel(pointer, lanes_.mapToGlobal(pointer), {}, turn, {}, keys, Qt::NoScrollPhase, false);
            const int paintsBefore = paints_;
            const double start = nowSeconds();
            QApplication::sendEvent(&lanes_, &wheel);
            QApplication::processEvents();
            if (paints_ != paintsBefore)
                framesNs.push_back(std::llround((nowSeconds() - start) * 1e9));
            runEventsFor(4);
        };
        constexpr TimeNs narrowest = 100'000;
        int steps = 0;
        for (; window_.session().view().duration() > narrowest && steps < 400; ++steps) {
            frame({0, 60}, Qt::ControlModifier);
            frame({steps % 2 == 0 ? 120 : -120, 0}, Qt::NoModifier);
        }
        for (int step = 0; step < steps; ++step)
            frame({0, -60}, Qt::ControlModifier);
        if (std::cmp_less(framesNs.size(), steps * 2))
            throw std::runtime_error("the wheel did not redraw the lanes");
        return distributionOf(framesNs).p99;
    }

    // The worse of two views: the lanes as they open, and the heat map above the threads' states.
    void measureFrames()
    {
        const std::int64_t atFirst = slowFrameNs();
        window_.session().changeState([](ViewState& state) { state.lanes.pinned = {"ufs/0/latency-map"}; });
        for (const std::string_view group : {threadGroup, cpuGroup})
            childNamed<ui::LaneView>(window_).showLane(std::string(group));
        window_.session().zoomTo(window_.session().homeView());
        ui::settle();
        printFigure("frame_p99_seconds", static_cast<double>(std::max(atFirst, slowFrameNs())) / 1e9);
    }

    void measureStalls()
    {
        const auto during = [this](const char* name, const auto& work) {
            StallWatch watch;
            work();
            ui::settle();
            noteStall(name, watch.take());
        };
        const auto change = [this](const auto& how) { return [this, how] { window_.session().changeState(how); }; };
        during("filter", change([](ViewState& state) { state.filter = "opcode == 0x28 || cpu == 1"; }));
        during("unfilter", change([](ViewState& state) { state.filter.clear(); }));
        during("sort", change([](ViewState& state) { state.tables["events"].sortColumn = "comm"; }));
        during("select", [this] { window_.session().setSelection({.areas = {{window_.session().homeView()}}}); });
        during("export", [this] {
            childNamed<QAction>(window_, "exportRows").trigger();
            ui::settle();
            childNamed<QAbstractButton>(window_, "export").click();
            runEventsFor(100);
            auto& chooser = childNamed<QFileDialog>(window_);
            emit chooser.fileSelected("/dev/null");
            chooser.close();
            runEventsFor(500);
            childNamed<QAbstractButton>(window_, "cancelExport").click();
        });
        during("cancel", [this] {
            window_.openFile(recording_);
            runEventsFor(200);
            childNamed<QAbstractButton>(window_, "cancelLoad").click();
        });
        printFigure("stall_seconds", longestStall_);
    }

protected:
    // Each moment is the end of the first paint that shows it.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (watched == &lanes_ && event->type() == QEvent::Paint && window_.session().presentation() && paints_++ == 0)
            noteAfterPaint(firstEventsShown_);
        if (watched == &window_ && event->type() == QEvent::UpdateRequest && !ready_ && areLanesReady()) {
            noteAfterPaint(lanesDrawn_);
            if (areCardsFilled())
                noteAfterPaint(ready_);
        }
        return false;
    }

private:
    void noteAfterPaint(std::optional<double>& moment)
    {
        QMetaObject::invokeMethod(this, [&moment] { moment = moment.value_or(nowSeconds()); }, Qt::QueuedConnection);
    }

    // Whether the analyses' lanes are there, and every lane on screen has its summary. Only a preview lacks processes.
    bool areLanesReady()
    {
        const PresentationPtr& shown = window_.session().presentation();
        const auto isSummarised = [](const ui::LaneNode* node) { return !node->lane || node->lane->isSummarised(); };
        return shown && !shown->processes.empty() &&
               std::ranges::all_of(childNamed<ui::LaneView>(window_).rows().shown(), [&](const ui::LaneRow& row) {
                   return isSummarised(row.node) &&
                          (!row.isCollapsed || std::ranges::all_of(row.node->activityLanes(), isSummarised));
               });
    }

    // The Summary is the page in front. Its findings, and what the recording lacks, count as "everything".
    bool areCardsFilled()
    {
        return std::ranges::all_of(
            std::array{"phasesCard", "io-by-processCard", "io-by-fileCard"}, [this](const char* name) {
                const auto* card = window_.findChild<QWidget*>(name);
                return card && card->isVisible() && !childNamed<QLabel>(*card, "reason").text().startsWith("Analysing");
            });
    }
    void noteStall(const std::string& name, double seconds)
    {
        printFigure(name + "_stall_seconds", seconds);
        longestStall_ = std::max(longestStall_, seconds);
    }

    std::filesystem::path recording_;
    double launched_;
    int paints_ = 0;
    std::optional<double> firstEventsShown_;
    std::optional<double> lanesDrawn_;
    std::optional<double> ready_;
    double longestStall_ = 0;
    ui::MainWindow window_;
    QWidget& lanes_;
};

}  // namespace

void probeWindow(const std::filesystem::path& recording, double launched)
{
    auto early = ui::EarlyRead::start(recording);
    int argumentCount = 1;
    std::string name = "tracelane";
    char* arguments = name.data();
    const QApplication application(argumentCount, &arguments);
    {
        WindowProbe probe(recording, launched, std::move(early));
        probe.measureLoad();
        probe.measureFrames();
        probe.measureStalls();
    }
    ui::LatestJob::shutDown();
}

}  // namespace tracelane::bench
