#pragma once

#include "ui/theme/theme.h"

#include <QFrame>
#include <QTimer>
#include <functional>

class QBoxLayout;
class QLabel;

namespace tracelane::ui {

// A line of plain text, with buttons for what can be done about it, that stays until it is dismissed.
class Banner : public QFrame {
    Q_OBJECT

public:
    struct Choice {
        QString name;
        QString text;
        std::function<void()> act;
    };

    explicit Banner(const QString& name, QWidget* parent = nullptr);

    void say(const QString& text, Tone tone, const std::vector<Choice>& choices = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* text_;
    QBoxLayout* choices_;
    Tone tone_ = Tone::Warning;
};

// A line that floats over the foot of its parent for a few seconds, so that nothing moves for it.
class Toast : public QFrame {
    Q_OBJECT

public:
    explicit Toast(QWidget* parent);

    void say(const QString& text);

private:
    QLabel* text_;
    QTimer fade_;
};

}  // namespace tracelane::ui
