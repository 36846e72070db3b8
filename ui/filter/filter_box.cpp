#include "ui/filter/filter_box.h"

#include "core/document/search.h"
#include "ui/filter/filter_terms.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/session/settings.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QStringListModel>

namespace tracelane::ui {
namespace {

int charactersIn(std::string_view utf8, std::size_t bytes)
{
    return static_cast<int>(qString(utf8.substr(0, bytes)).size());
}

}  // namespace

FilterBox::FilterBox(Session& session, QWidget* parent)
    : QLineEdit(parent), session_(session), candidates_(new QStringListModel(this)),
      completer_(new QCompleter(candidates_, this))
{
    setObjectName("filter");
    setAccessibleName(tr("Search or filter"));
    addAction(icon("search"), LeadingPosition);
    setPlaceholderText(tr("Search words, such as  camera fsync   or filter, such as  latency_ns > 2ms"));
    setClearButtonEnabled(true);
    completer_->setWidget(this);
    completer_->setCompletionMode(QCompleter::PopupCompletion);
    completer_->setMaxVisibleItems(14);

    connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, &FilterBox::complete);
    connect(this, &QLineEdit::textChanged, this, &FilterBox::check);
    connect(this, &QLineEdit::textEdited, this, [this](const QString& typed) {
        if (typed.isEmpty())
            apply();
        else
            offerCompletions();
    });
    for (const auto signal : {&Session::stateChanged, &Session::presentationChanged, &Session::presentationExtended})
        connect(&session, signal, this, &FilterBox::adoptState);
}

void FilterBox::adoptState()
{
    const std::string filter = session_.peekState().filter;
    const bool isSearching = hasWords() && filter.empty();
    if (std::exchange(adopted_, filter) != filter && text().trimmed() != qString(filter) && !isSearching)
        setText(qString(filter));
    check();
}

void FilterBox::reset()
{
    clear();
    apply();
}

// A filter that was stored is one, even if it is only a comment.
bool FilterBox::hasWords() const
{
    const std::string utf8 = text().trimmed().toStdString();
    return !utf8.empty() && utf8 != adopted_ && !looksLikeFilter(utf8);
}

QString FilterBox::typedFilter() const
{
    const PresentationPtr& shown = session_.presentation();
    return shown ? withTraceTimes(text().trimmed(), *shown) : text().trimmed();
}

void FilterBox::check()
{
    const std::string utf8 = text().toStdString();
    const std::optional<FilterError> error =
        hasWords() || !checkFilter(session_, typedFilter().toStdString()) ? std::nullopt : checkFilter(session_, utf8);
    emit wordsChanged(hasWords() ? text().trimmed() : QString());
    errorSpan_.reset();
    if (error) {
        const int start = charactersIn(utf8, error->position);
        errorSpan_ = {start, charactersIn(utf8, error->position + error->length) - start};
    }
    const QString message = error ? plainText(error->what()) : QString();
    setAccessibleDescription(message);
    setToolTip(plainToolTip(message));
    emit errorChanged(message);
    update();
}

void FilterBox::apply()
{
    completer_->popup()->hide();
    if (errorSpan_) {
        setSelection(errorSpan_->first, errorSpan_->second);
        return;
    }
    const QString filter = hasWords() ? QString() : typedFilter();
    session_.changeState([&](ViewState& state) { state.filter = filter.toStdString(); });
    if (!filter.isEmpty()) {
        Settings().addFilter(filter);
        emit applied();
    }
}

void FilterBox::offer(const QStringList& candidates, int from, int to)
{
    replaced_ = {from, to};
    candidates_->setStringList(candidates);
    if (candidates.isEmpty())
        completer_->popup()->hide();
    else
        completer_->complete();
}

void FilterBox::offerCompletions()
{
    if (!session_.presentation())
        return;
    const std::string utf8 = text().toStdString();
    const std::size_t cursor = text().left(cursorPosition()).toStdString().size();
    Completion completion = completeFilter(utf8, cursor, frontTable(session_));
    // Any table's names will do, so those of the others follow when the one in front has nothing.
    for (const auto& [name, table] : session_.presentation()->tables) {
        if (completion.candidates.empty() && table->rowCount > 0)
            completion = completeFilter(utf8, cursor, *table);
    }
    const int from = charactersIn(utf8, completion.position);
    QStringList candidates = text().isEmpty() ? Settings().filters() : QStringList();
    for (const std::string& candidate : completion.candidates)
        candidates << qString(candidate);
    if (candidates == QStringList{text().mid(from, cursorPosition() - from)})
        candidates.clear();
    // After the first of some words, the operators that could follow it would only be in the way.
    if (hasWords() && text().trimmed().contains(' '))
        candidates.clear();
    offer(candidates, from, cursorPosition());
}

void FilterBox::offerHistory()
{
    offer(Settings().filters(), 0, static_cast<int>(text().size()));
}

void FilterBox::complete(const QString& candidate)
{
    setText(text().replace(replaced_.first, replaced_.second - replaced_.first, candidate));
    setCursorPosition(replaced_.first + static_cast<int>(candidate.size()));
    if (Settings().filters().contains(candidate))
        apply();
}

bool FilterBox::event(QEvent* event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    const int key = isKey ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (event->type() == QEvent::ShortcutOverride && key == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::KeyPress && key == Qt::Key_Tab && completer_->popup()->isVisible()) {
        const int row = std::max(0, completer_->popup()->currentIndex().row());
        completer_->popup()->hide();
        complete(candidates_->stringList().value(row));
        return true;
    }
    return QLineEdit::event(event);
}

void FilterBox::keyPressEvent(QKeyEvent* event)
{
    const bool isOffering = completer_->popup()->isVisible();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isOffering && (event->key() == Qt::Key_Escape || (isEnter && completer_->popup()->currentIndex().isValid()))) {
        event->ignore();  // The completer's.
    } else if (isEnter) {
        apply();
        if (hasWords())
            emit stepRequested(!event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (event->key() == Qt::Key_Escape) {
        setText(qString(session_.state().filter));
        emit applied();
    } else if (event->key() == Qt::Key_Up ||
               (event->key() == Qt::Key_Down && text() == qString(adopted_) && !adopted_.empty())) {
        offerHistory();
    } else if (event->key() == Qt::Key_Down) {
        offerCompletions();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void FilterBox::paintEvent(QPaintEvent* event)
{
    QLineEdit::paintEvent(event);
    if (!errorSpan_)
        return;
    // The cursor's place gives away how far the text has scrolled.
    const auto advance = [this](int characters) { return fontMetrics().horizontalAdvance(text().left(characters)); };
    const int origin = cursorRect().center().x() - advance(cursorPosition());
    const int left = origin + advance(errorSpan_->first);
    const int right = std::max(left + 8, origin + advance(errorSpan_->first + errorSpan_->second));
    const double baseline = cursorRect().bottom() - 0.5;
    QPainterPath wave({static_cast<double>(left), baseline});
    for (int x = left + 2; x <= std::min(right, width()); x += 2)
        wave.lineTo(x, baseline + ((x - left) % 4 == 0 ? 0 : 2));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(wave, QPen(categoryColor(palette::alarm), 1.2));
}

}  // namespace tracelane::ui
