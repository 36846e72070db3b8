#pragma once

#include "ui/session/session.h"

#include <QLineEdit>

class QCompleter;
class QLabel;
class QStringListModel;

namespace tracelane::ui {

// Takes words to search for, or the session's filter, which Enter applies. It completes a filter's names and values,
// underlines an error and keeps a history.
class FilterBox : public QLineEdit {
    Q_OBJECT

public:
    explicit FilterBox(Session& session, QWidget* parent = nullptr);

    // The characters that are underlined: start and length.
    [[nodiscard]] std::optional<std::pair<int, int>> errorSpan() const { return errorSpan_; }

    void reset();  // No words and no filter, whatever was typed.

signals:
    void wordsChanged(const QString& words);  // Empty while the text is a filter.
    void stepRequested(bool forward);
    void errorChanged(const QString& message);  // Empty when there is none.
    void applied();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] bool hasWords() const;
    [[nodiscard]] QString typedFilter() const;  // With any times as the filter language has them.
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
