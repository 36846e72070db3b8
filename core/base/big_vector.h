#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tracelane {

[[nodiscard]] void* allocateBig(std::size_t bytes);
void freeBig(void* memory, std::size_t bytes) noexcept;

// Gives the heap's free pages back to the system, after work that left many.
void releaseFreedMemory();

// Stands for an element that is already in its place.
template <typename T>
struct InPlace {
    T element;
};

// Takes large blocks straight from the system, in huge pages where it can, and gives them back when freed.
template <typename T>
struct BigAllocator {
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    BigAllocator() = default;
    BigAllocator(std::shared_ptr<const T> elements, std::size_t count) : lent(std::move(elements)), lentCount(count) {}
    template <typename U>
    explicit BigAllocator(const BigAllocator<U>& /*other*/)
    {
    }

    [[nodiscard]] T* allocate(std::size_t count)
    {
        return lent && count == lentCount ? const_cast<T*>(lent.get())
                                          : static_cast<T*>(allocateBig(count * sizeof(T)));
    }

    void deallocate(T* memory, std::size_t count) noexcept
    {
        if (memory != lent.get())
            freeBig(memory, count * sizeof(T));
    }

    // NOLINTNEXTLINE(readability-identifier-naming): the standard's name.
    [[nodiscard]] BigAllocator select_on_container_copy_construction() const { return {}; }

    void construct(T* /*at*/, const InPlace<T>& /*element*/) {}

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

    std::shared_ptr<const T> lent;  // See borrowedVector().
    std::size_t lentCount = 0;
};

// For anything with an entry an event or row. resize(n) leaves numbers uninitialised, and memory that is reserved but
// never written costs nothing, so reserve an upper bound instead of growing.
template <typename T>
using BigVector = std::vector<T, BigAllocator<T>>;

// A vector of elements that stay where they are, such as in a mapped file, and that `owner` keeps alive. It must not be
// changed, but can be replaced.
template <typename T>
[[nodiscard]] BigVector<T> borrowedVector(std::span<const T> elements, const std::shared_ptr<const void>& owner)
{
    const auto* first = reinterpret_cast<const InPlace<T>*>(elements.data());
    return {first, first + elements.size(), BigAllocator<T>({owner, elements.data()}, elements.size())};
}

}  // namespace tracelane
