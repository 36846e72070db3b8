#pragma once

#include "core/analysis/analysis.h"

namespace tracelane {

// No event says whether a thread is the kernel's, so this goes by its name, its process and its parent.
enum class ThreadKind : std::uint8_t {
    App,     // It has a parent or a process that no kernel thread has.
    Unsure,  // It is taken for an app's.
    Kernel,  // It has one job, such as a journal's commits.
    Worker,  // A kernel thread that does whatever others hand it.
};

class ThreadKinds {
public:
    [[nodiscard]] static ThreadKinds compute(Context& context);

    [[nodiscard]] ThreadKind of(const Thread& thread) const { return byLife_[thread.life]; }
    [[nodiscard]] bool isKernel(const Thread& thread) const { return of(thread) >= ThreadKind::Kernel; }

private:
    std::vector<ThreadKind> byLife_;
};

}  // namespace tracelane
