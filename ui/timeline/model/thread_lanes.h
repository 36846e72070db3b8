#pragma once

#include "core/view/indexed_lane.h"
#include "ui/session/latest_job.h"
#include "ui/session/session.h"

namespace tracelane::ui {

// What the analyses draw about single threads, such as their states. A thread's lanes are made when it is first shown.
class ThreadLanes : public QObject {
    Q_OBJECT

public:
    explicit ThreadLanes(Session& session);

    void request(std::vector<const Task*> threads);
    [[nodiscard]] std::span<const IndexedLanePtr> of(const Task& thread) const;  // Empty until they are made.

signals:
    void made(const tracelane::Task* thread);

private:
    Session& session_;
    std::map<const Task*, std::vector<IndexedLanePtr>> lanes_;
    std::vector<const Task*> underWay_;
    LatestJob job_;
};

}  // namespace tracelane::ui
