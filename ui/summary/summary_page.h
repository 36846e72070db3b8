#pragma once

#include "core/document/cards.h"
#include "ui/session/session.h"
#include "ui/widgets/placeholder.h"

namespace tracelane::ui {

class CardView;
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
    CardView* makeCardView(const std::string& name);
    void go(const CardEntry& entry);
    void showTable(const std::string& name);

    Session& session_;
    LatestJob* job_;
    std::weak_ptr<const Document> document_;  // Whose rows the cards refer to.
};

}  // namespace tracelane::ui
