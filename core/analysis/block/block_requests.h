#pragma once

#include "core/analysis/block/block_events.h"
#include "core/analysis/device/device_log.h"

namespace tracelane {

// The block layer's requests, from insert or issue to completion. A device of the log, and a unit, is a whole disk.
struct BlockRequests {
    static constexpr std::string_view tableName = "block-requests";
    static constexpr IoLayer layer = IoLayer::Block;

    [[nodiscard]] static BlockRequests compute(Context& context);

    [[nodiscard]] Row rowOf(EventIndex event) const;
    [[nodiscard]] const BlockEventFields& fieldsOf(EventIndex event) const;  // For an event of one of the four types.

    // The name of the thread that submitted it. The event has it too, for a kernel thread that the recorder left out.
    [[nodiscard]] std::optional<Bytes> submitterName(const Io& io) const;

    const Trace& trace;
    BlockEventFields inserts{trace, "block:block_rq_insert"};
    BlockEventFields issues{trace, "block:block_rq_issue"};
    BlockEventFields requeues{trace, "block:block_rq_requeue"};
    BlockEventFields completions{trace, "block:block_rq_complete"};
    IoLog log{.trace = &trace, .name = tableName, .noun = "request"};
    std::vector<std::uint64_t> devs;  // By unit, in the kernel's encoding.

    // Many of these can share one flush, so no row has them all.
    struct FlushInsert {
        EventIndex event;
        std::uint16_t unit;
    };
    BigVector<FlushInsert> flushInserts;
};

[[nodiscard]] Table makeBlockRequestTable(Context& context);

}  // namespace tracelane
