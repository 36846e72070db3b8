#include "ui/timeline/model/thread_lanes.h"

namespace tracelane::ui {

ThreadLanes::ThreadLanes(Session& session) : session_(session)
{
    connect(&job_, &LatestJob::failed, &session, &Session::failed);
    connect(&session, &Session::presentationChanged, this, [this] {
        job_.cancel();
        lanes_.clear();
        underWay_.clear();
    });
}

void ThreadLanes::request(std::vector<const Task*> threads)
{
    std::erase_if(threads, [this](const Task* thread) { return lanes_.contains(thread); });
    if (std::ranges::all_of(threads, [this](const Task* thread) { return std::ranges::count(underWay_, thread) > 0; }))
        return;
    underWay_ = threads;
    using Made = std::vector<std::vector<IndexedLanePtr>>;
    job_.start(
        [presentation = session_.presentation(), owner = session_.processes(), threads](const Job& job) {
            Made found(threads.size());
            parallelFor(threads.size(), job, [&](std::size_t at) {
                for (Lane& lane : presentation->document->threadLanes(threads[at]->threads, job))
                    found[at].push_back(std::make_shared<const IndexedLane>(std::move(lane)));
            });
            return found;
        },
        [this, threads](Made found) {
            for (std::size_t at = 0; at < threads.size(); ++at) {
                lanes_[threads[at]] = std::move(found[at]);
                emit made(threads[at]);
            }
        });
}

std::span<const IndexedLanePtr> ThreadLanes::of(const Task& thread) const
{
    const auto found = lanes_.find(&thread);
    return found == lanes_.end() ? std::span<const IndexedLanePtr>() : found->second;
}

}  // namespace tracelane::ui
