#pragma once

#include "core/document/document.h"
#include "core/view/event_lanes.h"

namespace tracelane {

class IndexedLane;

// All that the window draws for a document, made ready off the UI thread.
struct Presentation {
    DocumentPtr document;
    std::vector<std::shared_ptr<const IndexedLane>> lanes;  // Each is summarised when it is first shown.
    std::vector<Task> processes;                            // Their lanes are made when they are shown.
    TimeRange mainRange;  // The trace without any few events that lie far from the rest: the first view.
    std::vector<MarkSet> marks;
    std::map<std::string, TablePtr, std::less<>> tables;  // "events", and every listed table over all its rows.
    Problems problems;
    bool isComplete = false;  // False for a preview, which has only CPU lanes and the event table.
};

using PresentationPtr = std::shared_ptr<const Presentation>;

// Whether it is neither the events nor one that an analysis declares.
[[nodiscard]] bool isMadeByUser(const Table& table);

// For one of the document's own lanes, with all its items. Its summaries go in the index cache.
[[nodiscard]] std::shared_ptr<const IndexedLane> indexLane(const Document& document, Lane lane);

// Runs every analysis, on all cores.
[[nodiscard]] PresentationPtr present(DocumentPtr document, const Job& job = {});
[[nodiscard]] PresentationPtr presentPreview(DocumentPtr document, const Job& job = {});

}  // namespace tracelane
