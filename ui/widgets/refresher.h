#pragma once

#include <QTimer>
#include <functional>

class QWidget;

namespace tracelane::ui {

// Refreshes a panel once for any number of requests, and not while it is hidden.
class Refresher : public QObject {
public:
    Refresher(QWidget& panel, std::function<void()> refresh);

    void request();
    void setCovered(bool isCovered);  // Behind another dock's tab, where Qt still calls the panel visible.

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QTimer timer_;
    bool isStale_ = true;
    bool isCovered_ = false;
};

}  // namespace tracelane::ui
