#pragma once

#include "ui/session/session.h"
#include "ui/widgets/node_model.h"

namespace tracelane::ui {

// What has to be worked out about an item off the UI thread.
struct Inspection {
    Item item;
    std::optional<Explanation> explanation;
    std::vector<Detail> details;
    Item owner;  // Of an event.
    std::vector<StackFrame> stack;
    std::vector<EventIndex> events;  // Of a row: its first few.
    std::size_t eventCount = 0;
};

[[nodiscard]] Inspection inspect(const Presentation& presentation, Item item, const Job& job);

// The inspector's lines: name, value, hex, C type.
[[nodiscard]] std::vector<Node> inspectionNodes(const Session& session, const Inspection& inspection);

[[nodiscard]] QString placeText(const Session& session, Item item);  // When, and for an event where and by whom.
[[nodiscard]] QString proseOf(Item item);  // An event as the kernel prints it; a row's sentence, or its subject.

}  // namespace tracelane::ui
