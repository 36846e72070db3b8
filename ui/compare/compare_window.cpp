#include "ui/compare/compare_window.h"

#include "core/document/source.h"
#include "ui/compare/aligned_timelines.h"
#include "ui/compare/compared_plots.h"
#include "ui/compare/compared_tables.h"
#include "ui/models/value_text.h"
#include "ui/report/report_feature.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <ranges>

namespace tracelane::ui {
namespace {

QStringList warningsOf(const Presentation& presentation)
{
    QStringList warnings;
    for (const Problem& problem : presentation.problems) {
        if (problem.severity == Severity::Warning)
            warnings << qString(problem.message);
    }
    return warnings;
}

// The verdict, then the changes that weigh most.
QString conclusionHtml(const Conclusion& conclusion)
{
    constexpr std::size_t mostChanges = 4;
    const auto toned = [](const QString& html, Verdict verdict) {
        const std::optional<Tone> tone = toneOf(verdict);
        return tone ? QStringLiteral("<span style='color:%1'>%2</span>").arg(toneColor(*tone).name(), html) : html;
    };
    QString html = "<big><b>" + toned(htmlText(conclusion.headline), conclusion.verdict) + "</b></big>";
    for (const NotableChange& change : conclusion.changes | std::views::take(mostChanges)) {
        html += "<br><b>" + toned(capitalised(qString(verdictName(change.verdict))), change.verdict) + "</b>&nbsp; " +
                htmlText(change.sentence);
    }
    return html;
}

}  // namespace

CompareWindow::CompareWindow(const ViewState& state, QWidget* parent)
    : QWidget(parent, Qt::Window), notes_(state.notes), captions_{new QLabel, new QLabel}, status_(makeLabel()),
      tables_(new ComparedTables), plots_(new ComparedPlots), timelines_(new AlignedTimelines(state.lanes)),
      job_(new LatestJob(this))
{
    setObjectName("comparison");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Comparison"));
    addAction(makeAction(this, "closeComparison", tr("Close"), QKeySequence::Close, [this] { close(); }));

    auto* summary = new QSplitter;
    summary->addWidget(tables_);
    summary->addWidget(plots_);
    summary->setSizes({780, 570});
    auto* tabs = new QTabWidget;
    tabs->setDocumentMode(true);
    tabs->addTab(summary, tr("&Summary"));
    tabs->addTab(timelines_, tr("&Timelines"));
    status_->setObjectName("status");
    status_->setWordWrap(true);
    status_->setMargin(4);
    status_->hide();
    auto* content = new QWidget;
    auto* verdict = new QLabel;
    verdict->setObjectName("verdict");
    verdict->setTextFormat(Qt::RichText);
    verdict->setWordWrap(true);
    verdict->setContentsMargins(9, 9, 9, 0);
    verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);
    connect(tables_, &ComparedTables::concluded, verdict,
            [verdict](const Conclusion& conclusion) { verdict->setText(conclusionHtml(conclusion)); });
    stackVertically(content, {verdict, makeHeader(), tabs, status_})->setStretch(2, 1);
    body_ = new Placeholder(content);
    stackVertically(this, {body_});
    resize((parent->size() * 0.9).boundedTo({1400, 1000}).expandedTo({900, 600}));

    connect(job_, &LatestJob::failed, this, &CompareWindow::loadFailed);
    connect(job_, &LatestJob::progressed, this, [this](const QString& stage, double fraction) {
        body_->showReason(tr("%1… %2%").arg(stage).arg(qRound(fraction * 100)));
    });
}

CompareWindow::~CompareWindow()
{
    // The panels go first, so that the last reference is the one that a worker drops.
    delete body_;
    for (ComparedSide& side : sides_)
        releaseInBackground(std::move(side.presentation));
}

QWidget* CompareWindow::makeHeader()
{
    auto* swap = new QPushButton(tr("S&wap"));
    swap->setObjectName("swap");
    connect(swap, &QPushButton::clicked, this, [this] { setSides({sides_[1], sides_[0]}); });
    auto* report = new QPushButton(tr("Export &report…"));
    report->setObjectName("exportComparison");
    connect(report, &QPushButton::clicked, this, [this] {
        exportReport(this, {{sides_[0].run(), sides_[1].run()}, notes_},
                     [this](const QString& text, Shell::Tone /*tone*/) {
                         status_->setText(text);
                         status_->show();
                     });
    });
    auto* header = new QWidget;
    auto* layout = new QGridLayout(header);
    layout->setVerticalSpacing(2);
    for (QLabel* caption : captions_) {
        caption->setObjectName("runCaption");
        caption->setTextFormat(Qt::RichText);
        caption->setMinimumWidth(1);
        layout->addWidget(caption, caption == captions_[0] ? 0 : 1, 0);
    }
    layout->addWidget(swap, 0, 1, 2, 1);
    layout->addWidget(report, 0, 2, 2, 1);
    layout->setColumnStretch(0, 1);
    return header;
}

void CompareWindow::setSides(ComparedSides sides)
{
    sides_ = std::move(sides);
    for (std::size_t side = 0; side < sides_.size(); ++side) {
        const Presentation& presentation = *sides_[side].presentation;
        const QStringList warnings = warningsOf(presentation);
        QStringList facts{qString(sides_[side].run().label()), plainText(presentation.document->trace().info().kernel)};
        if (!warnings.isEmpty())
            facts << tr("⚠ %1").arg(warnings.join(' '));
        facts.removeAll(QString());
        captions_[side]->setText(sideCaption(side, facts.join(QStringLiteral("  ·  "))));
        captions_[side]->setToolTip(plainToolTip(warnings.join('\n')));
    }
    setWindowTitle(tr("%1 compared with %2").arg(qString(sides_[0].run().label()), qString(sides_[1].run().label())));
    tables_->setSides(sides_);
    plots_->setSides(sides_);
    timelines_->setSides(sides_);
    body_->showContent();
}

void CompareWindow::load(ComparedSide before, const std::filesystem::path& after)
{
    body_->showReason(tr("Reading…"));
    const AnalysisOptions options = before.presentation->document->options();
    job_->start(
        [after, options](const Job& job) {
            return present(openDocument({.path = after, .analysis = options}, job), job);
        },
        [this, before = std::move(before)](PresentationPtr loaded) { setSides({before, {std::move(loaded)}}); });
}

}  // namespace tracelane::ui
