#pragma once

#include "core/readers/common/name_cache.h"
#include "core/readers/perfetto/bundle.h"
#include "core/readers/perfetto/catalog.h"

namespace tracelane::perfetto {

struct BundleTally {
    std::uint64_t damagedEvents = 0;
    std::uint64_t unknownEvents = 0;
    std::uint64_t unknownFields = 0;
    std::uint64_t shortenedValues = 0;
    std::vector<FieldUse> uses;  // By TypeId.

    void merge(const BundleTally& more);
};

// One worker's means to pack the events of bundles.
class BundleReader {
public:
    BundleReader(Catalog& catalog, Learning learning, std::uint64_t clockOffset, ThreadRegistry& threads);

    void read(const Bundle& bundle);

    PayloadBatch batch;
    BundleTally tally;

private:
    void readEvent(Bytes bytes);
    void readGenericEvent(const EventEnvelope& event);
    void readCompactSched(Bytes message);
    const EventSchema& schemaOf(std::uint32_t number);
    void addNumbered(const EventSchema& schema, WireField field);
    void addValue(const Binding& binding, WireField field);
    void addRareValue(const Binding& binding, bool isBytes, std::uint64_t number);
    void addEvent(const PackedType& type, std::uint64_t time, std::int32_t tid);

    Catalog& catalog_;
    Learning learning_;
    NameCache<PackedType> genericTypes_;
    std::array<const EventSchema*, 1024> schemas_{};  // By number. Such low ones mean the same in every sequence.
    std::uint64_t clockOffset_;
    ThreadCache threads_;
    TaskNames names_;
    const Bundle* bundle_ = nullptr;
    PackedValues values_;
    std::string numbers_;  // A repeated field's values, and their slot.
    PackedSlot numbersSlot_;
};

}  // namespace tracelane::perfetto
