#pragma once

#include "core/analysis/common/event_spans.h"
#include "core/analysis/common/fields.h"

// The upkeep that makes f2fs's users wait.
namespace tracelane {

struct Checkpoints : EventSpans {
    static constexpr std::string_view tableName = "f2fs-checkpoints";
    static constexpr std::string_view eventName = "f2fs:f2fs_write_checkpoint";

    [[nodiscard]] static Checkpoints compute(Context& context);
    [[nodiscard]] SymbolTable reasonNames() const;

    const EventType* type = recordedType(trace, eventName);
    NumberField reason{type, "reason"};
};

struct GarbageCollections : EventSpans {
    static constexpr std::string_view tableName = "f2fs-gc";
    static constexpr std::string_view beginName = "f2fs:f2fs_gc_begin";
    static constexpr std::string_view endName = "f2fs:f2fs_gc_end";

    [[nodiscard]] static GarbageCollections compute(Context& context);
    [[nodiscard]] std::optional<bool> isForeground(Row row) const;

    SpanTypes types{recordedType(trace, beginName), recordedType(trace, endName)};
    NumberField firstType{types.begin, "gc_type"};
    NumberField noBackground{types.begin, "no_bg_gc"};
    NumberField sync{types.begin, "sync"};
    NumberField background{types.begin, "background"};
};

[[nodiscard]] Table makeCheckpointTable(Context& context);
[[nodiscard]] Table makeGarbageCollectionTable(Context& context);

}  // namespace tracelane
