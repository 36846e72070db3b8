#pragma once

#include "core/document/document.h"

// The tables of Perfetto's module android.io, with its columns in its order.
namespace tracelane {

[[nodiscard]] Table perfettoCounterStats(const Document& document, const Job& job);
[[nodiscard]] Table perfettoWriteStats(const Document& document, const Job& job);
[[nodiscard]] Table perfettoAggregateWriteStats(const Document& document, const Job& job);

}  // namespace tracelane
