#include "core/analysis/rules/event_keys.h"

#include "core/base/text.h"
#include "core/query/filter.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace tracelane {

RowSet eventsMatching(const Table& events, const std::string& filter, const Job& job)
{
    if (filter.empty())
        return {};
    const BoundFilter bound = Filter::parse(filter).bind(events, UnknownNames::MatchNothing);
    if (std::ranges::all_of(bound.candidateTypes(*events.eventsOf),
                            [](const EventType* type) { return type->count == 0; }))
        return {};
    return bound.select(RowSet::all(events.rowCount), job);
}

EventKey::EventKey(const Table& events, std::span<const std::string> names) : trace_(events.eventsOf)
{
    for (const std::string& name : names)
        columns_.push_back(events.findColumn(name).value_or(Column{.name = name}));
}

EventKey::EventKey(const Table& events, const std::string& nameOrEmpty)
    : EventKey(events, std::span(&nameOrEmpty, nameOrEmpty.empty() ? 0 : 1))
{
}

bool EventKey::read(EventIndex event, std::string& bytes) const
{
    bytes.clear();
    bool isWhole = true;
    for (const Column& column : columns_) {
        const Value value = column.get(event);
        isWhole = isWhole && !value.isNull();
        std::int64_t word = value.isText() ? std::ssize(value.text()) : value.integer();
        bytes.push_back(value.isNull() ? 'n' : value.isText() ? 't' : 'i');
        bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
        bytes.append(value.text());
    }
    return isWhole;
}

std::vector<Value> EventKey::values(EventIndex event) const
{
    std::vector<Value> all;
    all.reserve(columns_.size());
    for (const Column& column : columns_)
        all.push_back(column.get(event));
    return all;
}

std::string EventKey::textOf(const Column& column, EventIndex event) const
{
    const Value value = column.get(event);
    if (value.isText())
        return std::string(value.text());
    // Only a function's first byte is named, as any large number lies somewhere after some symbol.
    const auto address = static_cast<std::uint64_t>(value.integer());
    const SymbolMap::Symbol* function = value.isUnsigned() ? trace_->symbols().functions.find(address) : nullptr;
    if (function && function->address == address)
        return function->name;
    // The column has no symbolic names where other event types use the field's name for something else.
    const Field* field = trace_->type(event).format.field(column.name);
    return display(value, column.unit, field ? &field->symbols : column.symbols.get());
}

std::string EventKey::text(EventIndex event) const
{
    std::string joined;
    for (const Column& column : columns_)
        joined += (joined.empty() ? "" : ", ") + textOf(column, event);
    return joined;
}

std::string EventKey::namedText(EventIndex event) const
{
    std::vector<std::string> parts;
    for (const Column& column : columns_) {
        const Value value = column.get(event);
        if (value.isNumber())
            parts.push_back(column.name + " " + textOf(column, event));
        else
            parts.push_back(value.text().empty() ? "no " + column.name : textOf(column, event));
    }
    return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

std::uint16_t KeyGroups::add(EventIndex event)
{
    std::uint16_t number = 0;
    if (!key_.empty() || groups_.empty()) {
        key_.read(event, bytes_);
        auto found = numbers_.find(bytes_);
        if (found == numbers_.end()) {
            if (groups_.size() == limit_)
                return limit_;
            found = numbers_.emplace(bytes_, static_cast<std::uint16_t>(groups_.size())).first;
            groups_.push_back({.firstEvent = event});
        }
        number = found->second;
    }
    ++groups_[number].count;
    return number;
}

std::vector<std::uint16_t> KeyGroups::largest(std::size_t count) const
{
    std::vector<std::uint16_t> numbers(groups_.size());
    std::iota(numbers.begin(), numbers.end(), std::uint16_t{0});
    std::ranges::sort(numbers, std::greater(),
                      [&](std::uint16_t number) { return std::pair(groups_[number].count, -number); });
    numbers.resize(std::min(count, numbers.size()));
    std::ranges::sort(numbers, [&](std::uint16_t left, std::uint16_t right) {
        return key_.values(groups_[left].firstEvent) < key_.values(groups_[right].firstEvent);
    });
    return numbers;
}

std::vector<Category> KeyGroups::categories(const std::string& fallbackLabel) const
{
    std::vector<Category> all;
    for (const Group& group : groups_) {
        const std::string label = key_.text(group.firstEvent);
        all.push_back({printable(label.empty() ? fallbackLabel : label), static_cast<std::uint16_t>(all.size())});
    }
    if (groups_.size() == limit_)
        all.push_back({"others", palette::neutral});
    return all;
}

}  // namespace tracelane
