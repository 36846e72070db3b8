#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/common/fields.h"
#include "core/analysis/common/thread_spans.h"

namespace tracelane {

// An fsync, a checkpoint or a garbage collection. Either end may be missing.
struct F2fsSpan {
    EventIndex begin = noEvent;
    EventIndex middle = noEvent;  // Where a checkpoint has blocked file operations.
    EventIndex end = noEvent;
    std::uint32_t dev = 0;  // In the kernel's encoding.

    [[nodiscard]] bool isPaired() const { return begin != noEvent && end != noEvent; }
    [[nodiscard]] EventIndex first() const { return std::min({begin, middle, end}); }
    [[nodiscard]] EventIndex last() const { return end != noEvent ? end : middle != noEvent ? middle : begin; }
};

struct F2fsSpans {
    F2fsSpans(const Trace& of, std::string_view beginName, std::string_view endName);

    // Pairs each end with its thread's latest begin, if they agree on the device and the inode.
    void pairByThread(const Job& job);
    void finish();  // Call once `rows` is filled.

    [[nodiscard]] TimeRange span(Row row) const
    {
        return {trace.time(rows[row].first()), trace.time(rows[row].last())};
    }
    [[nodiscard]] Row rowOf(EventIndex event) const;  // The row that the event is part of, or noRow.

    const Trace& trace;
    const EventType* beginType;
    const EventType* endType;
    std::vector<F2fsSpan> rows;  // By first().
    ThreadSpans onThreads;       // The paired ones.
};

struct Fsyncs : F2fsSpans {
    static constexpr std::string_view tableName = "fsyncs";
    [[nodiscard]] static Fsyncs compute(Context& context);

    [[nodiscard]] std::optional<std::uint64_t> inoOf(Row row) const;
    [[nodiscard]] std::optional<std::uint64_t> reasonOf(Row row) const;  // 0: it needed no checkpoint.
    [[nodiscard]] bool checkpoints(Row row) const;
    [[nodiscard]] SymbolTable reasonNames() const;

    NumberField enterIno{beginType, "ino"};
    NumberField exitIno{endType, "ino"};
    NumberField reason{endType, "cp_reason"};
    NumberField needsCheckpoint{endType, "need_cp"};  // What kernels had before they gave a reason.
};

struct Checkpoints : F2fsSpans {
    static constexpr std::string_view tableName = "f2fs-checkpoints";
    [[nodiscard]] static Checkpoints compute(Context& context);

    [[nodiscard]] SymbolTable reasonNames() const;

    NumberField reason{beginType, "reason"};
};

struct GarbageCollections : F2fsSpans {
    static constexpr std::string_view tableName = "f2fs-gc";
    [[nodiscard]] static GarbageCollections compute(Context& context);

    [[nodiscard]] std::optional<bool> isForeground(Row row) const;

    NumberField type{beginType, "gc_type"};
    NumberField sync{beginType, "sync"};
    NumberField background{beginType, "background"};
};

// The rows of the table are the spans: sets its size, spans and events.
void describeSpans(Table& table, const F2fsSpans& spans);
void addSpanTimeColumns(Table& table, const F2fsSpans& spans);  // start_ns, end_ns, latency_ns
void addSuspectColumn(Table& table, const F2fsSpans& spans);

[[nodiscard]] Table makeCheckpointTable(Context& context);
[[nodiscard]] Table makeGarbageCollectionTable(Context& context);

}  // namespace tracelane
