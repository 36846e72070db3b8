#pragma once

#include "core/document/search.h"
#include "ui/session/session.h"

#include <QWidget>

class QLabel;

namespace tracelane::ui {

class Debouncer;
class LatestJob;

// Finds the session's hits, counts them and steps through them: what has some words, or else the events that
// match the filter.
class HitStepper : public QWidget {
    Q_OBJECT

public:
    explicit HitStepper(Session& session, QWidget* parent = nullptr);

    void setWords(const QString& words);
    void step(bool forward);  // From the current item, or the edge of the view, and round the ends.

private:
    void search();
    void publish(SearchHits hits, RowSet marked);
    [[nodiscard]] std::size_t hitCount() const { return hits_.answers.size() + hits_.events.size(); }
    [[nodiscard]] std::optional<std::size_t> placeOf(Item item) const;
    [[nodiscard]] std::size_t nextPlace(bool forward) const;  // It may be past the end.
    void showCount();

    Session& session_;
    QLabel* count_;
    LatestJob* job_;
    Debouncer* pause_;
    QString words_;
    SearchHits hits_;
    bool hasStepped_ = false;  // Since the words changed.
    bool isSearching_ = false;
    std::optional<bool> pendingStep_;  // Asked for while the search ran.
};

}  // namespace tracelane::ui
