#pragma once

#include "core/analysis/results.h"
#include "core/query/filter.h"

namespace tracelane {

// Which rows are wanted.
struct Query {
    Filter filter;
    TimeRange time = TimeRange::all();
    UnknownNames unknownNames = UnknownNames::AreErrors;
};

struct Rows {
    TablePtr table;
    RowSet rows;
};

// Rows that a user has selected, and the time that they were selected from.
struct PickedRows {
    RowSet rows;
    PickedTime time;
};

// A table that a document can make. Naming it does no work.
struct CatalogueEntry {
    std::string name;
    std::string help;
    const EventType* eventType = nullptr;
};

// A trace and its analyses: what both programs work with. Analyses run when first needed. Safe from any thread.
// Tables, lanes and items are valid while the document lives, so a job holds its DocumentPtr.
class Document {
public:
    explicit Document(TracePtr trace, AnalysisOptions options = {});

    [[nodiscard]] const Trace& trace() const { return *results_->trace(); }
    [[nodiscard]] const TracePtr& tracePtr() const { return results_->trace(); }
    [[nodiscard]] const AnalysisOptions& options() const { return results_->options(); }
    [[nodiscard]] const TablePtr& events() const { return results_->events(); }

    [[nodiscard]] static const std::vector<TableSpec>& tableSpecs();
    [[nodiscard]] static const TableSpec* findSpec(std::string_view name);

    // Every table that there is to ask for: the listed ones, "events", then one for each event type.
    [[nodiscard]] std::vector<CatalogueEntry> catalogue() const;

    // Null for a name that is none of these.
    [[nodiscard]] TablePtr table(std::string_view name, const Job& job = {}) const;
    [[nodiscard]] TablePtr table(const CatalogueEntry& entry, const Job& job = {}) const;

    // The rows of a known table that match. For a summary, the time and the filter's terms that fit its source pick
    // the source rows, and the other terms pick among the result. `among` narrows the table's rows, or the source's.
    // Throws FilterError.
    [[nodiscard]] Rows query(std::string_view name, const Query& query, const Job& job = {},
                             const std::optional<PickedRows>& among = std::nullopt) const;

    // The analyses' lanes, with those apart that need every subject's work. Those of CPUs and threads are in core/view.
    [[nodiscard]] std::vector<Lane> lanes(const Job& job = {}) const;
    [[nodiscard]] std::vector<Lane> lateLanes(const Job& job = {}) const;
    [[nodiscard]] std::vector<MarkSet> marks(const Job& job = {}) const;

    [[nodiscard]] std::vector<Detail> details(Item item, const Job& job = {}) const;
    [[nodiscard]] std::vector<Link> links(Item item, const Job& job = {}) const;
    [[nodiscard]] std::optional<Explanation> explain(Item item, const Job& job = {}) const;
    [[nodiscard]] std::vector<Lane> threadLanes(std::span<const ThreadId> threads, const Job& job = {}) const;
    [[nodiscard]] Item owner(EventIndex event, const Job& job = {}) const;  // Null if it is part of no row.

    // The reader's, then those of the analyses that have run.
    [[nodiscard]] Problems problems() const;

private:
    std::unique_ptr<Results> results_;
};

using DocumentPtr = std::shared_ptr<const Document>;

}  // namespace tracelane
