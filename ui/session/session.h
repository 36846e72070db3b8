#pragma once

#include "core/document/selection.h"
#include "core/document/view_state.h"
#include "ui/session/time_format.h"

#include <QObject>

namespace tracelane::ui {

class MadeLanes;

// The state that every view of one recording shares. Views change it and follow its signals; none knows another.
class Session : public QObject {
    Q_OBJECT

public:
    static constexpr TimeNs shortestView = 10;

    explicit Session(QObject* parent = nullptr);
    ~Session() override;

    // Null while nothing is open. With keepView, the view, the areas selected and the ViewState survive (a preview
    // replaced, a reload, new rules); a view that showed everything goes on showing everything.
    [[nodiscard]] const PresentationPtr& presentation() const;
    void setPresentation(PresentationPtr presentation, bool keepView);

    // Takes a presentation of the same document that has more tables, marks or lanes. All that refers to the earlier
    // one stays valid, so nothing that the user is doing is disturbed.
    void extendPresentation(PresentationPtr presentation);

    // The presentation's processes, which keep their addresses while it is extended.
    [[nodiscard]] std::shared_ptr<const std::vector<Task>> processes() const;

    // Whether the presentation is only the stretch around the view of a recording that still grows.
    [[nodiscard]] bool isLive() const;
    void setLive(bool isLive);

    // Adds a table that the user made, such as a query's result, to the presentation, in place of one of that name.
    void setMadeTable(const TablePtr& table);

    // The viewport. setView is for continuous gestures; zoomTo adds a margin and a step to the history.
    [[nodiscard]] TimeRange view() const;
    void setView(TimeRange view);
    void zoomTo(TimeRange range);
    void rememberView();                         // Adds the view to the history, before a gesture or a jump changes it.
    [[nodiscard]] TimeRange homeView() const;    // The first view.
    [[nodiscard]] TimeRange viewLimits() const;  // Every view lies within.
    void goBack();
    void goForward();
    [[nodiscard]] bool canGoBack() const;
    [[nodiscard]] bool canGoForward() const;

    [[nodiscard]] const Selection& selection() const;
    void setSelection(Selection selection);

    // The one item that the inspector shows. reveal() also brings it into view, at a zoom where it can be seen.
    [[nodiscard]] Item current() const;
    void setCurrent(Item item);
    void reveal(Item item);
    [[nodiscard]] const std::vector<Link>& links() const;  // The current item's, found in the background.

    // Everything that a workspace stores. Its filter must parse.
    [[nodiscard]] ViewState state() const;
    [[nodiscard]] const ViewState& peekState() const;  // Without the copy; valid until the next change.
    void setState(const ViewState& state);
    template <typename Change>
    void changeState(const Change& change)
    {
        ViewState next = state();
        change(next);
        setState(next);
    }

    // The rows that pass the filter and, for events, the type check boxes; found in the background. None if all do.
    // A table that the filter does not fit keeps the rows that have a matching event, and the event table keeps the
    // events of the matching rows of the tables that it does fit.
    [[nodiscard]] std::optional<RowSet> matches(const Table& table) const;
    [[nodiscard]] const std::optional<RowSet>& shownEvents() const;  // By the check boxes alone.
    [[nodiscard]] const Filter& filter() const;

    [[nodiscard]] MadeLanes& madeLanes() const;

    // The events that a search has found, which the overview marks.
    [[nodiscard]] const RowSet& hits() const;
    void setHits(RowSet hits);

    [[nodiscard]] TimeFormat timeFormat() const;

    // A time as ViewState::timeDisplay wants it.
    [[nodiscard]] QString timeText(TimeNs time) const;

signals:
    void presentationChanged();
    void presentationExtended();
    void madeTableChanged(const std::string& name);
    void viewChanged();
    void selectionChanged();
    void currentChanged();
    void revealed();
    void linksChanged();
    void stateChanged();  // Anything in it but the view.
    void timeDisplayChanged();
    void matchesChanged();
    void hitsChanged();
    void failed(const QString& message);

private:
    void findLinks();
    void refreshMatches();
    void travel(std::vector<TimeRange>& from, std::vector<TimeRange>& to);

    struct Data;
    std::unique_ptr<Data> data_;
};

// The presentation's own pointer to a table; null if it is not one of its tables.
[[nodiscard]] TablePtr sharedTable(const Presentation& presentation, const Table* table);

}  // namespace tracelane::ui
