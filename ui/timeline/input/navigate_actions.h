#pragma once

#include "ui/timeline/model/timeline_context.h"

class QAction;
class QMenu;

namespace tracelane::ui {

// The commands that go somewhere, or leave a sign there: marks, the history, a typed time, markers and bookmarks.
class NavigateActions : public QObject {
    Q_OBJECT

public:
    NavigateActions(TimelineContext& context, QWidget& panel);

    // What can be done at the pointer, for a context menu.
    void addPlaceActions(QMenu& menu);
    void addBookmarkActions(QMenu& menu, std::size_t bookmark);

    QList<QAction*> primarySteps;  // Previous, next.
    QList<QAction*> otherSteps;
    QList<QAction*> history;
    QAction* goToTime = nullptr;
    QList<QAction*> markers;
    QList<QAction*> bookmarks;

private:
    [[nodiscard]] const MarkSet* marks(bool primary) const;
    [[nodiscard]] TimeNs pointedTime() const { return context_.timeAt(context_.focusX()); }
    void addMarkers();
    void askTime();
    void askBookmark(TimeRange range);
    void fillBookmarkMenu();
    void follow();

    TimelineContext& context_;
    Session& session_;
    QWidget& panel_;
    QMenu* bookmarkMenu_;
};

}  // namespace tracelane::ui
