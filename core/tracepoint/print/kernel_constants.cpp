#include "core/tracepoint/print/kernel_constants.h"

#include "core/base/text_scan.h"

#include <array>

namespace tracelane::print {

namespace {

struct Enumeration {
    std::string_view witness;  // It applies to a format whose text holds this.
    std::string_view names;    // As in C: each is one more than the last, unless it has "=VALUE".
};

constexpr auto enumerations = std::to_array<Enumeration>({
    {"", "false true NULL=0"},

    {"IOPRIO_CLASS_", "IOPRIO_CLASS_NONE IOPRIO_CLASS_RT IOPRIO_CLASS_BE IOPRIO_CLASS_IDLE IOPRIO_CLASS_INVALID=7"},
    // The request flags were renumbered several times. They were plain ints only up to Linux 3.12.
    {"__REQ_WRITE", "__REQ_WRITE __REQ_SYNC=4 __REQ_META __REQ_PRIO __REQ_DISCARD __REQ_NOIDLE=10"},
    {"(1 << __REQ_WRITE)", "__REQ_FUA=11 __REQ_FLUSH __REQ_RAHEAD"},
    {"blk_op_str", "__REQ_SYNC=11 __REQ_META __REQ_PRIO __REQ_NOMERGE __REQ_IDLE __REQ_INTEGRITY __REQ_FUA "
                   "__REQ_PREFLUSH __REQ_RAHEAD"},

    {"CLKS_OFF", "CLKS_OFF CLKS_ON REQ_CLKS_OFF REQ_CLKS_ON"},
    {"HIBERN8_ENTERED", "HIBERN8_ENTERED HIBERN8_EXITED REQ_HIBERN8_ENTER REQ_HIBERN8_EXIT AUTO_HIBERN8"},
    {"_PWR_MODE", "UFS_ACTIVE_PWR_MODE=1 UFS_SLEEP_PWR_MODE UFS_POWERDOWN_PWR_MODE UFS_DEEPSLEEP_PWR_MODE"},
    {"UIC_LINK_", "UIC_LINK_OFF_STATE UIC_LINK_ACTIVE_STATE UIC_LINK_HIBERN8_STATE UIC_LINK_BROKEN_STATE"},
    {"UFS_CMD_SEND", "UFS_CMD_SEND UFS_CMD_COMP UFS_DEV_COMP UFS_QUERY_SEND UFS_QUERY_COMP UFS_QUERY_ERR "
                     "UFS_TM_SEND UFS_TM_COMP UFS_TM_ERR"},
    {"UFS_TSF_", "UFS_TSF_CDB UFS_TSF_OSF UFS_TSF_TM_INPUT UFS_TSF_TM_OUTPUT"},

    {"META_FLUSH", "DATA NODE META META_FLUSH=4"},
    {"CURSEG_HOT_DATA", "CURSEG_HOT_DATA CURSEG_WARM_DATA CURSEG_COLD_DATA CURSEG_HOT_NODE CURSEG_WARM_NODE "
                        "CURSEG_COLD_NODE NO_CHECK_TYPE"},
    {"FG_GC", "BG_GC FG_GC"},
    {"LFS-mode", "LFS SSR AT_SSR"},
    {"Cost-Benefit", "GC_CB GC_GREEDY GC_AT"},
    {"COMPRESS_LZO", "COMPRESS_LZO COMPRESS_LZ4 COMPRESS_ZSTD COMPRESS_LZORLE"},
    {"EX_BLOCK_AGE", "EX_READ EX_BLOCK_AGE"},
    {"CP_PHASE_", "CP_PHASE_START_BLOCK_OPS CP_PHASE_FINISH_BLOCK_OPS CP_PHASE_FINISH_CHECKPOINT"},
    {"LOCK_NAME_", "LOCK_NAME_NONE LOCK_NAME_CP_RWSEM LOCK_NAME_NODE_CHANGE LOCK_NAME_NODE_WRITE LOCK_NAME_GC_LOCK "
                   "LOCK_NAME_CP_GLOBAL LOCK_NAME_IO_RWSEM"},
    {"ES_WRITTEN_B", "ES_WRITTEN_B ES_UNWRITTEN_B ES_DELAYED_B ES_HOLE_B ES_REFERENCED_B"},

    {"SCSI_PROT_", "SCSI_PROT_NORMAL SCSI_PROT_READ_INSERT SCSI_PROT_WRITE_STRIP SCSI_PROT_READ_STRIP "
                   "SCSI_PROT_WRITE_INSERT SCSI_PROT_READ_PASS SCSI_PROT_WRITE_PASS"},
    {"DID_OK", "DID_OK DID_NO_CONNECT DID_BUS_BUSY DID_TIME_OUT DID_BAD_TARGET DID_ABORT DID_PARITY DID_ERROR "
               "DID_RESET DID_BAD_INTR DID_PASSTHROUGH DID_SOFT_ERROR DID_IMM_RETRY DID_REQUEUE "
               "DID_TRANSPORT_DISRUPTED DID_TRANSPORT_FAILFAST"},
    {"DRIVER_OK", "DRIVER_OK DRIVER_BUSY DRIVER_SOFT DRIVER_MEDIA DRIVER_ERROR DRIVER_INVALID DRIVER_TIMEOUT "
                  "DRIVER_HARD DRIVER_SENSE COMMAND_COMPLETE=0"},
    {"SAM_STAT_", "SAM_STAT_GOOD SAM_STAT_CHECK_CONDITION=2 SAM_STAT_CONDITION_MET=4 SAM_STAT_BUSY=8 "
                  "SAM_STAT_INTERMEDIATE=16 SAM_STAT_INTERMEDIATE_CONDITION_MET=20 SAM_STAT_RESERVATION_CONFLICT=24 "
                  "SAM_STAT_COMMAND_TERMINATED=34 SAM_STAT_TASK_SET_FULL=40 SAM_STAT_ACA_ACTIVE=48 "
                  "SAM_STAT_TASK_ABORTED=64"},
    {"nvme_cmd_", "nvme_cmd_flush nvme_cmd_write nvme_cmd_read nvme_cmd_write_uncor=4 nvme_cmd_compare "
                  "nvme_cmd_write_zeroes=8 nvme_cmd_dsm nvme_cmd_verify=12 nvme_cmd_resv_register nvme_cmd_resv_report "
                  "nvme_cmd_resv_acquire=17 nvme_cmd_resv_release=21 nvme_cmd_zone_mgmt_send=121 "
                  "nvme_cmd_zone_mgmt_recv nvme_cmd_zone_append=125 nvme_fabrics_command=127"},
    {"nvme_cmd_", "nvme_admin_delete_sq nvme_admin_create_sq nvme_admin_get_log_page nvme_admin_delete_cq=4 "
                  "nvme_admin_create_cq nvme_admin_identify nvme_admin_abort_cmd=8 nvme_admin_set_features "
                  "nvme_admin_get_features nvme_admin_async_event=12 nvme_admin_ns_mgmt nvme_admin_activate_fw=16 "
                  "nvme_admin_download_fw nvme_admin_dev_self_test=20 nvme_admin_ns_attach nvme_admin_keep_alive=24 "
                  "nvme_admin_directive_send nvme_admin_directive_recv nvme_admin_virtual_mgmt=28 "
                  "nvme_admin_nvme_mi_send nvme_admin_nvme_mi_recv nvme_admin_dbbuf=124 nvme_admin_format_nvm=128 "
                  "nvme_admin_security_send nvme_admin_security_recv nvme_admin_sanitize_nvm=132 "
                  "nvme_admin_get_lba_status=134"},

    {"HI_SOFTIRQ", "HI_SOFTIRQ TIMER_SOFTIRQ NET_TX_SOFTIRQ NET_RX_SOFTIRQ BLOCK_SOFTIRQ BLOCK_IOPOLL_SOFTIRQ "
                   "IRQ_POLL_SOFTIRQ=5 TASKLET_SOFTIRQ SCHED_SOFTIRQ HRTIMER_SOFTIRQ RCU_SOFTIRQ"},
    {"HRTIMER_MODE_", "HRTIMER_MODE_ABS HRTIMER_MODE_REL HRTIMER_MODE_ABS_PINNED HRTIMER_MODE_REL_PINNED "
                      "HRTIMER_MODE_ABS_SOFT HRTIMER_MODE_REL_SOFT HRTIMER_MODE_ABS_PINNED_SOFT "
                      "HRTIMER_MODE_REL_PINNED_SOFT HRTIMER_MODE_ABS_HARD HRTIMER_MODE_REL_HARD "
                      "HRTIMER_MODE_ABS_PINNED_HARD HRTIMER_MODE_REL_PINNED_HARD"},
    {"TCP_ESTABLISHED", "TCP_ESTABLISHED=1 TCP_SYN_SENT TCP_SYN_RECV TCP_FIN_WAIT1 TCP_FIN_WAIT2 TCP_TIME_WAIT "
                        "TCP_CLOSE TCP_CLOSE_WAIT TCP_LAST_ACK TCP_LISTEN TCP_CLOSING TCP_NEW_SYN_RECV"},
});

}  // namespace

KernelConstants::KernelConstants(const EventFormat& format)
{
    for (const Enumeration& enumeration : enumerations) {
        if (format.source.find(enumeration.witness) == std::string::npos)
            continue;
        std::string_view names = enumeration.names;
        for (std::uint64_t value = 0; !names.empty(); ++value) {
            const std::string_view name = scan::takeWhile(names, scan::isWordCharacter);
            if (scan::takePrefix(names, "="))
                value = scan::takeNumber<std::uint64_t>(names).value();
            values_.emplace(name, value);
            scan::skipSpace(names);
        }
    }
}

std::optional<std::uint64_t> KernelConstants::find(std::string_view name) const
{
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
}

bool startsListInValueOrder(std::string_view name)
{
    // f2fs's reasons for a checkpoint: Linux 5.6 put one in the middle, and vendors add their own.
    return name == "CP_NO_NEEDED";
}

}  // namespace tracelane::print
