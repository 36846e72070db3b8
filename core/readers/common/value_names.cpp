#include "core/readers/common/wording.h"

#include <map>

namespace tracelane {

SymbolTable valueNames(std::string_view table)
{
    // clang-format off
    static const std::map<std::string_view, SymbolTable> tables{
        {"phase", {.entries = {
            {0, "send_req"}, {1, "complete_rsp"}, {2, "dev_complete"}, {3, "query_send"}, {4, "query_complete"},
            {5, "query_complete_err"}, {6, "tm_send"}, {7, "tm_complete"}, {8, "tm_complete_err"}}}},
        {"opcode", {.entries = {
            {0x28, "READ_10"}, {0x2a, "WRITE_10"}, {0x35, "SYNC"}, {0x42, "UNMAP"}, {0x88, "READ_16"},
            {0x8a, "WRITE_16"}}}},
        {"tsf", {.entries = {{0, "CDB"}, {1, "OSF"}, {2, "TM_INPUT"}, {3, "TM_OUTPUT"}}}},
        {"clock", {.entries = {{0, "CLKS_OFF"}, {1, "CLKS_ON"}, {2, "REQ_CLKS_OFF"}, {3, "REQ_CLKS_ON"}}}},

        // A value's first name is shown; the others are older kernels' words for it.
        {"power", {.entries = {
            {1, "UFS_ACTIVE_PWR_MODE"}, {2, "UFS_SLEEP_PWR_MODE"}, {3, "UFS_POWERDOWN_PWR_MODE"},
            {4, "UFS_DEEPSLEEP_PWR_MODE"}, {1, "ACTIVE"}, {2, "SLEEP"}, {3, "POWERDOWN"}}}},
        {"link", {.entries = {
            {0, "UIC_LINK_OFF_STATE"}, {1, "UIC_LINK_ACTIVE_STATE"}, {2, "UIC_LINK_HIBERN8_STATE"},
            {0, "LINK_OFF"}, {1, "LINK_ACTIVE"}, {2, "LINK_HIBERN8"}}}},

        {"cp_reason", {.entries = {
            {0, "no needed"}, {1, "non regular"}, {2, "compressed"}, {3, "hardlink"}, {4, "sb needs cp"},
            {5, "wrong pino"}, {6, "no space roll forward"}, {7, "node needs cp"}, {8, "fastboot mode"},
            {9, "log type is 2"}, {10, "dir needs recovery"}, {11, "dir's xattr updated"}}}},
        {"checkpoint", {.entries = {
            {0x01, "Umount"}, {0x02, "Fastboot"}, {0x04, "Sync"}, {0x08, "Recovery"}, {0x10, "Discard"},
            {0x40, "Pause"}, {0x20, "Trimmed"}, {0x80, "Resize"}}, .isFlags = true}},
        {"needed", {.entries = {{0, "not needed"}, {1, "needed"}}}},
        {"dirty", {.entries = {{0, "not dirty"}, {1, "dirty"}}}},
        {"gc", {.entries = {{0, "Background GC"}, {1, "Foreground GC"}}}},
        {"page", {.entries = {{0, "DATA"}, {1, "NODE"}, {2, "META"}}}},
        {"dir", {.entries = {{0, "FILE"}, {1, "DIR"}}}},
        {"handled", {.entries = {{0, "unhandled"}, {1, "handled"}}}},
        {"ioprio", {.entries = {{0, "none"}, {1, "rt"}, {2, "be"}, {3, "idle"}, {7, "invalid"}}}},

        // As from Linux 4.14.
        {"state", {.entries = {
            {0x01, "S"}, {0x02, "D"}, {0x04, "T"}, {0x08, "t"}, {0x10, "X"}, {0x20, "Z"}, {0x40, "P"}, {0x80, "I"},
            {0x100, "+"}}, .isFlags = true}},
    };
    // clang-format on
    return tables.at(table);
}

}  // namespace tracelane
