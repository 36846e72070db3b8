#pragma once

#include "core/base/text_scan.h"

#include <array>

namespace tracelane {

// One worker's shortcut to what the names of events stand for.
template <typename Meaning>
class NameCache {
public:
    // `lookUp` returns a reference that stays valid.
    template <typename LookUp>
    Meaning& get(Bytes name, LookUp lookUp)
    {
        const auto byte = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(name[at])}; };
        const std::size_t hash =
            name.empty() ? 0 : name.size() * 37 + byte(name.size() - 1) * 7 + byte(name.size() / 2);
        Entry& entry = entries_[hash % entries_.size()];
        if (!entry.meaning || !scan::isSame(entry.name, name)) [[unlikely]] {
            entry.meaning = &lookUp();
            entry.name = name;
        }
        return *entry.meaning;
    }

private:
    struct Entry {
        std::string name;
        Meaning* meaning = nullptr;
    };

    std::array<Entry, 256> entries_;
};

}  // namespace tracelane
