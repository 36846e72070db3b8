#include "core/document/workspace.h"

#include "core/analysis/rules/rule_files.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/archive.h"
#include "core/io/output.h"

#include <algorithm>
#include <fmt/format.h>
#include <fstream>

namespace tracelane {
namespace {

constexpr std::size_t workspaceFileBytes = std::size_t{16} << 20;

std::filesystem::path realPathOf(const std::filesystem::path& path)
{
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : real;
}

// Two texts under one name are both kept.
std::vector<SavedQuery> withQueries(std::vector<SavedQuery> queries, const std::vector<SavedQuery>& more)
{
    for (const SavedQuery& query : more) {
        if (std::ranges::count(queries, query) == 0)
            queries.push_back(query);
    }
    return queries;
}

}  // namespace

std::string traceFingerprint(const Trace& trace)
{
    // Stored in workspaces, so this must never change: FNV-1a, a time at a step, over evenly spaced events.
    constexpr std::uint64_t samples = 1024;
    std::uint64_t hash = 0xcbf29ce484222325;
    for (std::uint64_t at = 0; at <= samples && trace.size() > 0; ++at) {
        const auto event = static_cast<EventIndex>((trace.size() - 1) * at / samples);
        hash = (hash ^ static_cast<std::uint64_t>(trace.time(event))) * 0x100000001b3;
    }
    return fmt::format("{}-{:016x}", trace.size(), hash);
}

bool isWorkspaceFile(const std::filesystem::path& file)
{
    std::error_code absent;
    if (!std::filesystem::is_regular_file(file, absent))
        return false;
    std::string head(std::size_t{64} << 10, '\0');
    std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
    const std::size_t first = head.find_first_not_of("\xef\xbb\xbf \t\r\n");
    const bool isJson = first != std::string::npos && head[first] == '{';
    return (isJson && head.find("\"tracelane_workspace\"") != std::string::npos) ||
           file.extension() == workspaceExtension;
}

Workspace loadWorkspace(const std::filesystem::path& file)
{
    return parseWorkspace(pathText(file), readSmallFile(file, workspaceFileBytes));
}

std::optional<Workspace> workspaceToReplace(const std::filesystem::path& file)
{
    std::error_code absent;
    if (!std::filesystem::is_regular_file(file, absent) || std::filesystem::is_empty(file, absent))
        return std::nullopt;
    try {
        return loadWorkspace(file);
    } catch (const Error&) {
        throw Error(pathText(file), "this is not a workspace that this version can read, so it is left untouched",
                    "Save under another name");
    }
}

void saveWorkspace(const std::filesystem::path& file, const std::filesystem::path& tracePath, const Trace& trace,
                   const ViewState& state)
{
    static_cast<void>(workspaceToReplace(file));
    // The recording keeps its own name even if that is a link, which may move along with the workspace.
    const std::filesystem::path recording =
        realPathOf(std::filesystem::path(".") / tracePath.parent_path()) / tracePath.filename();
    const std::filesystem::path relative = recording.lexically_relative(realPathOf(file).parent_path());
    const std::string text = workspaceText({pathText(relative), pathText(recording), traceFingerprint(trace), state});
    if (text.size() > workspaceFileBytes)
        throw Error(pathText(file), "the workspace is too large to be read again", "Shorten its notes");
    FileOutput output(file, {&tracePath, 1});
    output.write(text);
    output.commit();
}

std::filesystem::path locateTrace(const std::filesystem::path& file, const Workspace& workspace)
{
    const std::filesystem::path folder = realPathOf(file).parent_path();
    const std::filesystem::path absolute = pathFromText(workspace.absolutePath);
    const std::filesystem::path relative = (folder / pathFromText(workspace.relativePath)).lexically_normal();
    for (const std::filesystem::path& candidate : {relative, absolute, folder / absolute.filename()}) {
        // Never a device or a pipe, which a stranger's workspace could name to make the reader wait for ever.
        std::error_code absent;
        if (std::filesystem::is_regular_file(splitMemberPath(candidate).file, absent) ||
            std::filesystem::is_directory(candidate, absent))
            return candidate;
    }
    throw Error(pathText(file), fmt::format("its recording {} is missing", workspace.absolutePath),
                "Put the recording beside the workspace, or open another and apply this layout to it");
}

ViewState withLayout(ViewState state, const ViewState& layout)
{
    ViewState result = layout;
    result.view = state.view;
    result.bookmarks = std::move(state.bookmarks);
    result.markerA = state.markerA;
    result.markerB = state.markerB;
    result.notes = std::move(state.notes);
    result.rules = withRules(std::move(state.rules), layout.rules);
    result.queries = withQueries(std::move(state.queries), layout.queries);
    return result;
}

bool annotationsDiffer(const ViewState& one, const ViewState& other)
{
    return one.notes != other.notes || one.bookmarks != other.bookmarks || one.markerA != other.markerA ||
           one.markerB != other.markerB || one.queries != other.queries;
}

ViewState withTheirChanges(ViewState ours, const ViewState& base, const ViewState& theirs)
{
    const auto has = [](const auto& all, const auto& one) { return std::ranges::find(all, one) != all.end(); };
    std::erase_if(ours.bookmarks,
                  [&](const Bookmark& mark) { return has(base.bookmarks, mark) && !has(theirs.bookmarks, mark); });
    for (const Bookmark& mark : theirs.bookmarks) {
        if (!has(base.bookmarks, mark) && !has(ours.bookmarks, mark))
            ours.bookmarks.push_back(mark);
    }
    for (const auto& [marker, name] : {std::pair(&ViewState::markerA, "Marker A"), {&ViewState::markerB, "Marker B"}}) {
        const std::optional<TimeNs> time = theirs.*marker;
        if (ours.*marker == base.*marker)
            ours.*marker = time;
        else if (time && time != base.*marker && time != ours.*marker)
            ours.bookmarks.push_back({{*time, *time}, name});
    }
    std::ranges::stable_sort(ours.bookmarks, {}, [](const Bookmark& mark) { return mark.range.start; });

    if (ours.notes == base.notes)
        ours.notes = theirs.notes;
    else if (theirs.notes != base.notes && ours.notes.find(theirs.notes) == std::string::npos)
        ours.notes = theirs.notes + "\n\n" + ours.notes;

    std::vector<SavedQuery> added = theirs.queries;
    std::erase_if(added, [&](const SavedQuery& query) { return has(base.queries, query); });
    std::erase_if(ours.queries,
                  [&](const SavedQuery& query) { return has(base.queries, query) && !has(theirs.queries, query); });
    ours.queries = withQueries(std::move(ours.queries), added);

    for (const RuleSource& source : theirs.rules) {
        if (!has(base.rules, source) && std::ranges::count(ours.rules, source.name, &RuleSource::name) == 0)
            ours.rules.push_back(source);
    }
    return ours;
}

}  // namespace tracelane
