#include "core/document/document.h"
#include "core/query/statistics.h"
#include "core/readers/reader.h"
#include "tests/bench/probes.h"
#include "tests/bench/process.h"

#include <unistd.h>

namespace tracelane::bench {

void probeCore(const std::filesystem::path& recording)
{
    const double before = privateBytes(getpid());
    const Document document(readTrace(recording));
    const Trace& trace = document.trace();
    printFigure("events", static_cast<double>(trace.size()));
    printFigure("index_bytes", privateBytes(getpid()) - before);

    const auto filter = [&] {
        if (document.query("events", {Filter::parse("opcode == 0x28 && transfer_len >= 4K")}).rows.empty())
            throw std::runtime_error("the filter matched nothing");
    };
    printFigure("filter_seconds", bestSecondsOf(3, filter));

    const TablePtr commands = document.table("ufs-commands");
    const auto statistics = [&] {
        static_cast<void>(eventStatistics(trace, RowSet::all(trace.size())));
        static_cast<void>(operationStatistics(*commands, RowSet::all(commands->rowCount)));
    };
    printFigure("statistics_seconds", bestSecondsOf(3, statistics));
}

}  // namespace tracelane::bench
