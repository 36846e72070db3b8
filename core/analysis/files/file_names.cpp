#include "core/analysis/files/file_names.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/event_scan.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>

namespace tracelane {

class FileNames::Reader {
public:
    Reader(FileNames& names, const Trace& trace) : names_(names), trace_(trace), fileOf_(trace) {}

    void read(const Job& job)
    {
        std::vector<const EventType*> types;
        std::vector<TextField> texts(trace_.types().size());
        const FieldByType child(trace_, {"cino"});
        const FieldByType error(trace_, {"err"});
        for (const EventType& type : trace_.types()) {
            const char* text = child.of(type.id).field() ? "name" : "pathbuf";
            if (type.count > 0 && type.format.integerField("ino") && type.format.textField(text)) {
                types.push_back(&type);
                texts[type.id] = {&type, text};
            }
        }
        trace_.forEach(types, job, [&](EventIndex event) {
            const Bytes text = texts[trace_.typeId(event)](trace_.payload(event));
            const FileId file = fileOf_(event);
            if (text.empty() || !file)
                return;
            if (!child.of(trace_.typeId(event)).field())
                addPath(event, file, text);
            else if (error(event).value_or(0) == 0)
                addEntry(event, file, {file.dev, child(event).value_or(0)}, text);
        });
    }

private:
    struct Use {
        std::uint32_t tries = 0;
        std::uint32_t dev = 0;
    };

    static bool rename(Names& names, EventIndex event, Bytes path)
    {
        if (!names.empty() && names.back().path == path)
            return false;
        names.push_back({event, std::string(path)});
        return true;
    }

    // Android's path events name no device. The thread's next events about that inode do, unless all was cached.
    void addPath(EventIndex event, FileId file, Bytes path)
    {
        const std::pair key(file.ino, trace_.thread(event).tid);
        Names& ofThread = names_.byThread_[key];
        Use& use = uses_[key];
        if (rename(ofThread, event, path))
            use = {};
        constexpr std::uint32_t alwaysTried = 8;
        ++use.tries;
        if (use.dev != 0 || (use.tries > alwaysTried && !std::has_single_bit(use.tries)))
            return;
        use.dev = file.dev != 0 ? file.dev : deviceAfter(event, file.ino);
        if (use.dev != 0)
            rename(names_.byFile_[{use.dev, file.ino}], event, path);
    }

    [[nodiscard]] std::uint32_t deviceAfter(EventIndex event, std::uint64_t ino) const
    {
        const std::int32_t tid = trace_.thread(event).tid;
        for (EventIndex next = event + 1; next < trace_.size() && next - event <= neighbourhood; ++next) {
            if (trace_.thread(next).tid != tid)
                continue;
            const FileId file = fileOf_(next);
            if (file.ino == ino && (file.dev != 0 || trace_.typeId(next) == trace_.typeId(event)))
                return file.dev;
        }
        return 0;
    }

    // A lookup names one step of a path. It is the whole of it only in a folder that has been looked up too.
    void addEntry(EventIndex event, FileId folder, FileId file, Bytes name)
    {
        constexpr std::size_t longestPath = 4096;
        if (!file)
            return;
        const auto known = names_.byFile_.find(folder);
        const bool isKnown = known != names_.byFile_.end() && known->second.back().path.size() < longestPath;
        const std::string path = fmt::format("{}/{}", isKnown ? known->second.back().path : "…", name);
        Names& names = names_.byFile_[file];
        if (names.empty() || !names.back().path.ends_with(fmt::format("/{}", name)))
            rename(names, event, path);
    }

    FileNames& names_;
    const Trace& trace_;
    FileFields fileOf_;
    std::map<std::pair<std::uint64_t, std::int32_t>, Use> uses_;
};

FileNames FileNames::compute(Context& context)
{
    FileNames names;
    names.trace_ = &context.trace;
    cached(
        context, "file names", [&] { Reader(names, context.trace).read(context.job); }, names.byFile_, names.byThread_);

    // A name that only completes an earlier one is the same file.
    for (auto& [file, all] : names.byFile_) {
        constexpr Bytes partial = "…";
        for (std::size_t at = all.size(); at-- > 1;) {
            if (const Bytes earlier = all[at - 1].path;
                earlier.starts_with(partial) && all[at].path.ends_with(earlier.substr(partial.size())))
                all[at - 1].path = all[at].path;
        }
    }

    // Events name a file from its mount point down. The recorder saw the last name that each inode had.
    const StorageLayout& layout = context.trace.info().layout;
    for (const StoredDevice& device : layout.devices) {
        auto file = names.byFile_.lower_bound({device.dev});
        for (; device.mount.size() > 1 && file != names.byFile_.end() && file->first.dev == device.dev; ++file) {
            for (Name& name : file->second)
                name.path.insert(0, name.path.starts_with('/') ? device.mount : "");
        }
    }
    for (const auto& [file, path] : layout.paths) {
        Names& all = names.byFile_[{file.first, file.second}];
        const std::string last = all.empty() ? all.emplace_back().path : all.back().path;
        for (Name& name : all)
            name.path = name.path == last ? path : name.path;
    }
    return names;
}

std::optional<Bytes> FileNames::find(FileId file, EventIndex event) const
{
    const auto at = [event](const Names& names) -> Bytes {
        const auto after = std::ranges::upper_bound(names, event, {}, &Name::since);
        return (after == names.begin() ? after : std::prev(after))->path;
    };
    if (const auto known = byFile_.find(file); known != byFile_.end())
        return at(known->second);
    if (file.dev != 0 || event == noEvent)
        return std::nullopt;
    const auto used = byThread_.find({file.ino, trace_->thread(event).tid});
    return used == byThread_.end() ? std::nullopt : std::optional(at(used->second));
}

std::string FileNames::describe(FileId file, EventIndex event) const
{
    const auto path = find(file, event);
    return path ? std::string(*path) : fmt::format("inode {}", file.ino);
}

}  // namespace tracelane
