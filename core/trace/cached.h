#pragma once

#include "core/base/stored.h"
#include "core/trace/trace.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

// Include this in sources only: it is slow to compile.
namespace tracelane {

TRACELANE_STORED(TimeRange, start, end)
TRACELANE_STORED(Problem, kind, severity, count, message, range)
TRACELANE_STORED(StoredDevice, dev, name, kind, target, parentDev, offsetBytes, fs, mount)

// An archive that leaves large arrays out of its stream.
template <typename Archive>
struct ResultArchive : Archive {
    using Archive::Archive;

    std::vector<SharedBytes> arrays;
    std::size_t arraysTaken = 0;
};

// A BigVector's elements are stored as their bytes, so they must hold no pointer or view.
template <typename Archive, typename T>
void serialize(Archive& archive, BigVector<T>& vector)
{
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 8);
    constexpr std::size_t leastApart = 4096;
    std::uint64_t count = vector.size();
    archive(count);
    const std::size_t size = count * sizeof(T);
    if (size < leastApart) {
        vector.resize(count);
        archive(cereal::binary_data(vector.data(), size));
        return;
    }
    auto& result = static_cast<ResultArchive<Archive>&>(archive);
    if constexpr (Archive::is_saving::value) {
        const auto owner = std::make_shared<const BigVector<T>>(std::move(vector));
        result.arrays.push_back({{reinterpret_cast<const char*>(owner->data()), size}, owner});
    }
    const auto& [bytes, owner] = result.arrays.at(result.arraysTaken++);
    vector = borrowedVector(std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)), owner);
}

// Runs make(), whose only effect is to fill the parts, or else fills them as an earlier opening of the recording did.
// The name holds all that the parts depend on besides the trace. Afterwards their BigVectors must not be changed.
// Without a cache it only runs make().
template <typename Make, typename... Parts>
void cached(ResultCache* cache, std::string_view name, const Job& job, const Make& make, Parts&... parts)
{
    if (std::optional<StoredResult> found = cache ? cache->find(name, job) : std::nullopt) {
        std::istringstream stream(std::move(found->description));
        ResultArchive<cereal::BinaryInputArchive> archive(stream);
        archive.arrays = std::move(found->arrays);
        archive(parts...);
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    make();
    if (cache && cache->isWorthKeeping(std::chrono::steady_clock::now() - start)) {
        std::ostringstream stream;
        ResultArchive<cereal::BinaryOutputArchive> archive(stream);
        archive(parts...);
        cache->keep(name, {std::move(stream).str(), std::move(archive.arrays)});
    }
}

}  // namespace tracelane

template <typename Archive, typename T>
struct cereal::specialize<Archive, tracelane::BigVector<T>, cereal::specialization::non_member_serialize> {};
