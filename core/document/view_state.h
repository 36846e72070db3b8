#pragma once

#include "core/analysis/analysis.h"

#include <set>

// How a user has arranged the window, as plain values that a workspace stores.
namespace tracelane {

enum class TimeDisplay { FromStart, TraceClock, WallClock };

// Keyed by Lane::id and Lane::group. What is not named keeps its default, and unknown names are kept but idle.
struct LaneLayout {
    std::vector<std::string> groupOrder;
    std::vector<std::string> laneOrder;
    std::map<std::string, bool> collapsedGroups;
    std::vector<std::string> pinned;
    std::set<std::string> hidden;
    std::map<std::string, int> heights;
    std::map<std::string, std::map<std::string, bool>> shownSeries;

    bool operator==(const LaneLayout&) const = default;
};

// A lane that the user made from a column.
struct ColumnLane {
    std::string table;
    std::string column;

    bool operator==(const ColumnLane&) const = default;
};

struct Bookmark {
    TimeRange range;  // An instant if both ends are equal.
    std::string name;
    std::string note;

    bool operator==(const Bookmark&) const = default;
};

struct SavedQuery {
    std::string name;
    std::string text;  // SQL. It runs only when the user says so.

    bool operator==(const SavedQuery&) const = default;
};

struct TableLayout {
    std::vector<std::string> columns;  // Those shown, in order; empty for the default.
    std::string sortColumn;
    bool descending = false;
    std::string groupBy;

    bool operator==(const TableLayout&) const = default;
};

struct ViewState {
    std::optional<TimeRange> view;
    TimeDisplay timeDisplay = TimeDisplay::TraceClock;  // The clock of the filter and the command line.
    std::string filter;
    bool hideUnmatched = false;  // Else lanes dim what the filter does not match.
    std::set<std::string> hiddenTypes;
    std::string colorBy;  // A column of the event table; empty for the event's type.
    LaneLayout lanes;
    std::vector<ColumnLane> columnLanes;
    std::map<std::string, TableLayout> tables;
    std::string currentTable;
    std::vector<Bookmark> bookmarks;
    std::optional<TimeNs> markerA;
    std::optional<TimeNs> markerB;
    std::string notes;
    std::vector<SavedQuery> queries;
    std::vector<RuleSource> rules;
    std::optional<TimeNs> burstGap;  // Unset for the default, as is stallMin.
    std::optional<TimeNs> stallMin;

    bool operator==(const ViewState&) const = default;
};

[[nodiscard]] AnalysisOptions analysisOptionsOf(const ViewState& state);
[[nodiscard]] bool isAnalysedAsWanted(const AnalysisOptions& options, const ViewState& state);

}  // namespace tracelane
