#include "ui/models/selection_scope.h"

#include <QScopedValueRollback>

namespace tracelane::ui {

SelectionScope::SelectionScope(Session& session, QObject* parent)
    : QObject(parent), session_(session), followed_(session.selection())
{
    connect(&session, &Session::selectionChanged, this, &SelectionScope::adopt);
    connect(&session, &Session::presentationChanged, this, &SelectionScope::adopt);
}

void SelectionScope::adopt()
{
    if (isPublishing_)
        return;
    followed_ = session_.selection();
    hasPicked_ = false;
    emit changed();
}

void SelectionScope::publish(Selection selection)
{
    const QScopedValueRollback publishing(isPublishing_, true);
    session_.setSelection(std::move(selection));
}

void SelectionScope::pick(TablePtr table, RowSet rows)
{
    if (rows.empty()) {
        unpick();
        return;
    }
    hasPicked_ = true;
    publish({.table = std::move(table), .rows = std::move(rows)});
}

void SelectionScope::unpick()
{
    if (std::exchange(hasPicked_, false))
        publish(followed_);
}

}  // namespace tracelane::ui
