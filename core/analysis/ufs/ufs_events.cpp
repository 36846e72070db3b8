#include "core/analysis/ufs/ufs_events.h"

#include <algorithm>
#include <array>

namespace tracelane {
namespace {

struct PhaseName {
    std::string_view text;
    UfsPhase phase;
};

constexpr std::array phaseNames{
    PhaseName{"send", UfsPhase::Send},
    PhaseName{"complete", UfsPhase::Complete},
    PhaseName{"scsi_send", UfsPhase::Send},
    PhaseName{"scsi_cmpl", UfsPhase::Complete},
    PhaseName{"send_req", UfsPhase::Send},
    PhaseName{"complete_rsp", UfsPhase::Complete},
    PhaseName{"dev_complete", UfsPhase::DeviceComplete},
    PhaseName{"query_send", UfsPhase::QuerySend},
    PhaseName{"query_complete", UfsPhase::QueryComplete},
    PhaseName{"query_cmpl", UfsPhase::QueryComplete},
    PhaseName{"query_complete_err", UfsPhase::QueryFailed},
    PhaseName{"dev_cmd_send", UfsPhase::QuerySend},
    PhaseName{"dev_cmd_cmpl", UfsPhase::QueryComplete},
    PhaseName{"tm_send", UfsPhase::TaskSend},
    PhaseName{"tm_complete", UfsPhase::TaskComplete},
    PhaseName{"tm_complete_err", UfsPhase::TaskFailed},
    PhaseName{"dme_send", UfsPhase::UicSend},
    PhaseName{"dme_cmpl_1", UfsPhase::UicComplete},
    PhaseName{"dme_cmpl_2", UfsPhase::UicComplete},
};

}  // namespace

UfsPhase UfsPhaseField::operator()(Bytes payload) const
{
    // UfsPhase starts with the values of the kernel's enum.
    if (const auto number = number_(payload))
        return *number <= static_cast<unsigned>(UfsPhase::TaskFailed) ? static_cast<UfsPhase>(*number)
                                                                      : UfsPhase::Unknown;
    const Bytes text = text_(payload);
    const auto found = std::ranges::find(phaseNames, text.empty() ? name_(payload) : text, &PhaseName::text);
    return found == phaseNames.end() ? UfsPhase::Unknown : found->phase;
}

bool UfsPhaseField::isOldStyle(Bytes payload) const
{
    const Bytes text = text_(payload);
    return !number_(payload) && !text.empty() && text != "send_req" && text != "complete_rsp";
}

}  // namespace tracelane
