#pragma once

#include "core/document/cards.h"

#include <QFrame>

namespace tracelane::ui {

// One card of the first screen: a heading, and two lines for each entry.
class CardView : public QFrame {
    Q_OBJECT

public:
    explicit CardView(Card card, QWidget* parent = nullptr);

signals:
    void entryChosen(const tracelane::CardEntry& entry);
    void allChosen();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* makeHeading();
    QWidget* makeList();

    Card card_;
};

}  // namespace tracelane::ui
