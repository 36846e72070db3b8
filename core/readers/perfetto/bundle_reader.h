#pragma once

#include "core/readers/perfetto/bundle.h"
#include "core/readers/perfetto/catalog.h"

namespace tracelane::perfetto {

struct BundleTally {
    std::uint64_t damagedEvents = 0;
    std::uint64_t unknownEvents = 0;
    std::uint64_t unknownFields = 0;
    std::vector<FieldUse> uses;  // By TypeId.
};

// One worker's means to pack the events of bundles.
class BundleReader {
public:
    BundleReader(const Catalog& catalog, std::uint64_t clockOffset, ThreadRegistry& threads);

    void read(const Bundle& bundle);

    PayloadBatch batch;
    BundleTally tally;

private:
    void readEvent(Bytes bytes);
    void readGenericEvent(const EventEnvelope& event);
    void readCompactSched(Bytes message);
    void addNumbered(const EventSchema& schema, const WireField& field);
    void addValue(const Binding& binding, const WireField& field);
    void addEvent(const PackedType& type, std::uint64_t time, std::int32_t tid);

    const Catalog& catalog_;
    std::uint64_t clockOffset_;
    ThreadCache threads_;
    TaskNames names_;
    const Bundle* bundle_ = nullptr;
    PackedValues values_;
    std::string numbers_;  // A repeated field's values, and their slot.
    PackedSlot numbersSlot_;
};

}  // namespace tracelane::perfetto
