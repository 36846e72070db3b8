#include "core/analysis/rules/rule.h"
#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/document/workspace.h"
#include "core/query/filter.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tracelane {
namespace {

constexpr const char* workspaceVersionKey = "tracelane_workspace";
constexpr std::uint64_t workspaceVersion = 1;
constexpr int tallestStoredLane = 10'000;
constexpr std::array<std::string_view, 3> timeDisplayNames{"from_start", "trace_clock", "wall_clock"};

// The stored format: each struct's keys, for both reading and writing. A key may be added, but never renamed.
void storedMembers(TimeRange& range, auto visit)
{
    visit("start_ns", range.start);
    visit("end_ns", range.end);
}

void storedMembers(Bookmark& bookmark, auto visit)
{
    visit("name", bookmark.name);
    visit("range", bookmark.range);
    visit("note", bookmark.note);
}

void storedMembers(RuleSource& source, auto visit)
{
    visit("name", source.name);
    visit("toml", source.text);
}

void storedMembers(SavedQuery& query, auto visit)
{
    visit("name", query.name);
    visit("sql", query.text);
}

void storedMembers(TableLayout& table, auto visit)
{
    visit("columns", table.columns);
    visit("sort_column", table.sortColumn);
    visit("descending", table.descending);
    visit("group_by", table.groupBy);
}

void storedMembers(LaneLayout& lanes, auto visit)
{
    visit("group_order", lanes.groupOrder);
    visit("lane_order", lanes.laneOrder);
    visit("collapsed_groups", lanes.collapsedGroups);
    visit("pinned", lanes.pinned);
    visit("hidden", lanes.hidden);
    visit("heights", lanes.heights);
    visit("shown_series", lanes.shownSeries);
}

void storedMembers(ColumnLane& lane, auto visit)
{
    visit("table", lane.table);
    visit("column", lane.column);
}

void storedMembers(Workspace& workspace, auto visit)
{
    visit("trace", workspace.relativePath);
    visit("trace_absolute", workspace.absolutePath);
    visit("trace_fingerprint", workspace.fingerprint);

    ViewState& state = workspace.state;
    visit("notes", state.notes);
    visit("view", state.view);
    visit("time_display", state.timeDisplay);
    visit("filter", state.filter);
    visit("hide_unmatched", state.hideUnmatched);
    visit("hidden_types", state.hiddenTypes);
    visit("color_by", state.colorBy);
    visit("lanes", state.lanes);
    visit("column_lanes", state.columnLanes);
    visit("tables", state.tables);
    visit("current_table", state.currentTable);
    visit("queries", state.queries);
    visit("bookmarks", state.bookmarks);
    visit("marker_a_ns", state.markerA);
    visit("marker_b_ns", state.markerB);
    visit("rules", state.rules);
    visit("burst_gap_ns", state.burstGap);
    visit("stall_min_ns", state.stallMin);
}

template <typename T>
concept StoredStruct = requires(T& value) { storedMembers(value, nullptr); };
template <typename T>
concept StoredMap = requires { typename T::mapped_type; };
template <typename T>
concept StoredOptional = requires(T& value) { value.has_value(); };
template <typename T>
concept StoredScalar = std::integral<T> || std::same_as<T, std::string>;

template <typename T>
nlohmann::ordered_json storedJson(const T& value)
{
    auto json = nlohmann::ordered_json::object();
    if constexpr (StoredScalar<T>) {
        json = value;
    } else if constexpr (std::same_as<T, TimeDisplay>) {
        json = timeDisplayNames.at(static_cast<std::size_t>(value));
    } else if constexpr (StoredOptional<T>) {
        json = storedJson(*value);
    } else if constexpr (StoredStruct<T>) {
        // What has its default is left out, which keeps the file short.
        T members = value;
        storedMembers(members, [&]<typename Member>(const char* key, const Member& member) {
            if (member != Member{})
                json[key] = storedJson(member);
        });
    } else if constexpr (StoredMap<T>) {
        for (const auto& [key, entry] : value)
            json[key] = storedJson(entry);
    } else {
        json = nlohmann::ordered_json::array();
        for (const auto& entry : value)
            json.push_back(storedJson(entry));
    }
    return json;
}

void requireStored(bool holds, std::string_view key, std::string_view what)
{
    if (!holds)
        throw Malformed(fmt::format("\"{}\" is not {}", key, what));
}

std::int64_t storedInteger(const nlohmann::json& json, std::string_view key, std::int64_t least, std::int64_t most)
{
    const bool fits = json.is_number_unsigned() ? json.get<std::uint64_t>() <= static_cast<std::uint64_t>(most)
                                                : json.is_number_integer();
    requireStored(fits && json.get<std::int64_t>() >= least, key,
                  fmt::format("a whole number from {} to {}", least, most));
    return json.get<std::int64_t>();
}

// Throws Malformed. A missing key keeps its default, and an unknown one is ignored.
template <typename T>
void readStored(const nlohmann::json& json, std::string_view key, T& value)
{
    if constexpr (std::same_as<T, bool>) {
        requireStored(json.is_boolean(), key, "true or false");
        json.get_to(value);
    } else if constexpr (std::same_as<T, std::string>) {
        requireStored(json.is_string(), key, "text");
        json.get_to(value);
    } else if constexpr (std::same_as<T, int>) {
        value = static_cast<int>(storedInteger(json, key, 0, tallestStoredLane));
    } else if constexpr (std::same_as<T, TimeNs>) {
        value = storedInteger(json, key, -latestTime, latestTime);
    } else if constexpr (std::same_as<T, TimeDisplay>) {
        const auto* name = std::ranges::find(timeDisplayNames, json.is_string() ? json.get<std::string>() : "");
        requireStored(name != timeDisplayNames.end(), key, fmt::format("one of {}", fmt::join(timeDisplayNames, ", ")));
        value = static_cast<TimeDisplay>(name - timeDisplayNames.begin());
    } else if constexpr (StoredOptional<T>) {
        if (!json.is_null())
            readStored(json, key, value.emplace());
    } else if constexpr (StoredStruct<T>) {
        requireStored(json.is_object(), key, "an object");
        storedMembers(value, [&](const char* name, auto& member) {
            if (const auto found = json.find(name); found != json.end())
                readStored(*found, name, member);
        });
        if constexpr (std::same_as<T, TimeRange>)
            requireStored(value.start <= value.end, key, "a range that starts before it ends");
    } else if constexpr (StoredMap<T>) {
        requireStored(json.is_object(), key, "an object");
        for (const auto& entry : json.items())
            readStored(entry.value(), entry.key(), value[entry.key()]);
    } else {
        requireStored(json.is_array(), key, "a list");
        for (const nlohmann::json& entry : json) {
            typename T::value_type element;
            readStored(entry, key, element);
            value.insert(value.end(), std::move(element));
        }
    }
}

nlohmann::json parseWorkspaceJson(std::string_view text)
{
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        throw Malformed(fmt::format("line {} is not valid JSON in UTF-8",
                                    1 + std::ranges::count(text.substr(0, error.byte - 1), '\n')));
    } catch (const nlohmann::json::exception&) {
        throw Malformed("it holds a number that is too large");
    }
}

