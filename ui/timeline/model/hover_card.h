#pragma once

#include <QLabel>

namespace tracelane::ui {

// Rich text beside the pointer, shown at once. A tooltip would be a window, which a quick pointer lands on and clicks.
class HoverCard : public QLabel {
    Q_OBJECT

public:
    explicit HoverCard(QWidget* window);

    void showAt(QPoint point, const QString& html);

protected:
    void paintEvent(QPaintEvent* event) override;
};

}  // namespace tracelane::ui
