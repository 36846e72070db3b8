#pragma once

#include "core/analysis/block/block_requests.h"
#include "core/analysis/ufs/ufs_commands.h"

namespace tracelane {

// Which block request became which UFS command. The driver sends a command as the request is issued, on the same
// thread, so each answer is looked up among its neighbours and nothing is stored.
class RequestLinks {
public:
    explicit RequestLinks(Context& context)
        : trace_(context.trace), requests_(context.get<BlockRequests>().log), commands_(context.get<UfsCommands>().log)
    {
    }

    [[nodiscard]] Row requestOf(Row command) const;  // noRow if it has none.
    [[nodiscard]] std::vector<Row> commandsOf(Row request) const;

    // Whether only their range and their times say that they belong together, and not their thread.
    [[nodiscard]] bool isInferred(Row request, Row command) const;

    // Whether a device of the block log is a logical unit whose commands were recorded.
    [[nodiscard]] bool isOnUfs(std::uint16_t disk) const;

private:
    [[nodiscard]] bool fits(const Io& request, const Io& command) const;
    [[nodiscard]] bool shareThread(const Io& request, const Io& command) const;

    const Trace& trace_;
    const IoLog& requests_;
    const IoLog& commands_;
};

}  // namespace tracelane
