#include "ui/sql/sql_editor.h"

#include "core/sql/tokens.h"
#include "ui/models/value_text.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QFontDatabase>
#include <QScrollBar>
#include <QStringListModel>
#include <QSyntaxHighlighter>

namespace tracelane::ui {
namespace {

int lengthInEditor(std::string_view utf8)
{
    return static_cast<int>(qString(utf8).size());
}

class SqlHighlighter : public QSyntaxHighlighter {
public:
    explicit SqlHighlighter(QPlainTextEdit& editor) : QSyntaxHighlighter(editor.document()), editor_(editor) {}

private:
    void highlightBlock(const QString& text) override
    {
        const std::string line = text.toStdString();
        std::size_t done = 0;
        int start = 0;
        for (const SqlToken& token : sqlTokens(line)) {
            start += lengthInEditor(std::string_view(line).substr(done, token.position - done));
            done = token.position;
            QTextCharFormat format;
            if (token.kind == SqlToken::Kind::Comment)
                format.setForeground(editor_.palette().placeholderText());
            else if (token.kind == SqlToken::Kind::Text)
                format.setForeground(toneColor(Tone::Good));
            else if (isSqlKeyword(token.text))
                format.setForeground(editor_.palette().link());
            setFormat(start, lengthInEditor(token.text), format);
        }
    }

    QPlainTextEdit& editor_;
};

}  // namespace

SqlEditor::SqlEditor(QWidget* parent)
    : QPlainTextEdit(parent), candidates_(new QStringListModel(this)), completer_(new QCompleter(candidates_, this)),
      highlighter_(new SqlHighlighter(*this))
{
    setObjectName("sqlEditor");
    setAccessibleName(tr("SQL query"));
    setPlaceholderText(tr("Write a query, or pick one under Examples. Ctrl+Enter runs it."));
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    completer_->setWidget(this);
    completer_->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, [this](const QString& word) {
        completed_.insertText(word);
        setTextCursor(completed_);
    });
    connect(this, &QPlainTextEdit::textChanged, this, [this] { setExtraSelections({}); });
}

void SqlEditor::replaceQuery(const std::string& text)
{
    selectAll();
    insertPlainText(qString(text));
    moveCursor(QTextCursor::Start);
    setFocus();
}

QTextCursor SqlEditor::cursorOver(std::size_t position, std::size_t length) const
{
    const std::string text = query();
    QTextCursor cursor = textCursor();
    cursor.setPosition(lengthInEditor(text.substr(0, position)));
    cursor.setPosition(lengthInEditor(text.substr(0, position + length)), QTextCursor::KeepAnchor);
    return cursor;
}

void SqlEditor::markMistake(std::size_t position, std::size_t length)
{
    QTextEdit::ExtraSelection mark{cursorOver(position, length), {}};
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(toneColor(Tone::Bad));
    mark.format.setForeground(toneColor(Tone::Bad));
    setExtraSelections({mark});
    setTextCursor(cursorOver(position + length, 0));
}

void SqlEditor::keyPressEvent(QKeyEvent* event)
{
    QAbstractItemView& popup = *completer_->popup();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool withControl = event->modifiers().testFlag(Qt::ControlModifier);
    if (isEnter && withControl) {
        popup.hide();
        emit runRequested();
    } else if (event->key() == Qt::Key_Space && withControl) {
        offerCompletions(true);
    } else if (popup.isVisible() && (event->key() == Qt::Key_Escape || (isEnter && popup.currentIndex().isValid()))) {
        event->ignore();  // The completer takes it.
    } else if (popup.isVisible() && event->key() == Qt::Key_Tab) {
        emit completer_->activated(candidates_->stringList().value(std::max(0, popup.currentIndex().row())));
        popup.hide();
    } else {
        QPlainTextEdit::keyPressEvent(event);
        if (!event->text().isEmpty() && !isEnter && !withControl)
            offerCompletions(false);
        else if (event->key() != Qt::Key_Shift)
            popup.hide();
    }
}

// While names are offered, Tab takes one.
bool SqlEditor::focusNextPrevChild(bool next)
{
    return !completer_->popup()->isVisible() && QPlainTextEdit::focusNextPrevChild(next);
}

void SqlEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !document()->isEmpty())
        highlighter_->rehighlight();
}

// Unasked, it waits for two letters or a dot, and nothing is chosen, so that Enter still starts a new line.
void SqlEditor::offerCompletions(bool wasAsked)
{
    const std::string text = query();
    const auto cursor = static_cast<std::size_t>(toPlainText().left(textCursor().position()).toUtf8().size());
    const Completion completion = completeSql(text, cursor, schema_);
    const std::string typed = text.substr(completion.position, cursor - completion.position);
    QStringList words;
    for (const std::string& candidate : completion.candidates)
        words << qString(candidate);
    const bool isDue = wasAsked || typed.size() >= 2 || text.substr(0, completion.position).ends_with('.');
    QAbstractItemView& popup = *completer_->popup();
    if (!isDue || words.isEmpty() || (!wasAsked && words.contains(qString(typed), Qt::CaseInsensitive))) {
        popup.hide();
        return;
    }
    completed_ = cursorOver(completion.position, typed.size());
    candidates_->setStringList(words);
    QRect place = cursorRect(cursorOver(completion.position, 0));
    place.setWidth(popup.sizeHintForColumn(0) + popup.verticalScrollBar()->sizeHint().width() + 16);
    completer_->complete(place);
    popup.setCurrentIndex(wasAsked ? popup.model()->index(0, 0) : QModelIndex());
}

}  // namespace tracelane::ui
