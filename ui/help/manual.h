#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace tracelane::ui {

// The pages of docs/, which are compiled into the program.
class Manual : public QDialog {
    Q_OBJECT

public:
    explicit Manual(QWidget* parent);

    void showPage(const QString& fileName);

private:
    void listPages();
    void dress(const QUrl& page);

    QListWidget* pages_;
    QTextBrowser* text_;
};

}  // namespace tracelane::ui
