#include "ui/plots/plots_page.h"

#include "ui/models/row_request.h"
#include "ui/models/selection_scope.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/refresher.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>

namespace tracelane::ui {
namespace {

constexpr std::array plotKinds = {PlotKind::LatencyHistogram, PlotKind::LatencyTail,    PlotKind::Sizes,
                                  PlotKind::LatencyBySize,    PlotKind::LatencyByDepth, PlotKind::IopsByDepth};

}  // namespace

PlotsPage::PlotsPage(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), source_(new QComboBox), caption_(makeQuietLabel()), legend_(new QLabel),
      scope_(new SelectionScope(session, this)), job_(new LatestJob(this)), pickJob_(new LatestJob(this)),
      body_(new Placeholder(makePlots()))
{
    setObjectName("plots");
    source_->setAccessibleName(tr("What to plot"));
    source_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    caption_->setObjectName("caption");
    caption_->setMinimumWidth(1);
    legend_->setTextFormat(Qt::RichText);
    legend_->setMinimumWidth(1);
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(4, 1, 6, 1);
    layout->addWidget(source_);
    layout->addWidget(caption_, 1);
    layout->addWidget(legend_);
    stackVertically(this, {bar, body_})->setStretch(1, 1);

    auto* refresher = new Refresher(*this, [this] { refresh(); });
    listSources();
    connect(&session, &Session::presentationChanged, this, &PlotsPage::listSources);
    connect(&session, &Session::presentationExtended, this, [this, refresher] {
        listSources();
        refresher->request();
    });
    connect(&session, &Session::madeTableChanged, this, [this, refresher](const std::string& name) {
        listSources();
        if (const int index = source_->findData(qString(name)); index >= 0)
            source_->setCurrentIndex(index);
        refresher->request();
    });
    connect(&session, &Session::matchesChanged, refresher, &Refresher::request);
    connect(scope_, &SelectionScope::changed, refresher, &Refresher::request);
    connect(source_, &QComboBox::activated, refresher, &Refresher::request);
    connect(job_, &LatestJob::failed, body_, &Placeholder::showReason);
    connect(pickJob_, &LatestJob::failed, body_, &Placeholder::showReason);
}

QWidget* PlotsPage::makePlots()
{
    auto* row = new QWidget;
    grid_ = new QGridLayout(row);
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setSpacing(0);
    for (const PlotKind kind : plotKinds) {
        PlotView* plot = plots_.emplace_back(new PlotView(kind));
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        grid_->addWidget(plot, 0, static_cast<int>(plots_.size()) - 1);
        connect(plot, &PlotView::rangePicked, this, [this, plot](double from, double to) { pick(*plot, from, to); });
        connect(plot, &PlotView::pickCleared, scope_, &SelectionScope::unpick);
    }
    return row;
}

// In one row, or in two where that makes them less narrow.
void PlotsPage::arrangePlots()
{
    const auto shown =
        static_cast<int>(std::ranges::count_if(plots_, [](const PlotView* plot) { return !plot->isHidden(); }));
    const int columns = shown > 3 && height() * shown > 2 * width() ? (shown + 1) / 2 : std::max(shown, 1);
    for (int at = 0; PlotView * plot : plots_) {
        if (!plot->isHidden()) {
            grid_->addWidget(plot, at / columns, at % columns);
            ++at;
        }
    }
}

void PlotsPage::resizeEvent(QResizeEvent* /*event*/)
{
    arrangePlots();
}

void PlotsPage::listSources()
{
    job_->cancel();
    pickJob_->cancel();
    releaseInBackground(std::make_shared<RowList>(std::exchange(list_, {})));
    const QVariant chosen = source_->currentData();
    source_->clear();
    for (const std::string& name :
         session_.presentation() ? operationTables(*session_.presentation()) : std::vector<std::string>())
        source_->addItem(plainText(session_.presentation()->tables.at(name)->title), qString(name));
    // A query's result, which comes last, is what a user who has just made one wants to see.
    const bool endsInResult =
        source_->count() > 0 && !Document::findSpec(source_->itemData(source_->count() - 1).toString().toStdString());
    source_->setCurrentIndex(!chosen.isValid() && endsInResult ? source_->count() - 1
                                                               : std::max(0, source_->findData(chosen)));
    source_->setVisible(source_->count() > 0);
}

void PlotsPage::refresh()
{
    if (source_->count() == 0) {
        caption_->clear();
        legend_->clear();
        body_->showReason(
            tr("Plots show operations that take time, such as commands, requests and fsyncs, and this recording "
               "has none. Each table under More tables says which events to record for it."));
        return;
    }
    pickJob_->cancel();
    const RowRequest request(session_, source_->currentData().toString().toStdString(), scope_->followed());
    job_->start(
        [request](const Job& job) {
            Plotted plotted{request.resolve(job), std::vector<std::vector<PlotSeries>>(plotKinds.size())};
            parallelFor(plotKinds.size(), job, [&](std::size_t plot) {
                plotted.plots[plot] = plotOperations(*plotted.list.table, plotted.list.rows, plotKinds[plot], job);
            });
            plotted.list.presentation->document->trace().checkUnchanged();
            return plotted;
        },
        [this, isNarrowed = request.followsSelection() || request.followsFilter()](Plotted plotted) {
            present(std::move(plotted), isNarrowed);
        });
}

void PlotsPage::present(Plotted plotted, bool isNarrowed)
{
    list_ = std::move(plotted.list);
    categories_.clear();
    for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
        for (const PlotSeries& series : plotted.plots[plot]) {
            if (std::ranges::count(categories_, series.category.label, &Category::label) == 0)
                categories_.push_back(series.category);
        }
        plots_[plot]->setVisible(!plotted.plots[plot].empty());
        plots_[plot]->setSeries(std::move(plotted.plots[plot]), categories_);
    }
    arrangePlots();
    showLegend();
    const QString all = countText(list_.table->rowCount, list_.table->rowNoun);
    caption_->setText(tr("%1. Drag across a plot to select.")
                          .arg(isNarrowed ? tr("%1 of %2").arg(countText(list_.size()), all) : all));
    if (categories_.empty())
        body_->showReason(tr("The selection and the filter leave nothing to plot. Clear one of them."));
    else
        body_->showContent();
}

void PlotsPage::showLegend()
{
    QStringList entries;
    const std::vector<QColor> colors = distinctColors(categories_);
    for (std::size_t at = 0; at < colors.size(); ++at)
        entries << QStringLiteral("<span style='color:%1'>■</span>&nbsp;%2")
                       .arg(colors[at].name(), htmlText(categories_[at].label));
    legend_->setText(entries.join(QStringLiteral("&nbsp;&nbsp; ")));
}

void PlotsPage::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showLegend();
}

void PlotsPage::pick(const PlotView& plot, double from, double to)
{
    if (!list_.table)
        return;
    for (PlotView* other : plots_) {
        if (other != &plot)
            other->clearPick();
    }
    pickJob_->start([list = list_, kind = plot.kind(), from,
                     to](const Job& job) { return rowsInPlotRange(*list.table, list.rows, kind, from, to, job); },
                    [this](RowSet rows) { scope_->pick(list_.table, std::move(rows)); });
}

}  // namespace tracelane::ui
