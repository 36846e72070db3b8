#include "ui/filter/hit_stepper.h"

#include "core/document/related_rows.h"
#include "ui/models/value_text.h"
#include "ui/session/debouncer.h"
#include "ui/session/latest_job.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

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
    connect(&session, &Session::presentationChanged, this, [this] { hits_ = {}; });
    connect(&session, &Session::presentationExtended, this, &HitStepper::search);
    connect(&session, &Session::matchesChanged, this, &HitStepper::search);
    connect(&session, &Session::currentChanged, this, &HitStepper::showCount);
    hide();
}

void HitStepper::setWords(const QString& words)
{
    if (std::exchange(words_, words) == words)
        return;
    isSearching_ = true;
    hasStepped_ = false;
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
        const RowSet matching = isFiltered ? session_.matches(*shown->document->events()).value_or(RowSet()) : RowSet();
        publish({.events = matching}, matching);
        return;
    }
    isSearching_ = true;
    job_->start(
        [shown, words = words_.toStdString(), ticked = session_.shownEvents()](const Job& job) {
            SearchHits hits = searchFor(*shown, words, job);
            if (ticked)
                hits.events = hits.events & *ticked;
            RowCollector starts(shown->document->trace().size());
            for (const Item answer : hits.answers)
                starts.add(firstEvent(answer).value_or(noEvent));
            return std::pair(hits, hits.events | starts.take());
        },
        [this](std::pair<SearchHits, RowSet> found) { publish(std::move(found.first), std::move(found.second)); });
}

void HitStepper::publish(SearchHits hits, RowSet marked)
{
    isSearching_ = false;
    hits_ = std::move(hits);
    session_.setHits(std::move(marked));
    showCount();
    if (const std::optional<bool> forward = std::exchange(pendingStep_, std::nullopt))
        step(*forward);
}

std::optional<std::size_t> HitStepper::placeOf(Item item) const
{
    if (item && item.table->eventsOf && hits_.events.contains(item.row))
        return hits_.answers.size() + hits_.events.rank(item.row);
    const auto answer = std::ranges::find(hits_.answers, item);
    return answer == hits_.answers.end() ? std::nullopt : std::optional<std::size_t>(answer - hits_.answers.begin());
}

void HitStepper::showCount()
{
    const QString total = countText(hitCount(), "hit");
    const std::optional<std::size_t> place = placeOf(session_.current());
    count_->setText(place ? tr("%1 of %2").arg(countText(*place + 1), total) : total);
    count_->setToolTip(hits_.answers.empty()
                           ? QString()
                           : tr("Findings and stalls come first, the worst first. Events follow in order of time."));
    setVisible(!words_.isEmpty() || hitCount() > 0);
    setEnabled(hitCount() > 0);
}

// A new search starts at its best answer. From anywhere else but a hit, it goes on to the nearest event in time.
std::size_t HitStepper::nextPlace(bool forward) const
{
    const std::size_t back = forward ? 0 : hitCount() - 1;
    const std::optional<std::size_t> place = placeOf(session_.current());
    if (!hasStepped_ && !hits_.answers.empty() && forward)
        return 0;
    if (place)
        return *place + (forward ? 1 : back);
    const std::optional<EventIndex> from = firstEvent(session_.current());
    const Trace& trace = session_.presentation()->document->trace();
    const TimeNs edge = forward ? session_.view().start : session_.view().end;
    return hits_.answers.size() + hits_.events.rank(from ? *from + (forward ? 1 : 0) : trace.firstAtOrAfter(edge)) +
           back;
}

void HitStepper::step(bool forward)
{
    if (isSearching_) {
        pendingStep_ = forward;
        return;
    }
    if (hitCount() == 0)
        return;
    const std::size_t place = nextPlace(forward) % hitCount();
    const std::size_t answers = hits_.answers.size();
    hasStepped_ = true;
    session_.reveal(place < answers
                        ? hits_.answers[place]
                        : Item{session_.presentation()->document->events().get(), hits_.events.at(place - answers)});
}

}  // namespace tracelane::ui
