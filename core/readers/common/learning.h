#pragma once

#include "core/base/job.h"

// Some formats tell their event types and fields only through their events. So that these come out the same with any
// number of workers, only the worker whose turn it is may add one; the others read their piece again in its turn.
namespace tracelane {

enum class Learning : bool { Forbidden, Allowed };

// Call before adding a name to what the workers share. Where learning is forbidden, it ends the reading of the piece.
void beginToLearn(Learning learning);

// As parallelInOrder. While `read` is allowed to learn, it runs alone.
void readAndLearn(std::size_t pieces, const Job& job,
                  const std::function<std::function<void()>(std::size_t piece, Learning)>& read);

}  // namespace tracelane
