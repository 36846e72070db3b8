#include "core/analysis/common/event_scan.h"
#include "core/analysis/ufs/standard_names.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/analysis/ufs/ufs_commands.h"

#include <algorithm>

namespace tracelane {
namespace {

constexpr std::uint64_t hibernationExit = 0x18;

// One end of a request.
struct ManagementStep {
    std::string_view kind;
    UfsDeviceId device;
    std::string name;
    std::uint8_t tag = 0;  // Only task management has several requests out at a time.
    bool begins = false;
    bool failed = false;
    bool wakes = false;
};

class ManagementReader {
public:
    explicit ManagementReader(const Trace& trace) : trace_(trace), command_(trace), upiu_(trace), uic_(trace) {}

    [[nodiscard]] const EventType* uicType() const { return uic_.type; }

    [[nodiscard]] std::optional<ManagementStep> read(EventIndex event) const
    {
        const Bytes payload = trace_.payload(event);
        if (isOfType(trace_, event, uic_.type))
            return fromUic(payload);
        return isOfType(trace_, event, upiu_.type) ? fromUpiu(payload) : fromCommand(payload);
    }

private:
    [[nodiscard]] ManagementStep fromUic(Bytes payload) const
    {
        const bool begins = uic_.phase(payload) == UfsPhase::Send;
        const bool failed = !begins && (uic_.result(payload).value_or(0) & 0xff) != 0;
        return {"uic",
                uic_.device(payload),
                uic_.describe(payload),
                0,
                begins,
                failed,
                uic_.command(payload) == hibernationExit};
    }

    [[nodiscard]] ManagementStep fromUpiu(Bytes payload) const
    {
        const UfsPhase phase = upiu_.phase(payload);
        const ByteArrayField::Known header = upiu_.header(payload);
        ManagementStep step{.device = upiu_.device(payload),
                            .begins = phase == UfsPhase::QuerySend || phase == UfsPhase::TaskSend,
                            .failed = phase == UfsPhase::QueryFailed || phase == UfsPhase::TaskFailed};
        if (phase < UfsPhase::TaskSend) {
            step.kind = "query";
            step.name = queryName(upiu_.body(payload).bytes);
        } else {
            step.kind = "task";
            step.name = header[UpiuFields::functionByte].value_or(0) != 0
                            ? ufs_names::nameOrHex(ufs_names::taskFunctions(), *header[UpiuFields::functionByte])
                            : "task management";
            step.tag = header[UpiuFields::tagByte].value_or(0);
        }
        return step;
    }

    // Qualcomm's kernels log these as commands, which matters only where the fuller event is missing.
    [[nodiscard]] std::optional<ManagementStep> fromCommand(Bytes payload) const
    {
        const UfsPhase phase = command_.phase(payload);
        const bool isUic = phase == UfsPhase::UicSend || phase == UfsPhase::UicComplete;
        if (isUic ? uic_.type != nullptr : upiu_.type != nullptr || phase > UfsPhase::QueryFailed)
            return std::nullopt;
        const std::uint64_t opcode = command_.opcode(payload).value_or(0);
        return ManagementStep{
            isUic ? "uic" : "query",
            command_.device(payload),
            ufs_names::nameOrHex(isUic ? ufs_names::uicCommands() : ufs_names::queryOpcodes(), opcode),
            0,
            phase == UfsPhase::UicSend || phase == UfsPhase::QuerySend,
            phase == UfsPhase::QueryFailed,
            isUic && opcode == hibernationExit};
    }

    const Trace& trace_;
    UfsCommandFields command_;
    UpiuFields upiu_;
    UicFields uic_;
};

}  // namespace

std::string queryName(Bytes fields)
{
    if (fields.empty())
        return "query";
    const auto opcode = static_cast<std::uint8_t>(fields[0]);
    std::string name = ufs_names::nameOrHex(ufs_names::queryOpcodes(), opcode);
    if (opcode == 0 || fields.size() < 2)
        return name;
    return name + ": " + ufs_names::nameOrHex(ufs_names::idns(opcode), static_cast<std::uint8_t>(fields[1]));
}

std::string UicFields::describe(Bytes payload) const
{
    const std::uint64_t code = command(payload).value_or(0);
    std::string name = code == 0 ? "UIC command" : ufs_names::nameOrHex(ufs_names::uicCommands(), code);
    if (!hasAttribute(code) || !attribute(payload))
        return name;
    return name + " " + ufs_names::nameOrHex(ufs_names::uicAttributes(), *attribute(payload) >> 16);
}

UfsManagement UfsManagement::compute(Context& context)
{
    const Trace& trace = context.trace;
    const ManagementReader reader(trace);
    const Gaps gaps(trace);
    const std::vector<EventIndex>& others = context.get<UfsCommands>().managementEvents;
    const BigVector<EventIndex> uic = eventsOfTypes(trace, {reader.uicType()}, context.job);
    std::vector<EventIndex> events;
    std::ranges::merge(others, uic, std::back_inserter(events));

    UfsManagement result;
    std::map<std::pair<std::uint16_t, std::uint8_t>, std::size_t> open;  // Rows, by track and tag.
    for (const EventIndex event : events) {
        context.job.checkStop();
        const auto step = reader.read(event);
        if (!step)
            continue;
        const std::string_view title = step->kind == "uic"     ? "UIC commands"
                                       : step->kind == "query" ? "Queries"
                                                               : "Task management";
        const std::uint16_t track = result.trackOf(step->kind, title, result.hostOf(step->device));
        const TimeNs time = trace.time(event);
        const auto before = open.extract({track, step->tag});
        if (!step->begins && before && !gaps.during({result.rows[before.mapped()].range.start, time})) {
            UfsActivity& row = result.rows[before.mapped()];
            row = {{row.range.start, time}, row.begin, event, track, row.name, true, step->failed, row.wakes};
            continue;
        }
        if (step->begins)
            open[{track, step->tag}] = result.rows.size();
        const std::uint16_t name =
            result.nameOf(step->name, static_cast<std::uint16_t>(palette::other + result.names.size() % 8));
        result.rows.push_back({{time, time},
                               step->begins ? event : noEvent,
                               step->begins ? noEvent : event,
                               track,
                               name,
                               false,
                               step->failed,
                               step->wakes});
    }
    result.finish();
    return result;
}

}  // namespace tracelane
