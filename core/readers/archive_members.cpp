#include "core/readers/archive_members.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/archive.h"
#include "core/io/decompress.h"
#include "core/readers/file_sets.h"
#include "core/readers/unwrap.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>

namespace tracelane {
namespace {

std::pair<std::string, std::string> folderAndName(const std::string& path)
{
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? std::pair(std::string("."), path)
                                      : std::pair(path.substr(0, slash), path.substr(slash + 1));
}

// Finds the recordings of an archive and of those inside it, and unpacks one.
class MemberFinder {
public:
    MemberFinder(const ArchiveInput& archive, const Job& job) : archive_(archive), job_(job), left_(archive.maxBytes) {}

    RecordingFiles unpack(std::string member)
    {
        list(archive_.storage, "", 1);
        while (member.size() > 1 && member.ends_with('/'))
            member.pop_back();
        const Place place = placeOf(member);
        const Level& level = *place.level;

        const auto inFolder = level.folders.find(place.folder);
        RecordingFiles files{.names = fileSetOf(inFolder->second, place.picked), .member = member};
        files.contents.resize(files.names.size());
        left_ = archive_.maxBytes;
        walk(level.storage, [&](ArchiveReader& reader, const std::string& path) {
            const auto [folder, name] = folderAndName(path);
            const auto wanted = std::ranges::find(files.names, name);
            if (folder == place.folder && wanted != files.names.end())
                files.contents[static_cast<std::size_t>(wanted - files.names.begin())] =
                    content(reader, "", UINT64_MAX);
        });
        if (std::ranges::any_of(files.contents, [](const StoragePtr& one) { return !one; }))
            throw changedWhileReading(archive_.name);
        if (damage_) {
            files.problems.push_back(
                {std::string(problem_kind::truncated), Severity::Warning, 1,
                 fmt::format("The archive could be unpacked only in part: {}. Copy it again.", *damage_)});
        }
        return files;
    }

private:
    // One archive.
    struct Level {
        StoragePtr storage;
        std::map<std::string, std::vector<std::string>> folders;
    };

    struct Place {
        const Level* level = nullptr;
        std::string folder;
        std::string picked;  // Empty for the whole folder.
    };

    template <typename Visit>
    void walk(const StoragePtr& storage, Visit visit)
    {
        ArchiveReader reader(storage->bytes(), archive_.name, left_, job_);
        try {
            while (const std::optional<std::string> path = reader.next())
                visit(reader, *path);
        } catch (const Malformed& malformed) {
            damage_ = damage_.value_or(malformed.what());
        }
    }

    void charge(std::uint64_t bytes)
    {
        if (bytes > left_)
            throw unpacksToTooMuch(archive_.name);
        left_ -= bytes;
    }

    // What is whole of the member, after `start`, which has been read already.
    StoragePtr content(ArchiveReader& reader, Bytes start, std::uint64_t wanted)
    {
        Spool spool(archive_.name);
        spool.append(start);
        try {
            reader.read(
                [&](Bytes piece) {
                    charge(piece.size());
                    spool.append(piece);
                },
                wanted);
        } catch (const Malformed& malformed) {
            damage_ = damage_.value_or(malformed.what());
        }
        return spool.finish();
    }

    void list(const StoragePtr& storage, const std::string& prefix, int depth)
    {
        // bzip2 gives nothing before the end of its first block.
        constexpr std::uint64_t startBytes = std::uint64_t{1} << 20;
        if (depth > limits::wrapperDepth) {
            throw Error(archive_.name, fmt::format("it holds archives more than {} deep", limits::wrapperDepth),
                        "Unpack it yourself and open the recording");
        }
        Level& level = levels_[prefix];
        level.storage = storage;
        std::vector<std::string> found;
        walk(storage, [&](ArchiveReader& reader, const std::string& path) {
            const auto [folder, name] = folderAndName(path);
            level.folders[folder].push_back(name);
            const StoragePtr packedStart = content(reader, "", startBytes);
            const std::string start = unwrapStart(packedStart->bytes(), job_);
            charge(isWrapped(packedStart->bytes()) ? start.size() : 0);
            if (isArchive(start))
                list(innerArchive(content(reader, packedStart->bytes(), UINT64_MAX)),
                     fmt::format("{}{}{}", prefix, path, memberSeparator), depth + 1);
            else if (archive_.isRecording(start))
                found.push_back(path);
        });

        for (const std::string& path : found) {
            const auto [folder, name] = folderAndName(path);
            const bool isFolder = mayLeadFileSet(name) && (name != "data" || folder != ".");
            const std::string member = prefix + (isFolder ? folder : path);
            if (listed_.insert(member).second)
                recordings_.push_back(member);
        }
    }

    StoragePtr innerArchive(StoragePtr packed)
    {
        if (!isWrapped(packed->bytes()))
            return packed;
        Problems problems;
        StoragePtr plain = unwrap(archive_.name, std::move(packed), problems, job_, left_);
        charge(plain->bytes().size());
        if (!problems.empty())
            damage_ = damage_.value_or("an archive inside it is cut short or damaged");
        return plain;
    }

    [[nodiscard]] std::optional<Place> find(const std::string& member) const
    {
        for (const auto& [prefix, level] : levels_) {
            if (!member.starts_with(prefix))
                continue;
            const std::string path = member.substr(prefix.size());
            const auto [folder, name] = folderAndName(path);
            if (const auto own = level.folders.find(folder);
                own != level.folders.end() && std::ranges::count(own->second, name) > 0)
                return Place{&level, folder, name};
            if (const auto whole = level.folders.find(path);
                whole != level.folders.end() && !fileSetOf(whole->second, "").empty())
                return Place{&level, path, ""};
        }
        return std::nullopt;
    }

    // Makes `member` the full name of what it stands for. An inner archive stands for the recordings in it.
    [[nodiscard]] Place placeOf(std::string& member) const
    {
        const std::string prefix = member.empty() ? "" : member + std::string(memberSeparator);
        std::vector<std::string> inside;
        if (levels_.contains(prefix)) {
            std::ranges::copy_if(recordings_, std::back_inserter(inside),
                                 [&](const std::string& name) { return name.starts_with(prefix); });
            if (inside.size() > 1)
                throw MemberNeeded(archive_.name, fmt::format("it holds {} recordings", inside.size()), inside);
            member = inside.empty() ? "" : inside.front();
        }
        if (const std::optional<Place> place = member.empty() ? std::nullopt : find(member))
            return *place;
        if (!member.empty() && !recordings_.empty())
            throw MemberNeeded(archive_.name, "it has no member " + member, recordings_);
        if (damage_)
            throw Error(archive_.name, *damage_ + ", and no recording comes before that", "Copy the file again");
        throw Error(archive_.name, "it is an archive with no recording in it",
                    "Check that it holds a perf.data, a trace.dat, ftrace text, blktrace's files or a Perfetto trace");
    }

    const ArchiveInput& archive_;
    const Job& job_;
    std::uint64_t left_;
    std::map<std::string, Level> levels_;  // By what the names of its members start with.
    std::vector<std::string> recordings_;
    std::set<std::string> listed_;
    std::optional<std::string> damage_;
};

}  // namespace

MemberNeeded::MemberNeeded(const std::string& archive, const std::string& cause, std::vector<std::string> members)
    : Error(archive, cause, fmt::format("Name one, as in {}{}{}", archive, memberSeparator, members.at(0))),
      members_(std::move(members))
{
}

RecordingFiles unpackRecording(const ArchiveInput& archive, const std::string& member, const Job& job)
{
    return MemberFinder(archive, job).unpack(member);
}

}  // namespace tracelane
