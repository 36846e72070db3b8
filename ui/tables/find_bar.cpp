#include "ui/tables/find_bar.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/widgets/controls.h"

#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace tracelane::ui {
namespace {

std::function<bool(Row)> searchTest(const QString& text, const Table& table, const std::vector<Column>& columns)
{
    try {
        return [bound = Filter::parse(text.toStdString()).bind(table)](Row row) { return bound.matches(row); };
    } catch (const FilterError&) {
        // What is no expression is text to look for.
        return [text, columns](Row row) {
            return std::ranges::any_of(columns, [&](const Column& column) {
                return qString(display(column.get(row), column.unit, column.symbols.get()))
                    .contains(text, Qt::CaseInsensitive);
            });
        };
    }
}

}  // namespace

FindBar::FindBar(RowView& view, QWidget* parent)
    : QWidget(parent), view_(view), text_(new QLineEdit), job_(new LatestJob(this))
{
    text_->setObjectName("find");
    text_->setAccessibleName(tr("Find in this table"));
    text_->setPlaceholderText(tr("Find in this table"));
    text_->setToolTip(tr("Type text to find in any column, or a filter such as latency_ns > 2ms. Enter goes to the "
                         "next row that has it."));
    text_->setClearButtonEnabled(true);
    text_->setFixedWidth(170);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(text_);
    for (const bool forward : {false, true}) {
        QToolButton* button = makeFlatButton(forward ? "findBelow" : "findAbove", forward ? "↓" : "↑");
        button->setToolTip(forward ? tr("Find next") : tr("Find previous"));
        button->setAccessibleName(button->toolTip());
        connect(button, &QToolButton::clicked, this, [this, forward] { find(forward); });
        layout->addWidget(button);
    }
    connect(text_, &QLineEdit::returnPressed, this,
            [this] { find(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
    connect(text_, &QLineEdit::textChanged, job_, &LatestJob::cancel);
    connect(view.model(), &QAbstractItemModel::modelAboutToBeReset, job_, &LatestJob::cancel);
    connect(job_, &LatestJob::failed, this, &FindBar::message);
    connect(job_, &LatestJob::runningChanged, this,
            [this](bool running) { view_.viewport()->setCursor(running ? Qt::BusyCursor : Qt::ArrowCursor); });
}

void FindBar::takeFocus()
{
    show();
    text_->setFocus(Qt::ShortcutFocusReason);
    text_->selectAll();
}

void FindBar::find(bool forward)
{
    if (view_.list().size() == 0)
        return;
    const QString text = text_->text().trimmed();
    job_->start([list = view_.list(), columns = view_.columns(), from = view_.cursorPosition(), text, forward](
                    const Job& job) { return list.find(from, forward, searchTest(text, *list.table, columns), job); },
                [this, text](std::optional<std::size_t> position) {
                    if (position)
                        view_.goTo(*position);
                    else
                        emit message(tr("No row of this table has “%1”.").arg(text));
                });
}

}  // namespace tracelane::ui
