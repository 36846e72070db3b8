#pragma once

#include "core/view/table.h"

#include <QObject>

class QMenu;

namespace tracelane::ui {

class FilterBar;
class LatestJob;
class Shell;
class WorkArea;

// The keys and menu entries that act on rows and events: copy, find, filter, and step to a like event.
class EditActions : public QObject {
    Q_OBJECT

public:
    EditActions(Shell& window, WorkArea& area, FilterBar& filter);

private:
    enum class Likeness { Type, Thread, Owner };

    void addEditing();
    void addTableMenus();
    void addStepping();
    void copy();
    void find(bool forward);
    void step(Likeness likeness, bool forward);

    Shell& window_;
    WorkArea& area_;
    FilterBar& filter_;
    LatestJob* stepJob_;
};

}  // namespace tracelane::ui
