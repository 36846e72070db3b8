#include "core/analysis/follow/families.h"
#include "core/analysis/follow/fsync_io.h"
#include "core/analysis/follow/io_credits.h"

namespace tracelane {

void follow(Offers& offered)
{
    const std::string recordFsyncs = "Record f2fs:f2fs_sync_file_* and ext4:ext4_sync_file_*.";
    const std::string recordIo = "Record block:* and the file system's events, such as f2fs:*.";
    offered.tables.push_back({.name = std::string(Fsyncs::tableName),
                              .title = "fsyncs",
                              .help = "A row for each fsync, with where its time went",
                              .whyEmpty = recordFsyncs,
                              .make = makeFsyncTable});
    offered.tables.push_back({.name = "fsync-summary",
                              .title = "fsync summary",
                              .help = "A row for each process name and checkpoint reason",
                              .whyEmpty = recordFsyncs,
                              .source = std::string(Fsyncs::tableName),
                              .summarise = summariseFsyncs});
    offered.tables.push_back({.name = std::string(IoCredits::tableName),
                              .title = "I/O credits",
                              .help = "A row for each buffered page, each request and each fsync",
                              .whyEmpty = recordIo,
                              .make = makeIoCreditTable,
                              .listed = false});
    offered.tables.push_back({.name = std::string(ioByProcessTable),
                              .title = "I/O by process",
                              .help = "A row for each process, and for writeback, GC and checkpoints",
                              .whyEmpty = recordIo,
                              .source = std::string(IoCredits::tableName),
                              .summarise = summariseIoByProcess});
    offered.tables.push_back({.name = std::string(ioByFileTable),
                              .title = "I/O by file",
                              .help = "A row for each file that was read, written or synced, most written first",
                              .whyEmpty = recordIo,
                              .source = std::string(IoCredits::tableName),
                              .summarise = summariseIoByFile});
    offered.columns.push_back({"block-requests", addOriginColumns});
    offered.owners.emplace_back(findSpan<Fsyncs>);
    offered.explanations.emplace_back(explainFile);
    offered.links.emplace_back(findIoFamily);
    offered.details.emplace_back(explainIoTime);
}

}  // namespace tracelane
