#pragma once

#include <QStackedWidget>

class QLabel;

namespace tracelane::ui {

// A panel's content, or in its place a sentence that says why there is none.
class Placeholder : public QStackedWidget {
    Q_OBJECT

public:
    explicit Placeholder(QWidget* content, QWidget* parent = nullptr);

    void showReason(const QString& text);
    void showContent();

private:
    QLabel* reason_;
};

}  // namespace tracelane::ui
