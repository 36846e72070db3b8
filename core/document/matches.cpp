#include "core/document/matches.h"

#include "core/document/related_rows.h"
#include "core/view/indexed_lane.h"

namespace tracelane {
namespace {

std::optional<RowSet> eventsOfShownTypes(const Trace& trace, const std::set<std::string>& hiddenTypes, const Job& job)
{
    std::vector<std::uint8_t> shown;
    for (const EventType& type : trace.types())
        shown.push_back(type.count > 0 && hiddenTypes.contains(type.name) ? 0 : 1);
    if (std::ranges::count(shown, 0) == 0)
        return std::nullopt;
    constexpr std::size_t eventsPerTask = std::size_t{1} << 20;
    RowSet::Words words((trace.size() + 63) / 64);
    parallelFor((trace.size() + eventsPerTask - 1) / eventsPerTask, job, [&](std::size_t task) {
        const std::size_t last = std::min(trace.size(), (task + 1) * eventsPerTask);
        for (auto event = static_cast<EventIndex>(task * eventsPerTask); event < last; ++event)
            words[event / 64] |= std::uint64_t{shown[trace.typeId(event)]} << (event % 64);
    });
    return RowSet(std::move(words));
}

std::set<const Table*> derivedTables(const Presentation& presentation)
{
    std::set<const Table*> tables;
    for (const auto& [name, table] : presentation.tables)
        tables.insert(table.get());
    for (const IndexedLanePtr& lane : presentation.lanes) {
        if (lane->isFilterable())
            tables.insert(lane->lane().table.get());
    }
    tables.erase(presentation.document->events().get());
    return tables;
}

// A name may mean text in one table and a number in another, so a filter can fit a table and still not bind to it.
std::optional<RowSet> rowsPassing(const Filter& filter, const Table& table, std::string& error, const Job& job)
{
    try {
        return filter.bind(table).select(RowSet::all(table.rowCount), job);
    } catch (const FilterError& wrong) {
        if (error.empty())
            error = wrong.what();
        return std::nullopt;
    }
}

void applyFilter(Matches& matches, const Presentation& presentation, const Filter& filter, const Job& job)
{
    const Document& document = *presentation.document;
    const std::set<const Table*> tables = derivedTables(presentation);
    std::optional<RowSet> events = rowsPassing(filter, *document.events(), matches.error, job);
    const bool fitsEvents = events.has_value();
    for (const Table* table : tables) {
        const auto rows = filter.fits(*table) ? rowsPassing(filter, *table, matches.error, job) : std::nullopt;
        if (!rows)
            continue;
        matches.rows.emplace(table, *rows);
        if (!fitsEvents && table->events)
            events = events.value_or(RowSet()) | eventsOfRows(document.trace(), *table, *rows, job);
    }
    if (events || !matches.rows.empty())
        matches.error.clear();
    if (!events)
        return;
    matches.rows.emplace(document.events().get(), *events);
    for (const Table* table : tables) {
        if (table->events && !matches.rows.contains(table))
            matches.rows.emplace(table, rowsWithEvents(*table, *events, job));
    }
}

}  // namespace

Matches findMatches(const Presentation& presentation, const Filter& filter, const std::set<std::string>& hiddenTypes,
                    const Job& job)
{
    const Document& document = *presentation.document;
    Matches matches{.shownEvents = eventsOfShownTypes(document.trace(), hiddenTypes, job)};
    if (!filter.empty())
        applyFilter(matches, presentation, filter, job);
    if (matches.shownEvents) {
        const auto [entry, isNew] = matches.rows.emplace(document.events().get(), *matches.shownEvents);
        if (!isNew)
            entry->second = entry->second & *matches.shownEvents;
    }
    document.trace().checkUnchanged();
    return matches;
}

}  // namespace tracelane
