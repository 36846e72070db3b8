#include "ui/window/status_bar.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace tracelane::ui {

StatusBar::StatusBar(Session& session, QWidget* parent)
    : QStatusBar(parent), session_(session), summary_(makeLabel()), problems_(makeFlatButton("problems", {})),
      countJob_(new LatestJob(this))
{
    setSizeGripEnabled(false);
    summary_->setObjectName("summary");
    summary_->setMinimumWidth(1);
    summary_->setIndent(4);
    problems_->setAccessibleName(tr("Problems of the recording"));
    problems_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addPermanentWidget(summary_, 1);
    addPermanentWidget(problems_);
    setMinimumHeight(problems_->sizeHint().height() + 6);  // So that the window's content never jumps.

    connect(problems_, &QToolButton::clicked, this, &StatusBar::problemsRequested);
    for (const auto signal : {&Session::presentationChanged, &Session::presentationExtended})
        connect(&session, signal, this, &StatusBar::showProblems);
    connect(&session, &Session::selectionChanged, this, &StatusBar::refresh);
    connect(&session, &Session::matchesChanged, this, &StatusBar::refresh);
    showProblems();
}

void StatusBar::addProgress(const LatestJob& job, const QString& title, const QString& buttonName,
                            std::function<void()> cancel)
{
    constexpr int steps = 1000;
    QLabel* stage = makeLabel();
    auto* bar = new QProgressBar;
    bar->setAccessibleName(title);
    bar->setTextVisible(false);
    bar->setFixedSize(160, 12);
    QToolButton* button = makeFlatButton(buttonName, tr("Cancel"));
    button->setAutoRaise(false);
    auto* box = new QWidget;
    QBoxLayout* layout = stackVertically(box, {stage, bar, button});
    layout->setDirection(QBoxLayout::LeftToRight);
    layout->setSpacing(8);
    addPermanentWidget(box);
    box->hide();

    connect(button, &QToolButton::clicked, this, std::move(cancel));
    connect(&job, &LatestJob::runningChanged, box, [=](bool running) {
        stage->setText(title + "…");
        bar->setRange(0, 0);
        box->setVisible(running);
    });
    connect(&job, &LatestJob::progressed, box, [=](const QString& name, double fraction) {
        stage->setText(name + "…");
        bar->setRange(0, steps);
        bar->setValue(qRound(fraction * steps));
    });
}

void StatusBar::refresh()
{
    countJob_->cancel();
    showSummary(std::nullopt);
    if (!session_.presentation() || session_.selection().empty())
        return;
    countJob_->start(
        [shown = session_.presentation(), selection = session_.selection()](const Job& job) {
            return selectedRows(*shown, selection, *shown->document->events(), job).size();
        },
        [this](std::size_t count) { showSummary(count); });
}

void StatusBar::showSummary(std::optional<std::size_t> selected)
{
    QStringList parts;
    if (const PresentationPtr& shown = session_.presentation()) {
        const Trace& trace = shown->document->trace();
        const QString events = countText(trace.size(), "event");
        parts << (trace.info().isPreview ? tr("The first %1").arg(events)
                  : session_.isLive()    ? tr("%1 around the view").arg(events)
                                         : events);
        parts << qString(displayDuration(static_cast<double>(trace.range().duration())));
        if (const std::optional<RowSet> matches = session_.matches(*shown->document->events()))
            parts << (session_.filter().empty() ? tr("%1 shown") : tr("%1 matching")).arg(countText(matches->size()));
        if (selected)
            parts << tr("%1 selected").arg(countText(*selected));
    }
    summary_->setText(parts.join(QStringLiteral(" · ")));
}

void StatusBar::showProblems()
{
    const PresentationPtr& shown = session_.presentation();
    problems_->setVisible(shown && !shown->problems.empty());
    if (!shown || shown->problems.empty())
        return;
    QStringList warnings;
    QStringList notes;
    for (const Problem& problem : shown->problems)
        (problem.severity == Severity::Warning ? warnings : notes) << plainText(problem.message);

    QString text = countText(static_cast<std::uint64_t>(notes.size()), "note");
    if (!warnings.isEmpty()) {
        text = fontMetrics().elidedText(warnings.first().section(". ", 0, 0), Qt::ElideRight, 480).replace('&', "&&");
        if (warnings.size() > 1)
            text = tr("%1 (and %2 more)").arg(text, QString::number(warnings.size() - 1));
    }
    problems_->setText(text);
    problems_->setIcon(icon(warnings.isEmpty() ? "info" : "warning"));
    problems_->setToolTip(plainToolTip((warnings + notes).mid(0, 8).join("\n\n")));
}

}  // namespace tracelane::ui
