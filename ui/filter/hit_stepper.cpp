#include "ui/filter/hit_stepper.h"

#include "core/document/search.h"
#include "ui/models/value_text.h"
#include "ui/session/debouncer.h"
#include "ui/session/latest_job.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace tracelane::ui {

HitStepper::HitStepper(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), count_(makeQuietLabel()), job_(new LatestJob(this)),
      pause_(new Debouncer(this, [this] { search(); }))
{
    count_->setObjectName("hitCount");
    count_->setMargin(3);
    QBoxLayout* layout = stackVertically(this, {count_});
    layout->setDirection(QBoxLayout::LeftToRight);
    for (const bool forward : {false, true}) {
        QToolButton* button = makeFlatButton(forward ? "nextHit" : "previousHit", {});
        button->setIcon(icon(forward ? "down" : "up"));
        button->setToolTip(forward ? tr("Next hit (F3)") : tr("Previous hit (Shift+F3)"));
        button->setAccessibleName(button->toolTip());
        connect(button, &QToolButton::clicked, this, [this, forward] { step(forward); });
        layout->addWidget(button);
    }
    connect(job_, &LatestJob::failed, &session, &Session::failed);
    connect(&session, &Session::matchesChanged, this, &HitStepper::search);
    connect(&session, &Session::currentChanged, this, &HitStepper::showCount);
    hide();
}

void HitStepper::setWords(const QString& words)
{
    if (std::exchange(words_, words) == words)
        return;
    isSearching_ = true;
    pendingStep_.reset();
    job_->cancel();
    pause_->request();
}

void HitStepper::search()
{
    job_->cancel();
    const PresentationPtr& shown = session_.presentation();
    if (!shown || words_.isEmpty()) {
        const bool isFiltered = shown && !session_.filter().empty();
        publish(isFiltered ? session_.matches(*shown->document->events()).value_or(RowSet()) : RowSet());
        return;
    }
    isSearching_ = true;
    job_->start(
        [shown, words = words_.toStdString(), ticked = session_.shownEvents()](const Job& job) {
            const RowSet hits = searchEvents(*shown, words, job);
            return ticked ? hits & *ticked : hits;
        },
        [this](RowSet hits) { publish(std::move(hits)); });
}

void HitStepper::publish(RowSet hits)
{
    isSearching_ = false;
    session_.setHits(std::move(hits));
    showCount();
    if (const std::optional<bool> forward = std::exchange(pendingStep_, std::nullopt))
        step(*forward);
}

void HitStepper::showCount()
{
    const RowSet& hits = session_.hits();
    const Item item = session_.current();
    const QString total = countText(hits.size(), "hit");
    const bool isOnHit = item && item.table->eventsOf && hits.contains(item.row);
    count_->setText(isOnHit ? tr("%1 of %2").arg(countText(hits.rank(item.row) + 1), total) : total);
    setVisible(!words_.isEmpty() || !hits.empty());
    setEnabled(!hits.empty());
}

void HitStepper::step(bool forward)
{
    if (isSearching_) {
        pendingStep_ = forward;
        return;
    }
    const RowSet hits = session_.hits();
    if (hits.empty())
        return;
    const Document& document = *session_.presentation()->document;
    const std::optional<EventIndex> from = firstEvent(session_.current());
    const TimeRange view = session_.view();
    const std::size_t before =
        hits.rank(from ? *from + (forward ? 1 : 0) : document.trace().firstAtOrAfter(forward ? view.start : view.end));
    session_.reveal({document.events().get(), hits.at((forward ? before : before + hits.size() - 1) % hits.size())});
}

}  // namespace tracelane::ui
