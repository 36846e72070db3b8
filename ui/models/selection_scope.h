#pragma once

#include "ui/session/session.h"

namespace tracelane::ui {

// The selection that a panel follows: the session's, but for rows picked in the panel itself, so that it does not
// collapse onto them.
class SelectionScope : public QObject {
    Q_OBJECT

public:
    SelectionScope(Session& session, QObject* parent);

    [[nodiscard]] const Selection& followed() const { return followed_; }
    [[nodiscard]] bool hasPicked() const { return hasPicked_; }

    void pick(TablePtr table, RowSet rows);
    void unpick();  // Gives the session back the selection that the panel follows.

signals:
    void changed();

private:
    void adopt();
    void publish(Selection selection);

    Session& session_;
    Selection followed_;
    bool hasPicked_ = false;
    bool isPublishing_ = false;
};

}  // namespace tracelane::ui
