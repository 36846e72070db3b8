#pragma once

#include "core/view/annotations.h"
#include "core/view/explanation.h"
#include "core/view/lane.h"

#include <any>
#include <map>
#include <mutex>
#include <typeindex>

namespace tracelane {

// A rule file's text. Built-in rules are always there besides.
struct RuleSource {
    std::string name;  // For messages: its path.
    std::string text;

    bool operator==(const RuleSource&) const = default;
};

struct AnalysisOptions {
    TimeNs burstGap = 50'000'000;
    std::vector<RuleSource> rules;
    TimeNs stallMin = 10'000'000;
};

class Results;
struct TableSpec;

// What an analysis works with. Results and the trace outlive everything that it makes, so closures may refer to them.
class Context {
public:
    Context(Results& results, const Job& currentJob, PickedTime picked = {});

    const Trace& trace;
    const AnalysisOptions& options;
    const Job& job;
    const PickedTime pickedTime;  // For a summary: where its rows were picked. Nothing shared may depend on it.

    // The result of T::compute(Context&), which runs once however many analyses and threads ask for it.
    template <typename T>
    const T& get()
    {
        const auto compute = [](Context& own) { return std::any(std::make_shared<const T>(T::compute(own))); };
        return *std::any_cast<const std::shared_ptr<const T>&>(shared(typeid(T), compute));
    }

    // A declared table, "events", or the table of an event type, made once. A summary is made over all its source's
    // rows. Null for an unknown name.
    TablePtr table(std::string_view name);
    TablePtr table(const EventType& type);
    TablePtr summarise(const TableSpec& spec, const RowSet& sourceRows);
    [[nodiscard]] TablePtr events() const;

    void addProblem(Problem problem);

    // Those that were added here, or came with a result that was asked for here.
    [[nodiscard]] Problems problems() const;

private:
    template <typename Slots, typename Key, typename Compute>
    const auto& once(Slots& known, const Key& key, const Compute& compute);
    TablePtr named(Table made, const TableSpec& spec);
    const std::any& shared(std::type_index type, std::any (*compute)(Context&));

    Results& results_;
    Problems problems_;  // Under the results' lock.
};

// A table that is made when first asked for. It exists, with its columns, for every trace; it may have no rows.
struct TableSpec {
    std::string name;
    std::string title;
    std::string help;      // What a row is.
    std::string whyEmpty;  // Which events to record.
    std::function<Table(Context&)> make;

    // A summary has these in place of `make`: it is made again from whichever rows of its source are picked.
    std::string source;
    std::function<Table(Context&, const RowSet& sourceRows)> summarise;

    bool listed = true;  // False for one that only feeds summaries and lanes.
};

// Columns that one analysis appends to another's table.
struct ExtraColumns {
    std::string table;
    std::function<void(Context&, Table&)> add;
};

struct DeviceLog;
struct FileSystem;
struct Finding;
struct Pause;

// What the analyses offer. Declaring does no work, so that a report pays for its own table alone.
struct Offers {
    std::vector<TableSpec> tables;
    std::vector<std::function<std::vector<Lane>(Context&)>> lanes;
    std::vector<std::function<std::vector<Lane>(Context&)>> lateLanes;  // Those that need every other subject's work.
    std::vector<std::function<MarkSet(Context&)>> marks;

    // Asked about any item, event or row. They answer nothing for one that is not theirs.
    std::vector<std::function<std::vector<Detail>(Context&, Item)>> details;
    std::vector<std::function<std::vector<Link>(Context&, Item)>> links;  // The whole family of the item.
    std::vector<std::function<Item(Context&, EventIndex)>> owners;        // The row that an event is part of.
    std::vector<std::function<std::optional<Explanation>(Context&, Item)>> explanations;
    // Lanes about one thread, made when it is shown. The ids are all the names that its tid had.
    std::vector<std::function<std::vector<Lane>(Context&, std::span<const ThreadId>)>> threadLanes;
    std::vector<ExtraColumns> columns;

    // What the subjects offer to the analyses that explain them, which know no subject.
    std::vector<std::function<const DeviceLog&(Context&)>> deviceLogs;
    std::vector<std::function<const FileSystem&(Context&)>> fileSystems;
    std::vector<std::function<void(Context&, std::vector<Pause>&)>> pauses;
    std::vector<std::function<void(Context&, std::vector<Finding>&)>> findings;
};

// Everything that the analyses in analyses.def offer, in that order.
[[nodiscard]] const Offers& offers();
[[nodiscard]] const TableSpec* findTableSpec(std::string_view name);

}  // namespace tracelane
