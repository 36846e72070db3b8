#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QLabel;

namespace tracelane::ui {

class Debouncer;
class LatestJob;

// Finds the session's hits, counts them and steps through them: the events that have some words, or else those that
// match the filter.
class HitStepper : public QWidget {
    Q_OBJECT

public:
    explicit HitStepper(Session& session, QWidget* parent = nullptr);

    void setWords(const QString& words);
    void step(bool forward);  // From the current item, or the edge of the view, and round the ends.

private:
    void search();
    void publish(RowSet hits);
    void showCount();

    Session& session_;
    QLabel* count_;
    LatestJob* job_;
    Debouncer* pause_;
    QString words_;
    bool isSearching_ = false;
    std::optional<bool> pendingStep_;  // Asked for while the search ran.
};

}  // namespace tracelane::ui
