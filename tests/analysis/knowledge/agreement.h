#pragma once

#include "core/document/document.h"

namespace tracelane::test {

// A recording with some of its events taken away.
struct Thinned {
    DocumentPtr document;
    std::vector<EventIndex> originals;  // By event.
};

// As if these types had not been switched on.
[[nodiscard]] Thinned withoutTypes(const Trace& trace, const std::vector<TypeId>& types);

// As if one CPU's buffer had overflowed, and the recorder had said so.
[[nodiscard]] Thinned withoutStretch(const Trace& trace, CpuId cpu, TimeRange stretch);

// Where a table of `part` has a value that is not that of `whole`, and is neither null nor marked as an estimate or as
// suspect. `originals` has the event of `whole` for each of `part`. Times may differ by `slack`.
[[nodiscard]] std::vector<std::string> findDisagreements(const Document& whole, const Document& part,
                                                         const std::vector<EventIndex>& originals, TimeNs slack = 0);

}  // namespace tracelane::test
