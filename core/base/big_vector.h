#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace tracelane {

[[nodiscard]] void* allocateBig(std::size_t bytes);
void freeBig(void* memory, std::size_t bytes) noexcept;

// Gives the heap's free pages back to the system, after work that left many.
void releaseFreedMemory();

// Takes large blocks straight from the system, in huge pages where it can, and gives them back when freed.
template <typename T>
struct BigAllocator {
    using value_type = T;

    BigAllocator() = default;
    template <typename U>
    explicit BigAllocator(const BigAllocator<U>& /*other*/)
    {
    }

    [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(allocateBig(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { freeBig(memory, count * sizeof(T)); }

    template <typename U>
    void construct(U* at)
    {
        ::new (static_cast<void*>(at)) U;
    }

    template <typename U, typename First, typename... Rest>
    void construct(U* at, First&& first, Rest&&... rest)
    {
        ::new (static_cast<void*>(at)) U(std::forward<First>(first), std::forward<Rest>(rest)...);
    }

    bool operator==(const BigAllocator&) const = default;
};

// For anything with an entry an event or row. resize(n) leaves numbers uninitialised, and memory that is reserved but
// never written costs nothing, so reserve an upper bound instead of growing.
template <typename T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace tracelane
