#pragma once

#include "core/record/file_head.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace tracelane::record {

using InodesByDevice = std::map<std::uint32_t, std::unordered_set<std::uint64_t>>;

// The threads, files and kernel addresses that events mention: what a reader elsewhere will want names for.
class Mentions {
public:
    explicit Mentions(const FileDescription& description);

    [[nodiscard]] bool canHaveAddresses() const;
    void observe(std::uint64_t time, Bytes payload);

    // Leaves out those that were deleted, since their numbers may have gone to other files.
    [[nodiscard]] InodesByDevice lastingInodes() const;

    [[nodiscard]] std::string usedKallsyms(const SymbolMap& symbols) const;

    // Adds the threads that started or were renamed, with their processes.
    void addThreadsTo(FileDescription& description) const;

private:
    struct Fields {
        std::optional<Field> device;
        std::optional<Field> inode;
        bool deletesInode = false;
        std::optional<Field> links;  // If there is one, the inode is deleted only at 0.
        std::vector<Field> addresses;
        std::optional<Field> stack;
        std::optional<Field> tid;
        std::optional<Field> newName;
        std::optional<Field> cloneFlags;
    };

    struct Birth {
        std::uint64_t time = 0;
        std::int32_t parentTid = 0;
        bool isThread = false;
    };

    struct Naming {
        std::uint64_t time = 0;
        std::string name;
    };

    static Fields bind(const EventFormat& format);
    void observeThread(const Fields& fields, std::uint64_t time, Bytes payload);

    Abi abi_;
    std::unordered_map<std::uint64_t, Fields> fieldsById_;
    InodesByDevice inodes_;
    InodesByDevice deletedInodes_;
    std::unordered_set<std::uint64_t> addresses_;
    std::map<std::int32_t, Birth> births_;  // The latest under each tid, as are the names.
    std::map<std::int32_t, Naming> names_;
};

}  // namespace tracelane::record
