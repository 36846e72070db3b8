#pragma once

#include <QWidget>

class QBoxLayout;

namespace tracelane::ui {

// What the window shows while nothing is open: it invites a drop, and offers the sample and the recent files.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePage(QWidget* parent = nullptr);

signals:
    void browseRequested();
    void fileChosen(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QBoxLayout* recent_;
};

// A recording that comes with the program.
[[nodiscard]] QString samplePath(const QString& name = "bench-6.1.data");

}  // namespace tracelane::ui
