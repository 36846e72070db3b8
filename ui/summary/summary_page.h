#pragma once

#include "core/document/cards.h"
#include "ui/session/session.h"
#include "ui/widgets/placeholder.h"

namespace tracelane::ui {

class LatestJob;

// The first screen: what happened, as a row of cards. Each entry leads to its evidence.
class SummaryPage : public Placeholder {
    Q_OBJECT

public:
    explicit SummaryPage(Session& session, QWidget* parent = nullptr);

signals:
    void problemsRequested();

private:
    void refresh();
    void showCards(std::vector<Card> cards);
    void go(const CardEntry& entry);
    void showTable(const std::string& name);

    Session& session_;
    LatestJob* job_;
};

}  // namespace tracelane::ui
