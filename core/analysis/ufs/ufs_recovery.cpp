#include "core/analysis/ufs/ufs_recovery.h"

#include "core/analysis/common/event_scan.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/scsi/scsi_events.h"
#include "core/analysis/ufs/ufs_activity.h"

#include <algorithm>
#include <set>

namespace tracelane {
namespace {

enum TaskFunction : std::uint8_t { AbortTask = 0x01, LogicalUnitReset = 0x08, QueryTask = 0x80 };

class UfsRecoveryReader {
public:
    UfsRecoveryReader(UfsCommands& commands, Context& context)
        : context_(context), trace_(context.trace), commands_(commands), log_(commands.log), gaps_(trace_),
          timeouts_(trace_, "scsi:scsi_dispatch_cmd_timeout"), uic_(trace_),
          init_(recordedType(trace_, "ufs:ufshcd_init"))
    {
    }

    void read()
    {
        const UpiuFields& upius = commands_.upiuFields;
        BigVector<EventIndex> events = eventsOfTypes(trace_, {timeouts_.type, uic_.type, init_}, context_.job);
        std::ranges::copy_if(commands_.managementEvents, std::back_inserter(events), [&](EventIndex event) {
            return isOfType(trace_, event, upius.type) && upius.phase(trace_.payload(event)) >= UfsPhase::TaskSend;
        });
        std::ranges::sort(events);

        for (const EventIndex event : events) {
            context_.job.checkStop();
            if (isOfType(trace_, event, timeouts_.type))
                readTimeout(event);
            else if (isOfType(trace_, event, upius.type))
                readTask(event);
            else if (isOfType(trace_, event, init_) || isLinkStartup(event))
                readReset(event);
        }
    }

private:
    struct Task {
        std::uint8_t function = 0;
        std::optional<std::uint8_t> lun;
        Row target = noRow;
    };

    [[nodiscard]] TimeRange instant(EventIndex event) const { return {trace_.time(event), trace_.time(event)}; }

    [[nodiscard]] bool isLinkStartup(EventIndex event) const
    {
        constexpr std::uint64_t linkStartup = 0x16;
        return uic_.command(trace_.payload(event)) == linkStartup &&
               uic_.phase(trace_.payload(event)) == UfsPhase::Send;
    }

    // The commands that are in flight at the event, oldest first. `host` may be a name that tells nothing.
    std::vector<Row> inFlightAt(EventIndex event, Bytes host = {})
    {
        const BigVector<Io>& rows = log_.rows;
        for (; nextRow_ < rows.size() && (!rows[nextRow_].isSent() || rows[nextRow_].start < event); ++nextRow_) {
            if (const Io& io = rows[nextRow_]; io.isSent())
                latestByTag_[{log_.deviceOf(io), commands_.tagOf(io).value_or(0)}] = nextRow_;
        }
        const bool isNamed = std::ranges::find(log_.devices, host, &IoDevice::name) != log_.devices.end();
        std::vector<Row> open;
        std::erase_if(latestByTag_, [&](const auto& entry) {
            const Io& io = rows[entry.second];
            return io.end < event || (io.end == noEvent && gaps_.during({trace_.time(io.start), trace_.time(event)}));
        });
        for (const auto& [tag, row] : latestByTag_) {
            if (!isNamed || log_.devices[tag.first].name == host)
                open.push_back(row);
        }
        std::ranges::sort(open);
        return open;
    }

    void strike(Row row, IoOutcome outcome, EventIndex event, TimeRange range, std::string_view step)
    {
        Io& io = log_.rows[row];
        const bool isNew = struck_.insert(row).second;
        // A reset that fails a command gives it a status too.
        io.outcome = isNew ? outcome : io.outcome;
        log_.addRecoveryStep(event, range, step, isNew ? io.start : noEvent);
    }

    void readTimeout(EventIndex event)
    {
        const Bytes payload = trace_.payload(event);
        const auto tag = timeouts_.tagOf(payload);
        const ByteArrayField::Known cdb = timeouts_.cdb(payload);
        const auto range = scsi::rangeOf(cdb.bytes);
        for (const Row row : inFlightAt(event)) {
            const Io& io = log_.rows[row];
            const bool isThere = !range || !io.transfers() || io.offset == Io::noOffset ||
                                 io.offset == range->lba * 4096 || io.offset == range->lba * 512;
            if (commands_.opcodes[io.category] == cdb[0] &&
                (tag ? commands_.tagOf(io) == *tag : isThere && !struck_.contains(row)))
                return strike(row, IoOutcome::TimedOut, event, instant(event), "");
        }
        log_.addRecoveryStep(event, instant(event), "a SCSI command timed out");
    }

