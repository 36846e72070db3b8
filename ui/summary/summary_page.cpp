#include "ui/summary/summary_page.h"

#include "ui/models/places.h"
#include "ui/session/latest_job.h"
#include "ui/summary/card_view.h"
#include "ui/widgets/refresher.h"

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
    auto* refresher = new Refresher(*this, [this] { refresh(); });
    connect(&session, &Session::presentationExtended, refresher, &Refresher::request);
    connect(&session, &Session::presentationChanged, this, [this, refresher] {
        job_->cancel();
        // A live view is replaced several times a second, so its cards stay until the next are ready.
        if (!session_.isLive())
            showCards({});
        refresher->request();
    });
}

void SummaryPage::refresh()
{
    const PresentationPtr& shown = session_.presentation();
    if (!shown)
        return;
    job_->start([shown](const Job& job) { return makeCards(*shown, job); },
                [this, shown](std::vector<Card> cards) {
                    document_ = shown->document;
                    for (Card& card : cards) {
                        if (!shown->isComplete && !shown->tables.contains(card.name))
                            card = {.name = card.name, .title = card.title, .whyEmpty = tr("Analysing…").toStdString()};
                    }
                    showCards(std::move(cards));
                },
                LatestJob::Priority::OnScreen);
}

void SummaryPage::showCards(std::vector<Card> cards)
{
    if (cards.empty()) {
        showReason(tr("The summary appears once the recording is analysed."));
        return;
    }
    // The first two have the longest lines. A card that may yet be filled keeps its width, so that none moves.
    const bool mayFill = session_.isLive() || !session_.presentation()->isComplete;
    auto* layout = static_cast<QBoxLayout*>(widget(0)->layout());
    for (int at = 0; Card & card : cards) {
        if (at == layout->count())
            layout->addWidget(makeCardView(card.name));
        layout->setStretch(at, card.entries.empty() && !mayFill ? 7 : at == 0 ? 15 : at == 1 ? 12 : 9);
        static_cast<CardView*>(layout->itemAt(at++)->widget())->setCard(std::move(card));
    }
    showContent();
}

CardView* SummaryPage::makeCardView(const std::string& name)
{
    auto* view = new CardView;
    connect(view, &CardView::entryChosen, this, &SummaryPage::go);
    connect(view, &CardView::allChosen, this, [this, name] { showTable(Document::findSpec(name) ? name : ""); });
    return view;
}

void SummaryPage::go(const CardEntry& entry)
{
    if (!entry.item) {
        showTable(entry.table);
        return;
    }
    if (document_.lock() != session_.presentation()->document)
        return;  // The row is gone, and its card is about to be replaced.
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
