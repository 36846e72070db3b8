#include "ui/tables/item_menu.h"

#include "ui/filter/filter_terms.h"
#include "ui/models/places.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/tables/arrangement.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace tracelane::ui {
namespace {

void addFilterActions(QMenu& menu, Session& session, const Column& column, const Value& value)
{
    const std::string term = equalityTerm(column, value);
    if (term.empty() || checkFilter(session, term))
        return;
    const auto add = [&](const char* name, const QString& verb, const std::string& shown, const std::string& applied) {
        const QString brief = menu.fontMetrics().elidedText(plainText(shown), Qt::ElideRight, 320).replace('&', "&&");
        menu.addAction(verb.arg(brief), &session, [&session, applied] { addFilterTerm(session, applied); })
            ->setObjectName(name);
    };
    add("filterOn", QMenu::tr("&Filter on  %1"), term, term);
    // Not !=, which would also drop the events that lack the field.
    add("exclude", QMenu::tr("E&xclude  %1"), term, "!(" + term + ")");
    if (column.unit == Unit::Duration || column.unit == Unit::Size || column.unit == Unit::Count) {
        const std::string atLeast = column.name + " >= " + filterLiteral(value, column.unit);
        add("filterAtLeast", QMenu::tr("Filter on  %1"), atLeast, atLeast);
    }
}

void addColumnAction(QMenu& menu, Session& session, const Table& table, const Column& column)
{
    const PresentationPtr& presentation = session.presentation();
    if (!presentation->tables.contains(table.name) ||
        std::ranges::count(shownColumnNames(table, session.state().tables[table.name]), column.name) > 0)
        return;
    menu.addAction(QMenu::tr("&Add as a Column"), &session,
                   [&session, whole = presentation->tables.at(table.name), name = column.name] {
                       session.changeState([&](ViewState& state) {
                           showColumn(*whole, state.tables[whole->name], name, true);
                           state.currentTable = whole->name;
                       });
                   })
        ->setObjectName("addColumn");
}

void addColorAction(QMenu& menu, Session& session, const Column& column)
{
    if (column.unit == Unit::Time || !session.presentation()->document->events()->findColumn(column.name))
        return;
    QAction* action = menu.addAction(QMenu::tr("C&olour Events by %1").arg(menuText(column.name)), &session,
                                     [&session, name = column.name](bool checked) {
                                         session.changeState(
                                             [&](ViewState& state) { state.colorBy = checked ? name : std::string(); });
                                     });
    action->setObjectName("colorBy");
    action->setCheckable(true);
    action->setChecked(session.state().colorBy == column.name);
}

}  // namespace

void addFieldActions(QMenu& menu, Session& session, Item item, const std::string& columnName)
{
    const std::optional<Column> column = item.table->findColumn(columnName);
    if (!column)
        return;
    const Value value = column->get(item.row);
    addFilterActions(menu, session, *column, value);
    menu.addSeparator();
    addColumnAction(menu, session, *item.table, *column);
    addColorAction(menu, session, *column);
    menu.addAction(QMenu::tr("Copy &Value"), &menu,
                   [text = exactText(value)] { QGuiApplication::clipboard()->setText(text); })
        ->setObjectName("copyValue");
}

void addPlaceActions(QMenu& menu, Session& session, Item item)
{
    if (!item.table->span)
        return;
    const Presentation& presentation = *session.presentation();
    const TimeRange range = item.table->span(item.row);
    const QString noun = capitalised(menuText(item.table->rowNoun));
    menu.addAction(QMenu::tr("&Zoom to This %1").arg(noun), &menu, [&session, item] { zoomToRow(session, item); })
        ->setObjectName("zoomToRow");
    if (range.duration() > 0) {
        menu.addAction(QMenu::tr("&Select the Time of This %1").arg(noun), &menu,
                       [&session, range] { selectRange(session, range); })
            ->setObjectName("selectDuring");
    }
    if (const Mark* mark = markAround(presentation, item); mark && mark->item != item) {
        menu.addAction(
                QMenu::tr("Select the %1 Aroun&d It").arg(capitalised(menuText(primaryMarks(presentation)->noun))),
                &menu, [&session, around = mark->range] { selectRange(session, around); })
            ->setObjectName("selectAround");
    }
}

}  // namespace tracelane::ui
