#include "core/analysis/follow/families.h"
#include "core/analysis/follow/fsync_io.h"
#include "core/analysis/follow/io_by_process.h"

namespace tracelane {

void follow(Offers& offered)
{
    const std::string recordFsyncs = "Record f2fs:f2fs_sync_file_enter and f2fs:f2fs_sync_file_exit.";
    const std::string recordIo = "Record block:block_rq_* and f2fs:f2fs_write_end.";
    offered.tables.push_back({.name = std::string(Fsyncs::tableName),
                              .title = "fsyncs",
                              .help = "A row for each f2fs fsync, with where its time went",
                              .whyEmpty = recordFsyncs,
                              .make = makeFsyncTable});
    offered.tables.push_back({.name = "fsync-summary",
                              .title = "fsync summary",
                              .help = "A row for each process name and checkpoint reason",
                              .whyEmpty = recordFsyncs,
                              .source = std::string(Fsyncs::tableName),
                              .summarise = summariseFsyncs});
    offered.tables.push_back({.name = "io-credits",
                              .title = "I/O credits",
                              .help = "A row for each buffered page and each request",
                              .whyEmpty = recordIo,
                              .make = makeIoCreditTable,
                              .listed = false});
    offered.tables.push_back({.name = "io-by-process",
                              .title = "I/O by process",
                              .help = "A row for each process, and for writeback, GC and checkpoints",
                              .whyEmpty = recordIo,
                              .source = "io-credits",
                              .summarise = summariseIoByProcess});
    offered.links.emplace_back(findIoFamily);
    offered.details.emplace_back(explainIoTime);
}

}  // namespace tracelane