    void readTask(EventIndex event)
    {
        const UpiuFields& upius = commands_.upiuFields;
        const Bytes payload = trace_.payload(event);
        const ByteArrayField::Known header = upius.header(payload);
        const ByteArrayField::Known body = upius.body(payload);
        const UfsPhase phase = upius.phase(payload);
        if (phase == UfsPhase::TaskSend) {
            task_ = Task{header[UpiuFields::functionByte].value_or(0), header[UpiuFields::lunByte]};
            const bool namesCommand = task_->function == AbortTask || task_->function == QueryTask;
            const auto tag = namesCommand ? scsi::bigEndian(body.bytes, {4, 4}) : std::nullopt;
            for (const Row row : inFlightAt(event, upius.device(payload).name)) {
                if (tag && commands_.tagOf(log_.rows[row]) == tag)
                    task_->target = row;
            }
            return log_.addRecoveryStep(event, instant(event), "");
        }

        // Older kernels repeat the request in place of the response.
        constexpr std::uint8_t taskResponse = 0x24;
        constexpr std::uint8_t succeeded = 0x08;
        const std::uint8_t response = header[0] == taskResponse ? body[3].value_or(0) : 0;
        if (const auto task = std::exchange(task_, std::nullopt))
            endTask(*task, phase == UfsPhase::TaskComplete && (response == 0 || response == succeeded), event);
    }

    // The driver asks about a command, and then aborts it, once it has given up waiting for it.
    void endTask(const Task& task, bool isDone, EventIndex event)
    {
        const TimeRange now = instant(event);
        if (task.function == LogicalUnitReset) {
            log_.addRecoveryStep(event, now,
                                 isDone ? "the logical unit was reset" : "a reset of the logical unit failed");
            for (const Row row : isDone ? inFlightAt(event) : std::vector<Row>()) {
                if (const auto lun = commands_.luns[log_.rows[row].unit]; lun && lun == task.lun)
                    strike(row, IoOutcome::Reset, event, now, "");
            }
        } else if (task.target == noRow) {
            log_.addRecoveryStep(event, now,
                                 task.function == AbortTask && isDone ? "a command was aborted"
                                 : isDone                             ? ""
                                                                      : "a task management request failed");
        } else if (!isDone) {
            strike(task.target, IoOutcome::TimedOut, event, now, "the attempt to abort it failed");
        } else if (task.function == AbortTask) {
            strike(task.target, IoOutcome::Aborted, event, now, struck_.contains(task.target) ? "it was aborted" : "");
        } else {
            log_.addRecoveryStep(event, now, "");
        }
    }

    // The link also starts at boot, and on a resume from a sleep that turned it off.
    [[nodiscard]] bool isPartOfResume(TimeNs time)
    {
        if (!resumes_) {
            std::vector<TimeRange> ranges;
            for (const UfsActivity& activity : context_.get<UfsPower>().rows) {
                if (activity.wakes)
                    ranges.push_back(activity.range);
            }
            resumes_.emplace(std::move(ranges));
        }
        return resumes_->firstInside({time, time + 1}).has_value();
    }

    void readReset(EventIndex event)
    {
        const Bytes payload = trace_.payload(event);
        const bool isInit = isOfType(trace_, event, init_);
        const TimeNs end = trace_.time(event);
        const std::int64_t micros = isInit ? NumberField(init_, "usecs").withSign(payload).value_or(0) : 0;
        const TimeRange range{end - std::clamp<std::int64_t>(micros, 0, end / 1000) * 1000, end};

        // The driver's own commands to the device come in between.
        std::vector<Row> victims = inFlightAt(event, (isInit ? UfsDeviceFields(init_) : uic_.device)(payload).name);
        std::erase_if(victims, [&](Row row) { return trace_.time(log_.rows[row].start) > range.start; });
        const bool showsResumes =
            wasRecorded(trace_, "ufs:ufshcd_system_resume") || wasRecorded(trace_, "ufs:ufshcd_wl_resume");
        const bool isUnexplained = nextRow_ > 0 && (showsResumes || !victims.empty()) && !isPartOfResume(end);
        if (!log_.isRecovering(range.start) && !isUnexplained)
            return;
        log_.addRecoveryStep(event, range, "the host was reset");
        for (const Row row : victims)
            strike(row, IoOutcome::Reset, event, range, "");
    }

    Context& context_;
    const Trace& trace_;
    UfsCommands& commands_;
    IoLog& log_;
    Gaps gaps_;
    ScsiFields timeouts_;
    UicFields uic_;
    const EventType* init_;
    Row nextRow_ = 0;
    std::map<std::pair<std::uint16_t, std::uint64_t>, Row>
        latestByTag_;  // By host and tag, of the rows before nextRow_.
    std::set<Row> struck_;
    std::optional<Task> task_;  // The driver sends one at a time.
    std::optional<Coverage> resumes_;
};

}  // namespace

void addUfsRecoveries(UfsCommands& commands, Context& context)
{
    UfsRecoveryReader(commands, context).read();
}

}  // namespace tracelane
