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

TablePtr Context::table(std::string_view name)
{
    if (name == events()->name)
        return events();
    if (const TableSpec* spec = findTableSpec(name)) {
        return results_.once(results_.tables_, spec->name, job, [&] {
            return spec->make ? named(spec->make(*this), *spec)
                              : Context(results_, job).summarise(*spec, RowSet::all(table(spec->source)->rowCount));
        });
    }
    const EventType* type = trace.findType(name);
    return type ? table(*type) : nullptr;
}

TablePtr Context::table(const EventType& type)
{
    return results_.once(results_.typeTables_, type.id, job,
                         [&] { return std::make_shared<const Table>(makeEventTypeTable(*events(), type.id, job)); });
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
    results_.addProblem(std::move(problem));
}

const std::any& Context::shared(std::type_index type, const std::function<std::any()>& compute)
{
    return results_.once(results_.shared_, type, job, compute);
}

}  // namespace tracelane
