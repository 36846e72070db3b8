#pragma once

#include "core/view/indexed_lane.h"
#include "ui/session/latest_job.h"
#include "ui/session/session.h"

namespace tracelane::ui {

// The lanes that explain the last chosen item that has an explanation, such as a stall. They stay while the user looks
// at other items, since those are mostly on these very lanes.
class Evidence : public QObject {
    Q_OBJECT

public:
    struct Lanes {
        std::string title;
        std::string sentence;
        std::vector<IndexedLanePtr> own;
        std::vector<std::string> borrowedIds;
    };

    explicit Evidence(Session& session);

    [[nodiscard]] const std::shared_ptr<const Lanes>& lanes() const { return lanes_; }  // Null if there are none.
    void dismiss();

signals:
    void changed();

private:
    void followCurrent();
    void show(Item item, Explanation explanation);

    Session& session_;
    std::shared_ptr<const Lanes> lanes_;
    std::set<TablePtr> tables_;  // Of earlier lanes too, since the current item may be one of their rows.
    LatestJob job_;
};

}  // namespace tracelane::ui
