#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QAction;
class QMenu;

namespace tracelane::ui {

// The overview strip, the ruler and the lanes of one session.
class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session, QWidget* parent = nullptr);
    ~TimelinePanel() override;

    // For the window's menus, with their shortcuts and separators. Each has an object name.
    [[nodiscard]] QList<QAction*> viewActions() const;      // Zoom, pan, time display, lanes.
    [[nodiscard]] QList<QAction*> navigateActions() const;  // Marks, history, go to a time, markers, bookmarks.
    [[nodiscard]] QList<QAction*> pictureActions() const;   // Save or copy the view.
    [[nodiscard]] QList<QAction*> toolBarActions() const;

    // What the mouse does, for the sheet of shortcuts: gesture, effect.
    [[nodiscard]] static QList<std::pair<QString, QString>> gestures();

    // Brings a lane, a thread or a group into view, even if it was hidden or closed.
    void showLane(const std::string& id);

    [[nodiscard]] QImage picture();

signals:
    // The window adds its entries to a context menu before it opens. The item may be null.
    void contextMenuOpening(QMenu* menu, tracelane::Item item);

protected:
    void changeEvent(QEvent* event) override;

private:
    void savePicture();
    void openLaneMenu(QPoint position, Item item);
    void openRulerMenu(QPoint position, std::optional<std::size_t> bookmark);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tracelane::ui
