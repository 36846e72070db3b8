#pragma once

#include "core/sql/editing.h"

#include <QPlainTextEdit>

class QCompleter;
class QStringListModel;
class QSyntaxHighlighter;

namespace tracelane::ui {

// Where a query is written: with colours, completion, and a mark under a mistake.
class SqlEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SqlEditor(QWidget* parent = nullptr);

    [[nodiscard]] std::string query() const { return toPlainText().toStdString(); }
    void replaceQuery(const std::string& text);  // Undo brings the old one back.
    void setSchema(std::vector<SqlTableSchema> schema) { schema_ = std::move(schema); }
    void markMistake(std::size_t position, std::size_t length);  // In bytes. It goes at the next edit.

signals:
    void runRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] QTextCursor cursorOver(std::size_t position, std::size_t length) const;
    void offerCompletions(bool wasAsked);

    std::vector<SqlTableSchema> schema_;
    QStringListModel* candidates_;
    QCompleter* completer_;
    QSyntaxHighlighter* highlighter_;
    QTextCursor completed_;
};

}  // namespace tracelane::ui
