#pragma once

#include "core/analysis/device/io_log.h"
#include "core/analysis/f2fs/spans.h"

namespace tracelane {

// The topmost layer that was recorded: block requests, else UFS commands.
[[nodiscard]] const IoLog& submittedIo(Context& context);

// Where an fsync's time went. Each instant counts once, under the first of these that holds.
struct FsyncCost {
    TimeNs device = 0;  // One of its reads or writes was at the device.
    TimeNs flush = 0;
    TimeNs queue = 0;
    std::uint64_t bytes = 0;
    std::uint32_t count = 0;
};

// The rows of submittedIo that each fsync waited for. Nothing in the kernel's events says so: it is inference.
class FsyncIo {
public:
    [[nodiscard]] static FsyncIo compute(Context& context);

    [[nodiscard]] const IoLog& log() const { return log_; }

    // Both are ascending. `shared` are flushes and a checkpoint's writes, which may serve several fsyncs.
    struct Members {
        std::span<const Row> own;
        std::vector<Row> shared;
    };
    [[nodiscard]] Members membersOf(Row fsync) const;
    [[nodiscard]] std::vector<Row> checkpointsOf(Row fsync) const;
    [[nodiscard]] std::span<const Row> ioOfCheckpoint(Row checkpoint) const { return ofCheckpoints_[checkpoint]; }

    // None for an unpaired fsync, and if no I/O was recorded.
    [[nodiscard]] const FsyncCost* costOf(Row fsync) const
    {
        return costs_.empty() || !fsyncs_.rows[fsync].isPaired() ? nullptr : &costs_[fsync];
    }

private:
    // For each span, the rows that its thread submitted meanwhile.
    class RowsBySpan {
    public:
        RowsBySpan(const F2fsSpans& spans, const IoLog& log, const Job& job);
        [[nodiscard]] std::span<const Row> operator[](Row span) const
        {
            return {rows_.data() + starts_[span], rows_.data() + starts_[span + 1]};
        }

    private:
        std::vector<std::uint32_t> starts_;
        std::vector<Row> rows_;
    };

    explicit FsyncIo(Context& context);
    void findDisks(Context& context);
    [[nodiscard]] FsyncCost measure(Row fsync) const;

    const IoLog& log_;
    const Fsyncs& fsyncs_;
    const Checkpoints& checkpoints_;
    RowsBySpan ofFsyncs_;
    RowsBySpan ofCheckpoints_;
    std::map<std::uint16_t, std::vector<Row>> flushesOfUnit_;
    std::map<std::uint32_t, std::uint16_t> unitOfVolume_;
    std::map<std::uint32_t, std::vector<Row>> checkpointsOfVolume_;
    std::vector<FsyncCost> costs_;
};

[[nodiscard]] Table makeFsyncTable(Context& context);
[[nodiscard]] Table summariseFsyncs(Context& context, const RowSet& picked);

}  // namespace tracelane
