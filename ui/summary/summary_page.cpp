#include "ui/summary/summary_page.h"

#include "ui/models/places.h"
#include "ui/session/latest_job.h"
#include "ui/summary/card_view.h"

#include <QBoxLayout>

namespace tracelane::ui {

SummaryPage::SummaryPage(Session& session, QWidget* parent)
    : Placeholder(new QWidget, parent), session_(session), job_(new LatestJob(this))
{
    setObjectName("cards");
    auto* layout = new QHBoxLayout(widget(0));
    layout->setContentsMargins(6, 6, 6, 0);
    layout->setSpacing(6);
    connect(job_, &LatestJob::failed, this, &Placeholder::showReason);
    connect(&session, &Session::presentationChanged, this, &SummaryPage::refresh);
}

void SummaryPage::refresh()
{
    job_->cancel();
    qDeleteAll(findChildren<CardView*>());  // They refer to rows of the last presentation.
    const PresentationPtr& shown = session_.presentation();
    if (!shown || !shown->isComplete) {
        showReason(tr("The summary appears once the recording is analysed."));
        return;
    }
    showContent();
    job_->start([shown](const Job& job) { return makeCards(*shown, job); },
                [this](std::vector<Card> cards) { showCards(std::move(cards)); });
}

void SummaryPage::showCards(std::vector<Card> cards)
{
    auto* layout = static_cast<QBoxLayout*>(widget(0)->layout());
    for (Card& card : cards) {
        // The first two have the longest lines.
        const int stretch = card.entries.empty() ? 7 : layout->count() == 0 ? 15 : layout->count() == 1 ? 12 : 9;
        const std::string table = session_.presentation()->tables.contains(card.name) ? card.name : std::string();
        auto* view = new CardView(std::move(card));
        connect(view, &CardView::entryChosen, this, &SummaryPage::go);
        connect(view, &CardView::allChosen, this, [this, table] { showTable(table); });
        layout->addWidget(view, stretch);
    }
}

void SummaryPage::go(const CardEntry& entry)
{
    if (!entry.item) {
        showTable(entry.table);
        return;
    }
    session_.setCurrent(entry.item);
    if (entry.item.table->span)
        zoomToRow(session_, entry.item);
}

void SummaryPage::showTable(const std::string& name)
{
    if (name.empty())
        emit problemsRequested();
    else
        session_.changeState([&](ViewState& state) { state.currentTable = name; });
}

}  // namespace tracelane::ui
