#include "core/base/big_vector.h"

#include <new>

#if defined(__SANITIZE_ADDRESS__)
#define TRACELANE_USE_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TRACELANE_USE_HEAP
#endif
#endif

// AddressSanitizer guards only the heap, and Windows' heap gives large blocks back by itself.
#if defined(TRACELANE_USE_HEAP) || !defined(__linux__)

namespace tracelane {

void* allocateBig(std::size_t bytes)
{
    return ::operator new(bytes);
}

void freeBig(void* memory, std::size_t /*bytes*/) noexcept
{
    ::operator delete(memory);
}

void releaseFreedMemory() {}

}  // namespace tracelane

#else

#include <malloc.h>
#include <sys/mman.h>

namespace tracelane {
namespace {

constexpr std::size_t smallestMappedBlock = std::size_t{64} << 10;
constexpr std::size_t smallestHugeBlock = std::size_t{4} << 20;

#ifdef __GLIBC__
// Left to adapt these, glibc keeps up to 64 MB free at the top of each thread's heap, where malloc_trim never looks.
[[maybe_unused]] const bool heapIsTuned =
    mallopt(M_MMAP_THRESHOLD, 2 << 20) != 0 && mallopt(M_TRIM_THRESHOLD, 4 << 20) != 0;
#endif

}  // namespace

void* allocateBig(std::size_t bytes)
{
    if (bytes < smallestMappedBlock)
        return ::operator new(bytes);

    // Page faults are the main cost of filling fresh memory: take them in one call, or a huge page at a time.
    const bool huge = bytes >= smallestHugeBlock;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (huge ? 0 : MAP_POPULATE);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void freeBig(void* memory, std::size_t bytes) noexcept
{
    if (bytes < smallestMappedBlock)
        ::operator delete(memory);
    else
        munmap(memory, bytes);
}

void releaseFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace tracelane

#endif
