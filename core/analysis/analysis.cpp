#include "core/analysis/analysis.h"

#include "core/analysis/common/columns.h"
#include "core/analysis/results.h"
#include "core/view/event_table.h"

#include <algorithm>

namespace tracelane {

#define TRACELANE_ANALYSIS(name) void name(Offers&);
#include "core/analysis/analyses.def"
#undef TRACELANE_ANALYSIS

namespace {

// A row with events of its own says whether a loss touched it. A sum over many rows cannot know what it lacks.
void markLosses(Table& table)
{
    if (table.events && table.findColumn("suspect"))
        return;
    for (Column& column : table.columns) {
        if (column.role == ColumnRole::Measure && !column.isEstimate) {
            column.isEstimate = true;
            column.hint += column.hint.empty() ? "" : " ";
            column.hint += "Records were lost, so this covers only the ones that were kept.";
        }
    }
}

// In an order that does not depend on timing, and once, though an analysis that was cancelled runs again.
void insertProblem(Problems& problems, auto&& problem)
{
    const auto key = [](const Problem& entry) { return std::tie(entry.kind, entry.message); };
    const auto place = std::ranges::lower_bound(problems, key(problem), {}, key);
    if (place == problems.end() || key(*place) != key(problem))
        problems.insert(place, std::forward<decltype(problem)>(problem));
}

}  // namespace

const Offers& offers()
{
    static const Offers all = [] {
        Offers declared;
#define TRACELANE_ANALYSIS(name) name(declared);
#include "core/analysis/analyses.def"
#undef TRACELANE_ANALYSIS
        return declared;
    }();
    return all;
}

const TableSpec* findTableSpec(std::string_view name)
{
    const auto found = std::ranges::find(offers().tables, name, &TableSpec::name);
    return found == offers().tables.end() ? nullptr : &*found;
}

Context::Context(Results& results, const Job& currentJob, PickedTime picked)
    : trace(*results.trace()), options(results.options()), job(currentJob), pickedTime(std::move(picked)),
      results_(results)
{
}

template <typename Slots, typename Key, typename Compute>
const auto& Context::once(Slots& known, const Key& key, const Compute& compute)
{
    std::unique_lock lock(results_.mutex_);
    auto& slot = known[key];
    lock.unlock();
    slot.once.run(job, [&] {
        Context own(results_, job);
        slot.value = compute(own);
        slot.problems = own.problems();
    });
    lock.lock();
    for (const Problem& problem : slot.problems)
        insertProblem(problems_, problem);
    return slot.value;
}

TablePtr Context::table(std::string_view name)
{
    if (name == events()->name)
        return events();
    if (const TableSpec* spec = findTableSpec(name)) {
        return once(results_.tables_, spec->name, [spec](Context& own) {
            return spec->make ? own.named(spec->make(own), *spec)
                              : own.summarise(*spec, RowSet::all(own.table(spec->source)->rowCount));
        });
    }
    const EventType* type = trace.findType(name);
    return type ? table(*type) : nullptr;
}

TablePtr Context::table(const EventType& type)
{
    return once(results_.typeTables_, type.id, [&type](Context& own) {
        return std::make_shared<const Table>(makeEventTypeTable(*own.events(), type.id, own.job));
    });
}

TablePtr Context::summarise(const TableSpec& spec, const RowSet& sourceRows)
{
    return named(spec.summarise(*this, sourceRows), spec);
}

TablePtr Context::named(Table made, const TableSpec& spec)
{
    made.name = spec.name;
    if (made.title.empty())
        made.title = spec.title;
    for (const ExtraColumns& extra : offers().columns) {
        if (extra.table == spec.name)
            extra.add(*this, made);
    }
    if (trace.lostCount() > 0 || !trace.losses().empty())
        markLosses(made);
    clearTickDurations(made, trace);
    return std::make_shared<const Table>(std::move(made));
}

TablePtr Context::events() const
{
    return results_.events();
}

void Context::addProblem(Problem problem)
{
    const std::scoped_lock lock(results_.mutex_);
    insertProblem(results_.problems_, problem);
    insertProblem(problems_, std::move(problem));
}

Problems Context::problems() const
{
    const std::scoped_lock lock(results_.mutex_);
    return problems_;
}

const std::any& Context::shared(std::type_index type, std::any (*compute)(Context&))
{
    return once(results_.shared_, type, compute);
}

}  // namespace tracelane
