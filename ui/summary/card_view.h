#pragma once

#include "core/document/cards.h"

#include <QFrame>

class QLabel;
class QListWidget;
class QToolButton;

namespace tracelane::ui {

class Placeholder;

// One card of the first screen: a heading, and two lines for each entry.
class CardView : public QFrame {
    Q_OBJECT

public:
    explicit CardView(QWidget* parent = nullptr);

    void setCard(Card card);

signals:
    void entryChosen(const tracelane::CardEntry& entry);
    void allChosen();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* makeHeading();
    QListWidget* makeList();

    Card card_;
    QLabel* title_;
    QToolButton* all_;
    QListWidget* list_;
    Placeholder* body_;
};

}  // namespace tracelane::ui
