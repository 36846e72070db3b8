#include "tests/support/device_formats.h"

#include "core/tracepoint/tracefs.h"
#include "tests/support/files.h"

#include <algorithm>
#include <set>

namespace tracelane::test {

const FormatTrees& corpusFormats()
{
    static const FormatTrees trees = [] {
        const TemporaryFolder folder;
        const CommandResult unpacked =
            runShell("for archive in " + shellQuoted(corpusPath("formats")) +
                     "/*.tar.gz; do tar -xzf \"$archive\" -C " + shellQuoted(folder.path()) + " || exit; done");
        EXPECT_EQ(unpacked.status, 0) << unpacked.err;
        FormatTrees read;
        const std::set<std::filesystem::path> roots(std::filesystem::directory_iterator(folder.path()), {});
        for (const std::filesystem::path& root : roots) {
            TracefsFormats tree = readTracefs(root);
            for (EventFormat& format : tree.formats)
                read.files.push_back({root.filename(), std::move(format)});
            std::ranges::move(tree.unreadable, std::back_inserter(read.unreadable));
        }
        return read;
    }();
    return trees;
}

}  // namespace tracelane::test
