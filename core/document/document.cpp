#include "core/document/document.h"

#include <algorithm>
#include <iterator>

namespace tracelane {
namespace {

template <typename T>
void moveToEnd(std::vector<T>& all, std::vector<T> more)
{
    all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

RowSet matchingRows(const Table& table, const Filter& filter, const Query& query, const RowSet& among, const Job& job)
{
    return filter.empty() ? among : filter.bind(table, query.unknownNames).select(among, job);
}

std::vector<Lane> makeLanes(const decltype(Offers::lanes)& makers, Results& results, const Job& job)
{
    std::vector<std::vector<Lane>> made(makers.size());
    parallelFor(made.size(), job, [&](std::size_t index) {
        Context context(results, job);
        made[index] = makers[index](context);
    });
    std::vector<Lane> all;
    for (std::vector<Lane>& some : made)
        moveToEnd(all, std::move(some));
    return all;
}

}  // namespace

Document::Document(TracePtr trace, AnalysisOptions options)
    : results_(std::make_unique<Results>(std::move(trace), std::move(options)))
{
}

const std::vector<TableSpec>& Document::tableSpecs()
{
    return offers().tables;
}

const TableSpec* Document::findSpec(std::string_view name)
{
    return findTableSpec(name);
}

TablePtr Document::table(std::string_view name, const Job& job) const
{
    return Context(*results_, job).table(name);
}

TablePtr Document::table(const CatalogueEntry& entry, const Job& job) const
{
    return entry.eventType ? Context(*results_, job).table(*entry.eventType) : table(entry.name, job);
}

std::vector<CatalogueEntry> Document::catalogue() const
{
    std::vector<CatalogueEntry> entries;
    for (const TableSpec& spec : tableSpecs()) {
        if (spec.listed)
            entries.push_back({spec.name, spec.help});
    }
    entries.push_back({events()->name, "Every event, of whatever type"});
    for (const EventType& type : trace().types())
        entries.push_back({type.name, "The events " + type.name, &type});
    return entries;
}

Rows Document::query(std::string_view name, const Query& query, const Job& job,
                     const std::optional<PickedRows>& among) const
{
    const TableSpec* spec = findSpec(name);
    const bool isSummary = spec && spec->summarise;
    const TablePtr source = table(isSummary ? spec->source : name, job);
    RowSet rows = source->rowsStartingIn(query.time, job);
    if (among)
        rows = rows & among->rows;
    if (!isSummary)
        return {source, matchingRows(*source, query.filter, query, rows, job)};

    const auto [onSource, onSummary] = query.filter.partition(*source);
    rows = matchingRows(*source, onSource, query, rows, job);
    const PickedTime picked = among                            ? among->time
                              : query.time != TimeRange::all() ? PickedTime{query.time}
                                                               : PickedTime();
    const bool isWhole = rows.size() == source->rowCount && picked.empty();
    const TablePtr summary = isWhole ? table(name, job) : Context(*results_, job, picked).summarise(*spec, rows);

    // A misspelt name may be meant for either table, so the suggestion is drawn from both.
    if (query.unknownNames == UnknownNames::AreErrors && !onSummary.empty() && !onSummary.fits(*summary)) {
        Table both = *source;
        both.columns.insert(both.columns.end(), summary->columns.begin(), summary->columns.end());
        static_cast<void>(onSummary.bind(both));
        throw FilterError("A term mixes columns of " + source->name + ", which pick the rows to sum, with those of " +
                              summary->name + ". Join them with && alone.",
                          0, query.filter.text().size());
    }
    return {summary, matchingRows(*summary, onSummary, query, RowSet::all(summary->rowCount), job)};
}

std::vector<Lane> Document::lanes(const Job& job) const
{
    return makeLanes(offers().lanes, *results_, job);
}

std::vector<Lane> Document::lateLanes(const Job& job) const
{
    return makeLanes(offers().lateLanes, *results_, job);
}

std::vector<MarkSet> Document::marks(const Job& job) const
{
    Context context(*results_, job);
    std::vector<MarkSet> all;
    for (const auto& make : offers().marks)
        all.push_back(make(context));
    return all;
}

std::vector<Detail> Document::details(Item item, const Job& job) const
{
    Context context(*results_, job);
    std::vector<Detail> all;
    for (const auto& describe : offers().details)
        moveToEnd(all, describe(context, item));
    return all;
}

std::vector<Link> Document::links(Item item, const Job& job) const
{
    Context context(*results_, job);
    std::vector<Link> all;
    for (const auto& follow : offers().links)
        moveToEnd(all, follow(context, item));
    return all;
}

std::optional<Explanation> Document::explain(Item item, const Job& job) const
{
    Context context(*results_, job);
    for (const auto& explainItem : offers().explanations) {
        if (auto explanation = explainItem(context, item))
            return explanation;
    }
    return std::nullopt;
}

std::vector<Lane> Document::threadLanes(std::span<const ThreadId> threads, const Job& job) const
{
    Context context(*results_, job);
    std::vector<Lane> all;
    for (const auto& make : offers().threadLanes)
        moveToEnd(all, make(context, threads));
    return all;
}

Item Document::owner(EventIndex event, const Job& job) const
{
    Context context(*results_, job);
    for (const auto& find : offers().owners) {
        if (const Item item = find(context, event))
            return item;
    }
    return {};
}

Problems Document::problems() const
{
    Problems all = trace().problems();
    moveToEnd(all, results_->problems());
    return all;
}

}  // namespace tracelane
