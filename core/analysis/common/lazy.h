#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

namespace tracelane {

// A part of a result that only some columns need, made by the first thread that asks.
template <typename T>
class Lazy {
public:
    template <typename Make>
    const T& get(Make make) const
    {
        if (!state_->ready.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(state_->mutex);
            if (!state_->value)
                state_->value.emplace(make());
            state_->ready.store(true, std::memory_order_release);
        }
        return *state_->value;
    }

private:
    struct State {
        std::atomic<bool> ready = false;
        std::mutex mutex;
        std::optional<T> value;
    };

    std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace tracelane
