#pragma once

#include "core/view/indexed_lane.h"
#include "ui/session/latest_job.h"

namespace tracelane::ui {

class Session;

// The lanes that the user has added to a session's timeline.
class MadeLanes : public QObject {
    Q_OBJECT

public:
    static constexpr std::string_view group = "My lanes";

    explicit MadeLanes(Session& session);

    // A lane of a column, made in the background; the table's rows must have a span. The workspace stores it if the
    // table is one of the recording's. Any other, such as a query's result, lasts until the recording is read again.
    void add(const TablePtr& table, const std::string& column);
    void add(Lane lane);  // Gives it an id and a group.
    void remove(std::string_view id);

    [[nodiscard]] const std::vector<IndexedLanePtr>& all() const { return lanes_; }

signals:
    void changed();
    void added(const std::string& id);  // After changed(), for a lane that was asked for just now.

private:
    void followState();

    Session& session_;
    std::vector<IndexedLanePtr> lanes_;
    std::vector<TablePtr> tables_;  // Of removed lanes too, since the current item may be one of their rows.
    std::vector<std::string> storedIds_;
    std::string askedId_;
    LatestJob storedJob_;
    LatestJob passingJob_;
};

}  // namespace tracelane::ui
