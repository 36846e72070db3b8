#include "ui/record/record_feature.h"

#include "ui/record/live_view.h"
#include "ui/record/record_dialog.h"
#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QLabel>
#include <QToolBar>

namespace tracelane::ui {

RecordFeature::RecordFeature(Shell& window)
    : QObject(&window), window_(window),
      record_(makeAction(this, "record", {}, QKeySequence("Ctrl+R"), &RecordFeature::recordOrStop)),
      follow_(makeAction(this, "followRecording", tr("Follow new events"), {},
                         [this](bool follows) { view_->setFollowing(follows); })),
      strip_(new QToolBar(tr("Recording"))), state_(makeLabel())
{
    window.addMenuAction(Shell::Menu::File, record_, false);
    window.addToolBarAction(record_);
    follow_->setCheckable(true);
    state_->setObjectName("recordState");
    state_->setContentsMargins(8, 0, 8, 0);
    state_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    strip_->setObjectName("recordStrip");
    strip_->setMovable(false);
    strip_->addAction(follow_);
    strip_->addWidget(state_);
    window.addToolBarBreak();
    window.addToolBar(strip_);
    connect(&clock_, &QTimer::timeout, this, &RecordFeature::showState);
    showState();
}

RecordFeature::~RecordFeature() = default;

void RecordFeature::recordOrStop()
{
    if (recorder_.joinable()) {
        recorder_.request_stop();
        stage_ = tr("Stopping");
        showState();
        return;
    }
    if (!dialog_) {
        dialog_ = new RecordDialog(&window_);
        connect(dialog_, &QDialog::accepted, this, [this] { start(dialog_->options()); });
    }
    dialog_->ask();
}

void RecordFeature::start(record::Options options)
{
    remarks_.clear();
    stage_ = tr("Preparing");
    // It outlasts any job, and must not be dropped as those are when the window closes.
    recorder_ = std::jthread([this, options = std::move(options)](const std::stop_token& stop) { run(options, stop); });
    clock_.start(std::chrono::milliseconds(250));
    showState();
}

void RecordFeature::run(const record::Options& options, const std::stop_token& stop)
{
    const auto post = [this](auto call) { QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection); };
    record::Listener listener;
    listener.remark = [&](const std::string& text) {
        post([this, text] {
            remarks_.append(QString::fromStdString(text));
            window_.showMessage(remarks_.join(' '), Shell::Tone::Warning);
        });
    };
    listener.stage = [&](std::string_view stage) { post([this, text = plainText(stage)] { stage_ = text; }); };
    listener.started = [&](const std::shared_ptr<record::Recording>& recording, const std::string& /*summary*/) {
        post([this, recording, file = options.output] {
            stage_.clear();
            recording_ = recording;
            view_ = std::make_unique<LiveView>(window_, recording, file);
            connect(view_.get(), &LiveView::changed, this, &RecordFeature::showState);
        });
    };
    try {
        post([this, file = options.output, outcome = record::record(options, listener, stop)] {
            end();
            openRecorded(file, outcome);
        });
    } catch (const Cancelled&) {
        post([this] { end(); });
    } catch (const std::exception& failure) {
        post([this, text = plainText(failure.what())] {
            end();
            window_.showMessage(text, Shell::Tone::Failure);
        });
    }
}

void RecordFeature::end()
{
    recorder_.join();
    clock_.stop();
    view_.reset();
    releaseInBackground(std::move(recording_));
    showState();
}

void RecordFeature::openRecorded(const std::filesystem::path& file, const record::Outcome& outcome)
{
    // Bookmarks, the filter and the like stay. A view that shows everything goes on showing everything.
    const bool wasWatched = window_.currentPath() == file;
    if (wasWatched)
        window_.session().setView(window_.session().viewLimits());
    window_.open({.path = file, .keepView = wasWatched});
    const QString summary = tr("%1: %2").arg(plainText(pathText(file.filename())), plainText(outcome.summary()));
    if (outcome.failure)
        window_.showMessage(QString::fromUtf8(outcome.failure->what()) + ' ' + summary, Shell::Tone::Failure);
    else if (!remarks_.isEmpty() || outcome.totals.hasLoss())
        window_.showMessage(summary + ' ' + remarks_.join(' '), Shell::Tone::Warning);
    else
        window_.showMessage(summary);
}

void RecordFeature::showState()
{
    const bool isRunning = recorder_.joinable();
    if (const QString text = isRunning ? tr("Stop Recordin&g") : tr("Recor&d a Phone…"); record_->text() != text) {
        record_->setText(text);
        record_->setIconText(isRunning ? tr("Stop") : tr("Record"));
        record_->setIcon(icon(isRunning ? "stop" : "record"));
    }
    record_->setEnabled(!isRunning || !recorder_.get_stop_token().stop_requested());
    follow_->setEnabled(view_ && view_->isShown());
    follow_->setChecked(view_ && view_->isShown() && view_->isFollowing());
    strip_->setVisible(isRunning);
    if (!recording_ || !stage_.isEmpty()) {
        state_->setText(stage_ + QStringLiteral("…"));
        return;
    }
    const record::Recording::Totals totals = recording_->totals();
    const TimeNs seconds = totals.range.duration() / 1'000'000'000;
    QString text = tr("Recording for %1:%2, %3")
                       .arg(seconds / 60)
                       .arg(seconds % 60, 2, 10, QChar('0'))
                       .arg(plainText(counted(totals.events, "event")));
    if (totals.hasLoss())
        text += totals.hasUncountedLoss ? tr(", some lost") : tr(", %1 lost").arg(plainText(displayCount(totals.lost)));
    state_->setText(
        follow_->isEnabled()
            ? tr("%1. Until you stop, the tables and statistics cover only the time around the view.").arg(text)
            : text);
}

}  // namespace tracelane::ui
