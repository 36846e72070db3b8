#include "core/analysis/block/block_requests.h"

namespace tracelane {

void block(Offers& offered)
{
    offerDeviceLog<BlockRequests>(offered,
                                  {.id = "block",
                                   .title = "Block",
                                   .noun = "request",
                                   .device = "disk",
                                   .record = "Record block:block_rq_issue and block:block_rq_complete, and "
                                             "block:block_rq_insert and block:block_rq_requeue for the queue time.",
                                   .makeTable = makeBlockRequestTable});
}

}  // namespace tracelane
