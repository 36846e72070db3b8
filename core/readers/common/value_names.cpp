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
        {"page", {.entries = {{0, "DATA"}, {1, "NODE"}, {2, "META"}, {4, "META_FLUSH"}}}},
        {"temperature", {.entries = {{0, "HOT"}, {1, "WARM"}, {2, "COLD"}}}},
        {"operation", {.entries = {{0, "READ"}, {1, "WRITE"}, {2, "FLUSH"}, {3, "DISCARD"}}}},
        {"request", {.entries = {
            {1 << 19, "R"}, {1 << 11, "S"}, {1 << 12, "M"}, {1 << 13, "P"}, {1 << 18, "PF"}, {1 << 17, "FUA"}},
            .isFlags = true}},
        {"barrier", {.entries = {{0, "issue"}, {1, "skip (nobarrier)"}}}},
        {"merged", {.entries = {{0, ""}, {1, "with flush_merge"}}}},
        {"fault", {.entries = {
            {0x1, "WRITE"}, {0x2, "MKWRITE"}, {0x4, "ALLOW_RETRY"}, {0x8, "RETRY_NOWAIT"}, {0x10, "KILLABLE"},
            {0x20, "TRIED"}, {0x40, "USER"}, {0x80, "REMOTE"}, {0x100, "INSTRUCTION"}, {0x200, "INTERRUPTIBLE"},
            {0x1000, "VMA_LOCK"}}, .isFlags = true}},
        {"fault_result", {.entries = {
            {0x1, "OOM"}, {0x2, "SIGBUS"}, {0x4, "MAJOR"}, {0x10, "HWPOISON"}, {0x20, "HWPOISON_LARGE"},
            {0x40, "SIGSEGV"}, {0x100, "NOPAGE"}, {0x200, "LOCKED"}, {0x400, "RETRY"}, {0x800, "FALLBACK"},
            {0x1000, "DONE_COW"}, {0x2000, "NEEDDSYNC"}, {0x4000, "COMPLETED"}}, .isFlags = true}},

        {"ext4_map", {.entries = {
            {0x1, "CREATE"}, {0x2, "UNWRIT"}, {0x4, "DELALLOC"}, {0x8, "PRE_IO"}, {0x10, "CONVERT"},
            {0x20, "METADATA_NOFAIL"}, {0x40, "NO_NORMALIZE"}, {0x80, "KEEP_SIZE"}, {0x100, "CONVERT_UNWRITTEN"},
            {0x200, "ZERO"}, {0x400, "IO_SUBMIT"}, {0x40000000, "EX_NOCACHE"}}, .isFlags = true}},
        {"ext4_mapped", {.entries = {{0x20, "N"}, {0x10, "M"}, {0x800, "U"}, {0x200, "B"}}, .isFlags = true,
            .separator = ""}},
        {"ext4_extent", {.entries = {{0x1, "W"}, {0x2, "U"}, {0x4, "D"}, {0x8, "H"}, {0x10, "R"}}, .isFlags = true,
            .separator = ""}},
        {"erofs_map", {.entries = {{0x1, "FIEMAP"}, {0x2, "READMORE"}, {0x4, "FINDTAIL"}, {0x1, "RAW"}, {0, "NULL"}},
            .isFlags = true}},
        {"erofs_mapped", {.entries = {
            {0x1, "M"}, {0x2, "I"}, {0x4, "E"}, {0x8, "F"}, {0x11, "R"}, {0x20, "P"}, {0x4, "Z"}}, .isFlags = true,
            .separator = ""}},
        {"iocb", {.entries = {
            {0x1, "HIPRI"}, {0x2, "DSYNC"}, {0x4, "SYNC"}, {0x8, "NOWAIT"}, {0x10, "APPEND"}, {0x40, "ATOMIC"},
            {1 << 16, "EVENTFD"}, {1 << 17, "DIRECT"}, {1 << 18, "WRITE"}, {1 << 19, "WAITQ"}, {1 << 20, "NOIO"},
            {1 << 21, "ALLOC_CACHE"}, {1 << 22, "CALLER_COMP"}}, .isFlags = true}},
        {"dio", {.entries = {{0x1, "DIO_FORCE_WAIT"}, {0x2, "DIO_OVERWRITE_ONLY"}, {0x4, "DIO_PARTIAL"}},
            .isFlags = true}},
        {"writeback", {.entries = {
            {0, "background"}, {1, "vmscan"}, {2, "sync"}, {3, "periodic"}, {4, "laptop_timer"}, {5, "fs_free_space"},
            {6, "forker_thread"}, {7, "foreign_flush"}, {1, "try_to_free_pages"}}}},

        {"protection", {.entries = {
            {0, "SCSI_PROT_NORMAL"}, {1, "SCSI_PROT_READ_INSERT"}, {2, "SCSI_PROT_WRITE_STRIP"},
            {3, "SCSI_PROT_READ_STRIP"}, {4, "SCSI_PROT_WRITE_INSERT"}, {5, "SCSI_PROT_READ_PASS"},
            {6, "SCSI_PROT_WRITE_PASS"}}}},
        {"scsi_opcode", {.entries = {
            {0x00, "TEST_UNIT_READY"}, {0x03, "REQUEST_SENSE"}, {0x08, "READ_6"}, {0x0a, "WRITE_6"}, {0x12, "INQUIRY"},
            {0x1b, "START_STOP"}, {0x28, "READ_10"}, {0x2a, "WRITE_10"}, {0x35, "SYNCHRONIZE_CACHE"}, {0x42, "UNMAP"},
            {0x88, "READ_16"}, {0x8a, "WRITE_16"}}}},

        {"lock", {.entries = {
            {0x1, "SPIN"}, {0x2, "READ"}, {0x4, "WRITE"}, {0x8, "RT"}, {0x10, "PERCPU"}, {0x20, "MUTEX"}},
            .isFlags = true}},
        {"softirq", {.entries = {
            {0, "HI"}, {1, "TIMER"}, {2, "NET_TX"}, {3, "NET_RX"}, {4, "BLOCK"}, {5, "IRQ_POLL"}, {6, "TASKLET"},
            {7, "SCHED"}, {8, "HRTIMER"}, {9, "RCU"}}}},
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
