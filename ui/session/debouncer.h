#pragma once

#include <QTimer>
#include <functional>

namespace tracelane::ui {

// Runs an action once its requests have paused, so that a gesture's frames do not pay for it.
class Debouncer : public QObject {
public:
    Debouncer(QObject* parent, std::function<void()> action);
    ~Debouncer() override;

    void request() { timer_.start(); }
    void cancel() { timer_.stop(); }

    [[nodiscard]] static bool anyWaiting();

private:
    QTimer timer_;
};

}  // namespace tracelane::ui
