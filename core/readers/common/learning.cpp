#include "core/readers/common/learning.h"

#include <shared_mutex>

namespace tracelane {
namespace {

class NewName : public std::exception {};

}  // namespace

void beginToLearn(Learning learning)
{
    if (learning == Learning::Forbidden)
        throw NewName();
}

void readAndLearn(std::size_t pieces, const Job& job,
                  const std::function<std::function<void()>(std::size_t piece, Learning)>& read)
{
    std::shared_mutex names;
    parallelInOrder(pieces, job, [&](std::size_t piece) -> std::function<void()> {
        job.report("Reading", static_cast<double>(piece) / static_cast<double>(pieces));
        try {
            // The first piece is sure to bring new names.
            if (piece != 0) {
                const std::shared_lock lock(names);
                return read(piece, Learning::Forbidden);
            }
        } catch (const NewName&) {  // NOLINT(bugprone-empty-catch): it is read again in its turn.
        }
        return [&, piece] {
            const std::scoped_lock lock(names);
            read(piece, Learning::Allowed)();
        };
    });
}

}  // namespace tracelane
