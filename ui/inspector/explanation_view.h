#pragma once

#include "core/view/explanation.h"

#include <QWidget>

class QLabel;

namespace tracelane::ui {

class ShareBar;

// Why an item took its time: a sentence, the time as a bar by cause, and what usually helps.
class ExplanationView : public QWidget {
    Q_OBJECT

public:
    explicit ExplanationView(QWidget* parent = nullptr);

    void setExplanation(const std::optional<Explanation>& explanation);  // Hidden while there is none.

private:
    QLabel* sentence_;
    ShareBar* bar_;
    QLabel* advice_;
};

}  // namespace tracelane::ui
