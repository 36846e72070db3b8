#pragma once

#include "ui/session/session.h"

#include <QLineEdit>

class QCompleter;
class QLabel;
class QStringListModel;

namespace tracelane::ui {

// Edits the session's filter: completes names and values, underlines an error, keeps a history. Enter applies it.
class FilterBox : public QLineEdit {
    Q_OBJECT

public:
    explicit FilterBox(Session& session, QWidget* parent = nullptr);

    // The characters that are underlined: start and length.
    [[nodiscard]] std::optional<std::pair<int, int>> errorSpan() const { return errorSpan_; }

signals:
    void errorChanged(const QString& message);  // Empty when there is none.
    void applied();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void check();
    void apply();
    void adoptState();
    void offer(const QStringList& candidates, int from, int to);
    void offerCompletions();
    void offerHistory();
    void complete(const QString& candidate);

    Session& session_;
    QStringListModel* candidates_;
    QCompleter* completer_;
    std::pair<int, int> replaced_;  // The characters that a candidate replaces: start and end.
    std::optional<std::pair<int, int>> errorSpan_;
    std::string adopted_;
};

}  // namespace tracelane::ui
