#include "ui/window/edit_actions.h"

#include "ui/filter/filter_bar.h"
#include "ui/filter/filter_box.h"
#include "ui/filter/hit_stepper.h"
#include "ui/models/value_text.h"
#include "ui/panels/statistics_panel.h"
#include "ui/session/latest_job.h"
#include "ui/shell/shell.h"
#include "ui/tables/find_bar.h"
#include "ui/tables/table_header.h"
#include "ui/tables/table_page.h"
#include "ui/tables/table_tabs.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/node_tree.h"
#include "ui/window/work_area.h"

#include <QApplication>
#include <QMenu>

namespace tracelane::ui {
namespace {

template <typename IsLike>
std::optional<EventIndex> nearestLike(const RowSet& events, EventIndex from, bool forward, const Job& job,
                                      IsLike isLike)
{
    for (std::optional<Row> at = from; at;) {
        job.checkStop();
        at = forward ? events.next(*at + 1) : *at == 0 ? std::nullopt : events.previous(*at - 1);
        if (at && isLike(*at))
            return at;
    }
    return std::nullopt;
}

RowSet eventsOfOwner(const Presentation& presentation, Item item, const Job& job)
{
    const Item owner = item.table->eventsOf ? presentation.document->owner(item.row, job) : item;
    return owner && owner.table->events ? RowSet::of(owner.table->events(owner.row)) : RowSet();
}

}  // namespace

EditActions::EditActions(Shell& window, WorkArea& area, FilterBar& filter)
    : QObject(&window), window_(window), area_(area), filter_(filter), stepJob_(new LatestJob(this))
{
    addEditing();
    addTableMenus();
    addStepping();
    connect(&window.session(), &Session::currentChanged, stepJob_, &LatestJob::cancel);
}

void EditActions::addEditing()
{
    const auto add = [this](const char* name, const QString& text, const QKeySequence& keys, auto slot) {
        QAction* action = makeAction(this, name, text, keys, slot);
        window_.addMenuAction(Shell::Menu::Edit, action);
        return action;
    };
    const auto separate = [this] { window_.addMenuAction(Shell::Menu::Edit, makeSeparator(this), false); };
    Session& session = window_.session();

    add("copy", tr("&Copy"), QKeySequence::Copy, &EditActions::copy);
    add("copyStatistics", tr("Copy S&tatistics"), QKeySequence("Ctrl+Shift+T"),
        [this] { area_.statistics().copyReport(); });
    separate();
    add("selectAll", tr("Select &All"), QKeySequence::SelectAll, [&session] {
        session.setSelection({.areas = {{.range = session.presentation()->document->trace().range()}}});
    });
    add("clearSelection", tr("Clear the &Selection"), Qt::Key_Escape, [&session] { session.setSelection({}); });
    separate();
    add("focusFilter", tr("Search or Fi&lter…"), {}, [this] {
        filter_.box().setFocus(Qt::ShortcutFocusReason);
        filter_.box().selectAll();
    })->setShortcuts({QKeySequence("/"), QKeySequence("Ctrl+F"), QKeySequence("Ctrl+L")});
    add("clearFilter", tr("Cl&ear the Search or Filter"), QKeySequence("Ctrl+Shift+L"),
        [this] { filter_.box().reset(); });
    separate();
    add("findInTable", tr("&Find in the Table…"), QKeySequence("Ctrl+Shift+F"), [this] {
        area_.bringForward(area_.tables());
        area_.tables().showCurrentPage().findBar().takeFocus();
    });
    add("findNext", tr("Find &Next"), Qt::Key_F3, [this] { find(true); });
    add("findPrevious", tr("Find &Previous"), QKeySequence("Shift+F3"), [this] { find(false); });
}

void EditActions::addTableMenus()
{
    const auto add = [this](const QString& title, std::function<void(QMenu&)> fill) {
        QMenu* menu = makeFilledMenu(&window_, std::move(fill));
        menu->setTitle(title);
        window_.addMenuAction(Shell::Menu::Analyse, menu->menuAction());
    };
    add(tr("&Table"), [this](QMenu& menu) { area_.tables().fillMenu(menu); });
    add(tr("&Sort by"), [this](QMenu& menu) { area_.tables().currentPage().header().fillSortMenu(menu); });
    add(tr("&Group by"), [this](QMenu& menu) { area_.tables().currentPage().header().fillGroupMenu(menu); });
    add(tr("C&olumns"), [this](QMenu& menu) { area_.tables().currentPage().header().fillColumnMenu(menu); });
    window_.addMenuAction(Shell::Menu::Analyse, makeSeparator(this), false);
}

void EditActions::addStepping()
{
    struct Step {
        Likeness likeness;
        const char* name;
        QString noun;
        Qt::Key key;
    };
    auto* menu = new QMenu(tr("Step to an &Event"), &window_);
    for (const Step& kind : {Step{Likeness::Type, "Type", tr("Type"), Qt::Key_E},
                             {Likeness::Thread, "Thread", tr("Thread"), Qt::Key_R},
                             {Likeness::Owner, "Command", tr("Command"), Qt::Key_C}}) {
        for (const bool forward : {true, false}) {
            menu->addAction(makeAction(
                this, QString(forward ? "nextOf" : "previousOf") + kind.name,
                (forward ? tr("Next Event of the Same %1") : tr("Previous Event of the Same %1")).arg(kind.noun),
                QKeyCombination(forward ? Qt::NoModifier : Qt::ShiftModifier, kind.key),
                [this, likeness = kind.likeness, forward] { step(likeness, forward); }));
        }
    }
    window_.addMenuAction(Shell::Menu::Navigate, makeSeparator(this), false);
    window_.addMenuAction(Shell::Menu::Navigate, menu->menuAction());
}

void EditActions::copy()
{
    if (const auto* tree = qobject_cast<NodeTree*>(QApplication::focusWidget()))
        tree->copy();
    else
        area_.tables().showCurrentPage().copy();
}

void EditActions::find(bool forward)
{
    FindBar& inTable = area_.tables().currentPage().findBar();
    if (inTable.isVisible() && (window_.session().hits().empty() || inTable.isAncestorOf(QApplication::focusWidget())))
        inTable.find(forward);
    else
        filter_.hits().step(forward);
}

void EditActions::step(Likeness likeness, bool forward)
{
    Session& session = window_.session();
    const std::optional<EventIndex> from = firstEvent(session.current());
    if (!from || !session.presentation()->isComplete) {
        window_.showMessage(tr("Click an event first, to step from it."));
        return;
    }
    const Table* events = session.presentation()->document->events().get();
    stepJob_->start(
        [shown = session.presentation(), item = session.current(), origin = *from, likeness, forward,
         matches = session.matches(*events).value_or(RowSet::all(events->rowCount))](const Job& job) {
            const Trace& trace = shown->document->trace();
            const RowSet candidates = likeness == Likeness::Owner ? eventsOfOwner(*shown, item, job) : matches;
            return nearestLike(candidates, origin, forward, job, [&](EventIndex event) {
                if (likeness == Likeness::Thread)
                    return trace.thread(event).tid == trace.thread(origin).tid;
                return likeness == Likeness::Owner || trace.typeId(event) == trace.typeId(origin);
            });
        },
        [this, events, forward](std::optional<EventIndex> found) {
            if (found)
                window_.session().reveal({events, *found});
            else
                window_.showMessage(forward ? tr("There is no later event like this one.")
                                            : tr("There is no earlier event like this one."));
        });
}

}  // namespace tracelane::ui
