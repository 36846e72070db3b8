#include "ui/panels/statistics_panel.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/node_tree.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/refresher.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>

namespace tracelane::ui {

StatisticsPanel::StatisticsPanel(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), scope_(makeLabel()),
      tree_(new NodeTree(tr("Statistics"), {tr("Measure"), tr("Value")})), body_(new Placeholder(tree_)),
      job_(new LatestJob(this)), reportJob_(new LatestJob(this)),
      refresher_(new Refresher(*this, [this] { refresh(); }))
{
    setObjectName("statistics");
    scope_->setObjectName("scope");
    scope_->setWordWrap(true);
    scope_->setMinimumWidth(1);
    tree_->setHeaderHidden(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree_->header()->resizeSection(1, fontMetrics().horizontalAdvance('0') * 11);
    tree_->setTextElideMode(Qt::ElideMiddle);
    QToolButton* copy = makeFlatButton("copyReport", tr("Copy"));
    copy->setAutoRaise(false);
    copy->setToolTip(tr("Copy these numbers as text, for a bug report"));
    auto* heading = new QWidget;
    auto* layout = new QHBoxLayout(heading);
    layout->setContentsMargins(6, 4, 4, 4);
    layout->addWidget(scope_, 1);
    layout->addWidget(copy, 0, Qt::AlignTop);
    stackVertically(this, {heading, body_})->setStretch(1, 1);

    for (const auto signal : {&Session::presentationChanged, &Session::selectionChanged, &Session::matchesChanged}) {
        connect(&session, signal, refresher_, &Refresher::request);
        connect(&session, signal, job_, &LatestJob::cancel);
        connect(&session, signal, reportJob_, &LatestJob::cancel);
    }
    for (const auto signal : {&Session::presentationExtended, &Session::timeDisplayChanged})
        connect(&session, signal, refresher_, &Refresher::request);
    // Numbers that are being replaced are greyed, if that takes long enough to be seen.
    auto* slow = new QTimer(this);
    slow->setSingleShot(true);
    connect(slow, &QTimer::timeout, this, [this] { tree_->setEnabled(!job_->isRunning()); });
    connect(job_, &LatestJob::runningChanged, this, [slow](bool running) { slow->start(running ? 150 : 0); });
    connect(job_, &LatestJob::failed, body_, &Placeholder::showReason);
    connect(reportJob_, &LatestJob::failed, this, &StatisticsPanel::message);
    connect(copy, &QToolButton::clicked, this, &StatisticsPanel::copyReport);
}

void StatisticsPanel::setInFront(bool isInFront)
{
    refresher_->setCovered(!isInFront);
}

void StatisticsPanel::start(LatestJob& job, const std::function<void(const QStringList&, std::vector<Node>)>& use)
{
    if (!session_.presentation())
        return;
    std::vector<RowRequest> requests;
    for (const std::string& name : operationTables(*session_.presentation()))
        requests.emplace_back(session_, name, session_.selection());
    requests.emplace_back(session_, "events", session_.selection());
    const bool isFiltered = std::ranges::any_of(requests, &RowRequest::followsFilter);
    job.start([requests](const Job& running) { return measure(requests, running); },
              [this, use, isFiltered](Measurement result) {
                  use(scopeLines(result.eventRange, isFiltered), std::move(result.nodes));
              });
}

QStringList StatisticsPanel::scopeLines(std::optional<TimeRange> eventRange, bool isFiltered) const
{
    const Selection& selection = session_.selection();
    QString what = session_.isLive() ? tr("Around the view, while recording") : tr("Whole recording");
    std::optional<TimeRange> range = eventRange;
    if (!selection.rows.empty()) {
        what = tr("Selection of %1").arg(countText(selection.rows.size(), selection.table->rowNoun));
    } else if (selection.areas.size() > 1) {
        what = tr("Selection of %1").arg(countText(selection.areas.size(), "range"));
    } else if (!selection.empty()) {
        const Selection::Area& area = selection.areas.front();
        what =
            area.laneIds.empty() ? tr("Selection") : tr("Selection on %1").arg(countText(area.laneIds.size(), "lane"));
        range = area.range;
    }
    QStringList lines{what};
    if (range) {
        lines.first() += ": " + qString(displayDuration(static_cast<double>(range->duration())));
        lines << tr("%1 to %2").arg(session_.timeText(range->start), session_.timeText(range->end));
    }
    if (!session_.filter().empty())
        lines << tr("Filter: %1").arg(plainText(session_.filter().text()));
    if (isFiltered && !session_.state().hiddenTypes.empty())
        lines << tr("Without %1").arg(countText(session_.state().hiddenTypes.size(), "hidden event type"));
    return lines;
}

void StatisticsPanel::refresh()
{
    // Measuring everything would hold up the analyses, and be done again after them.
    if (session_.presentation() && !session_.presentation()->isComplete && session_.selection().empty()) {
        scope_->clear();
        body_->showReason(tr("The statistics appear once the recording is analysed."));
        return;
    }
    start(*job_, [this](const QStringList& scope, std::vector<Node> nodes) {
        scope_->setText(scope.join('\n'));
        if (nodes.empty())
            body_->showReason(tr("There are no events here. Drag a range on the timeline to measure it."));
        else
            body_->showContent();
        tree_->setNodes(std::move(nodes));
    });
}

void StatisticsPanel::copyReport()
{
    start(*reportJob_, [this](const QStringList& scope, std::vector<Node> nodes) {
        const TraceInfo& info = session_.presentation()->document->trace().info();
        QStringList source{plainText(pathText(pathFromText(info.fileName).filename())), plainText(info.device),
                           plainText(info.kernel)};
        source.removeAll(QString());
        // The figures of each kind of operation would bury the totals.
        for (Node& node : nodes) {
            for (Node& line : node.children)
                line.children.clear();
        }
        QGuiApplication::clipboard()->setText(source.join(QStringLiteral(", ")) + '\n' + scope.join('\n') + "\n\n" +
                                              outline(nodes));
        emit message(tr("Copied the statistics."));
    });
}

}  // namespace tracelane::ui