void checkStoredState(const ViewState& state)
{
    requireStored(state.burstGap.value_or(1) > 0, "burst_gap_ns", "positive");
    requireStored(state.stallMin.value_or(1) > 0, "stall_min_ns", "positive");
    try {
        static_cast<void>(Filter::parse(state.filter));
        for (const RuleSource& source : state.rules)
            static_cast<void>(parseRules(source));
    } catch (const FilterError& error) {
        throw Malformed(fmt::format("its filter is wrong: {}", error.what()));
    } catch (const Error& error) {
        throw Malformed(fmt::format("in its rules, {}: {}", error.file(), error.cause()));
    }
}

}  // namespace

std::string workspaceText(const Workspace& workspace)
{
    nlohmann::ordered_json json{{workspaceVersionKey, workspaceVersion}};
    json.update(storedJson(workspace));
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

Workspace parseWorkspace(const std::string& fileName, std::string_view text)
{
    try {
        const nlohmann::json json = parseWorkspaceJson(text);
        const auto version = json.find(workspaceVersionKey);
        requireStored(version != json.end() && version->is_number_unsigned() && *version != 0, workspaceVersionKey,
                      "a version");
        if (version->get<std::uint64_t>() > workspaceVersion) {
            throw Error(fileName,
                        fmt::format("this workspace is of version {}, from a newer Tracelane, and is left untouched",
                                    version->get<std::uint64_t>()),
                        "Update Tracelane");
        }
        Workspace workspace;
        workspace.state.timeDisplay = TimeDisplay::FromStart;  // What a file means by leaving it out.
        readStored(json, "the workspace", workspace);
        checkStoredState(workspace.state);
        return workspace;
    } catch (const Malformed& damage) {
        throw Error(fileName, fmt::format("this workspace is damaged ({}) and is left untouched", damage.what()),
                    "Repair it in a text editor, or open its recording directly");
    }
}

}  // namespace tracelane
