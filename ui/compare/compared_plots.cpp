#include "ui/compare/compared_plots.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/plots/plot_view.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <cmath>
#include <set>

namespace tracelane::ui {

struct ComparedPlots::Plotted {
    ComparedSides sides;  // Keeps the tables valid.
    std::array<Rows, 2> operations;
    std::array<std::vector<PlotSeries>, 2> tailAndHistogram;
};

namespace {

constexpr std::array comparedPlotKinds{PlotKind::LatencyTail, PlotKind::LatencyHistogram};

// The same rows as operations of one category, the side. Those without the wanted label, if any, have no latency.
Rows asOneSeries(const Rows& all, const std::string& label, std::uint16_t side)
{
    std::vector<bool> isWanted;
    for (const Category& category : all.table->categories)
        isWanted.push_back(label.empty() || category.label == label);
    auto table = std::make_shared<Table>(*all.table);
    table->categories = {{sideTitle(side).toStdString(), side}};
    table->operation = [original = all.table, isWanted](Row row) {
        const Operation operation = original->operation(row);
        return operation.category < isWanted.size() && isWanted[operation.category] ? Operation{operation.latency}
                                                                                    : Operation{};
    };
    return {table, all.rows};
}

struct PlotChoice {
    std::string table;
    std::string category;  // Empty for all.
};

// In the order of the tables. Each table's "all" comes before its categories.
std::vector<PlotChoice> plotChoices(const ComparedSides& sides, const Job& job)
{
    std::vector<PlotChoice> choices;
    for (const TableSpec& spec : Document::tableSpecs()) {
        std::set<std::string> labels;
        for (const ComparedSide& side : sides) {
            const auto table = side.presentation->tables.find(spec.name);
            if (table == side.presentation->tables.end() || !table->second->operation)
                continue;
            const Rows picked = side.run().rows(spec.name, job);
            for (const PlotSeries& series : plotOperations(*picked.table, picked.rows, PlotKind::LatencyHistogram, job))
                labels.insert(series.category.label);
        }
        if (labels.size() > 1)
            labels.insert("");
        for (const std::string& label : labels)
            choices.push_back({spec.name, label});
    }
    return choices;
}

QString describeOperations(const Rows& operations, std::optional<std::pair<double, double>> latencies, const Job& job)
{
    const auto countIn = [&](double from, double to) {
        return rowsInPlotRange(*operations.table, operations.rows, PlotKind::LatencyTail, from, to, job).size();
    };
    const std::size_t all = countIn(0, HUGE_VAL);
    if (!latencies || all == 0)
        return countText(all, operations.table->rowNoun);
    const std::size_t some = countIn(latencies->first, latencies->second);
    return QObject::tr("%1 of %2 (%3) took %4 to %5")
        .arg(countText(some), countText(all),
             qString(display(100.0 * static_cast<double>(some) / static_cast<double>(all), Unit::Percent)),
             qString(displayDuration(latencies->first)), qString(displayDuration(latencies->second)));
}

}  // namespace

ComparedPlots::ComparedPlots(QWidget* parent)
    : QWidget(parent), choice_(new QComboBox), captions_{new QLabel, new QLabel},
      plots_{new PlotView(comparedPlotKinds[0]), new PlotView(comparedPlotKinds[1])}, job_(new LatestJob(this)),
      captionJob_(new LatestJob(this))
{
    choice_->setObjectName("plotted");
    choice_->setAccessibleName(tr("What to plot"));
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* content = new QWidget;
    QBoxLayout* layout = stackVertically(content, {choice_, captions_[0], captions_[1]});
    for (PlotView* view : plots_) {
        layout->addWidget(view, 1);
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(view, &PlotView::rangePicked, this, [this, view](double from, double to) {
            plots_[view == plots_[0] ? 1 : 0]->clearPick();
            describe({{from, to}});
        });
        connect(view, &PlotView::pickCleared, this, [this] { describe(std::nullopt); });
    }
    for (QLabel* caption : captions_) {
        caption->setObjectName("plotCaption");
        caption->setTextFormat(Qt::RichText);
        caption->setContentsMargins(6, 3, 6, 3);
        caption->setMinimumWidth(1);
    }
    body_ = new Placeholder(content);
    stackVertically(this, {body_});
    connect(choice_, &QComboBox::activated, this, &ComparedPlots::plot);
    for (LatestJob* job : {job_, captionJob_})
        connect(job, &LatestJob::failed, body_, &Placeholder::showReason);
}

void ComparedPlots::setSides(const ComparedSides& sides)
{
    sides_ = sides;
    captionJob_->cancel();
    body_->showReason(tr("Comparing…"));
    job_->start([sides](const Job& job) { return plotChoices(sides, job); },
                [this](const std::vector<PlotChoice>& choices) {
                    const QString chosen = choice_->currentText();
                    choice_->clear();
                    for (const auto& [table, category] : choices) {
                        choice_->addItem(tr("%1: %2").arg(plainText(Document::findSpec(table)->title),
                                                          category.empty() ? tr("all") : qString(category)),
                                         QStringList{qString(table), qString(category)});
                    }
                    choice_->setCurrentIndex(std::max(0, choice_->findText(chosen)));
                    if (choices.empty())
                        body_->showReason(
                            tr("There is no latency to plot: neither side has commands, requests or fsyncs."));
                    else
                        plot();
                });
}

void ComparedPlots::plot()
{
    captionJob_->cancel();
    const auto work = [sides = sides_, chosen = choice_->currentData().toStringList()](const Job& job) {
        auto plotted = std::make_shared<Plotted>(Plotted{sides});
        for (std::uint16_t side = 0; side < 2; ++side) {
            const Rows rows =
                asOneSeries(sides[side].run().rows(chosen[0].toStdString(), job), chosen[1].toStdString(), side);
            for (std::size_t at = 0; at < comparedPlotKinds.size(); ++at)
                std::ranges::move(plotOperations(*rows.table, rows.rows, comparedPlotKinds[at], job),
                                  std::back_inserter(plotted->tailAndHistogram[at]));
            plotted->operations[side] = rows;
        }
        return plotted;
    };
    job_->start(work, [this](std::shared_ptr<const Plotted> plotted) {
        plotted_ = std::move(plotted);
        body_->showContent();
        for (std::size_t at = 0; at < plots_.size(); ++at)
            plots_[at]->setSeries(plotted_->tailAndHistogram[at]);
        describe(std::nullopt);
    });
}

void ComparedPlots::describe(std::optional<std::pair<double, double>> latencies)
{
    captionJob_->start(
        [plotted = plotted_, latencies](const Job& job) {
            return std::array{describeOperations(plotted->operations[0], latencies, job),
                              describeOperations(plotted->operations[1], latencies, job)};
        },
        [this](const std::array<QString, 2>& texts) {
            for (std::size_t side = 0; side < texts.size(); ++side)
                captions_[side]->setText(sideCaption(side, texts[side]));
        });
}

}  // namespace tracelane::ui
