#pragma once

#include "core/base/job.h"

#include <memory>
#include <optional>

namespace tracelane {

// A part of a result that only some columns need, made by the first thread that asks. The job's stop ends a wait.
template <typename T>
class Lazy {
public:
    template <typename Make>
    const T& get(Make make, const Job& job = {}) const
    {
        state_->once.run(job, [&] { state_->value.emplace(make()); });
        return *state_->value;
    }

private:
    struct State {
        Once once;
        std::optional<T> value;
    };

    std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace tracelane
