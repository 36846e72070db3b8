#include "core/analysis/common/event_scan.h"
#include "core/analysis/ufs/standard_names.h"
#include "core/analysis/ufs/ufs_activity.h"
#include "core/base/text.h"
#include "core/view/event_lanes.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace tracelane {
namespace {

enum class PowerEvent : std::uint8_t { Gating, BackgroundOperations, Exception, Hibernation, Profile, Suspend, Resume };

struct PowerSource {
    std::string_view event;  // After "ufshcd_".
    PowerEvent kind;
    std::string_view name;
};

constexpr auto powerSources = std::to_array<PowerSource>({
    {"clk_gating", PowerEvent::Gating, ""},
    {"auto_bkops_state", PowerEvent::BackgroundOperations, ""},
    {"exception_event", PowerEvent::Exception, ""},
    {"profile_hibern8", PowerEvent::Hibernation, "hibern8"},
    {"profile_clk_gating", PowerEvent::Profile, "clocks"},
    {"profile_clk_scaling", PowerEvent::Profile, "scale"},
    {"runtime_suspend", PowerEvent::Suspend, "host runtime suspend"},
    {"runtime_resume", PowerEvent::Resume, "host runtime resume"},
    {"system_suspend", PowerEvent::Suspend, "host system suspend"},
    {"system_resume", PowerEvent::Resume, "host system resume"},
    {"wl_runtime_suspend", PowerEvent::Suspend, "device runtime suspend"},
    {"wl_runtime_resume", PowerEvent::Resume, "device runtime resume"},
    {"wl_suspend", PowerEvent::Suspend, "device system suspend"},
    {"wl_resume", PowerEvent::Resume, "device system resume"},
    {"init", PowerEvent::Suspend, "init"},
});

struct PowerFields {
    const PowerSource* source = nullptr;
    const EventType* type = nullptr;
    UfsDeviceFields device{type};
    NumberField state{type, "state"};
    TextField stateText{type, "state"};
    NumberField status{type, "status"};
    TextField info{type, "profile_info"};
    NumberField profileMicros{type, "time_us"};
    NumberField micros{type, "usecs"};
    NumberField error{type, "err"};
};

class PowerReader {
public:
    PowerReader(const Trace& trace, UfsPower& result) : trace_(trace), result_(result), gaps_(trace) {}

    void read(const PowerFields& fields, EventIndex event)
    {
        const Bytes payload = trace_.payload(event);
        const PowerSource& source = *fields.source;
        const std::uint16_t host = result_.hostOf(fields.device(payload));
        const std::string name =
            fmt::format("{}{}{}", source.name, fields.info(payload).empty() ? "" : " ", fields.info(payload));
        switch (source.kind) {
        case PowerEvent::Gating:
            return readGating(fields, event, result_.trackOf("clock-gating", "Clock gating", host));
        case PowerEvent::BackgroundOperations: {
            const Bytes state = fields.stateText(payload);
            const bool isOn = state.starts_with("En") || state.starts_with("en");
            return enter(result_.trackOf("background-operations", "Background operations", host), event,
                         result_.nameOf(state, isOn ? 2 : palette::neutral));
        }
        case PowerEvent::Exception:
            addTransition(fields, event, result_.trackOf("exceptions", "Exception events", host),
                          ufs_names::nameOrHex(ufs_names::exceptions(), fields.status(payload).value_or(0)), false);
            return;
        case PowerEvent::Hibernation:
            return readHibernation(fields, event, result_.trackOf("hibern8", "Hibern8", host), name);
        case PowerEvent::Profile:
            addTransition(fields, event, result_.trackOf("clock-changes", "Clock changes", host), name,
                          name == "clocks on");
            return;
        case PowerEvent::Suspend:
        case PowerEvent::Resume: {
            const std::uint16_t track = source.event.starts_with("wl_")
                                            ? result_.trackOf("device-suspend", "Device suspend", host)
                                            : result_.trackOf("host-suspend", "Host suspend", host);
            addTransition(fields, event, track, name, source.kind == PowerEvent::Resume);
            return;
        }
        }
    }

    void finish()
    {
        while (!states_.empty())
            leave(states_.begin()->first, noEvent, trace_.range().end);
        result_.finish();
    }

private:
    void readGating(const PowerFields& fields, EventIndex event, std::uint16_t track)
    {
        static const SymbolTable states{{{0, "clocks off"}, {1, "clocks on"}, {2, "about to gate"}, {3, "ungating"}}};
        constexpr std::array colors{palette::neutral, std::uint16_t{0}, palette::other, std::uint16_t{1}};
        const auto state = fields.state(trace_.payload(event));
        if (state)
            enter(track, event, result_.nameOf(ufs_names::nameOrHex(states, *state), colors[*state % 4]), *state == 3);
    }

    void readHibernation(const PowerFields& fields, EventIndex event, std::uint16_t track, const std::string& name)
    {
        const bool exits = name.ends_with("exit");
        const UfsActivity transition = addTransition(fields, event, track, name, exits);
        leave(track, noEvent, transition.range.start, exits);
        if (!exits && !transition.failed)
            enter(track, event, result_.nameOf("in hibern8", palette::neutral));
    }

    // These events come at the end, and say how long it took.
    UfsActivity addTransition(const PowerFields& fields, EventIndex event, std::uint16_t track, std::string_view name,
                              bool wakes)
    {
        const Bytes payload = trace_.payload(event);
        const TimeNs end = trace_.time(event);
        const std::int64_t micros =
            fields.micros.withSign(payload).value_or(fields.profileMicros.withSign(payload).value_or(0));
        const bool isTimed = micros >= 0 && micros <= end / 1000;
        const TimeRange range{isTimed ? end - micros * 1000 : end, end};
        return result_.rows.emplace_back(UfsActivity{range, noEvent, event, track,
                                                     result_.nameOf(name, wakes ? 3 : palette::other), isTimed,
                                                     fields.error(payload).value_or(0) != 0, wakes});
    }

    void enter(std::uint16_t track, EventIndex event, std::uint16_t name, bool wakes = false)
    {
        const TimeNs time = trace_.time(event);
        leave(track, event, time, true);
        states_[track] = result_.rows.size();
        result_.rows.push_back({{time, time}, event, noEvent, track, name, true, false, wakes});
    }

    // A state is known only up to the first loss of records.
    void leave(std::uint16_t track, EventIndex event, TimeNs time, bool isSeen = false)
    {
        const auto state = states_.extract(track);
        if (!state)
            return;
        UfsActivity& row = result_.rows[state.mapped()];
        const auto gap = gaps_.first({row.range.start, time});
        row.range.end = std::max(row.range.start, gap ? gap->start : time);
        row.end = gap ? noEvent : event;
        row.isTimed = isSeen && !gap;
    }

    const Trace& trace_;
    UfsPower& result_;
    Gaps gaps_;
    std::map<std::uint16_t, std::size_t> states_;  // The row that each track is in.
};

void addClockChart(std::vector<Lane>& lanes, Context& context, const std::string& group)
{
    constexpr std::size_t mostClocks = 12;
    const Trace& trace = context.trace;
    const EventType* type = recordedType(trace, "ufs:ufshcd_clk_scaling");
    const TextField clock(type, "clk");
    const NumberField before(type, "prev_state");
    const NumberField after(type, "curr_state");
    std::map<Bytes, std::vector<LaneItem>> byClock;
    for (const EventIndex event : eventsOfTypes(trace, {type}, context.job)) {
        const Bytes payload = trace.payload(event);
        if (!after(payload) || (byClock.size() == mostClocks && !byClock.contains(clock(payload))))
            continue;
        std::vector<LaneItem>& items = byClock[clock(payload)];
        if (items.empty() && before(payload))
            items.push_back({trace.range().start, trace.time(event), static_cast<double>(*before(payload)), event});
        else if (!items.empty())
            items.back().end = trace.time(event);
        items.push_back({trace.time(event), trace.range().end, static_cast<double>(*after(payload)), event});
    }
    Lane lane{.id = "ufs/clock-scaling",
              .group = group,
              .title = "Clock frequency",
              .help = "Each clock's frequency, from ufshcd_clk_scaling",
              .kind = LaneKind::Chart,
              .unit = Unit::Hertz,
              .table = context.events()};
    for (auto& [name, items] : byClock)
        lane.series.push_back(
            {printable(name), static_cast<std::uint16_t>(lane.series.size()), LaneItems(std::move(items))});
    if (!lane.series.empty())
        lanes.push_back(std::move(lane));
}

bool isVendorUfsEvent(const EventType& type)
{
    const std::string_view name = type.format.name;
    if (type.count == 0 || !(type.format.system.starts_with("ufs") || name.starts_with("ufs")))
        return false;
    constexpr std::string_view prefix = "ufshcd_";
    const std::string_view rest = name.starts_with(prefix) ? name.substr(prefix.size()) : "";
    return rest != "command" && rest != "upiu" && rest != "uic_command" && rest != "clk_scaling" &&
           std::ranges::find(powerSources, rest, &PowerSource::event) == powerSources.end();
}

void addVendorLane(std::vector<Lane>& lanes, Context& context, const std::string& group)
{
    const Trace& trace = context.trace;
    Lane lane{.id = "ufs/vendor",
              .group = group,
              .title = "Vendor events",
              .help = "The UFS driver's other events",
              .table = context.events()};
    const std::vector<std::uint16_t> colors = colorsOfTypes(trace);
    std::vector<const EventType*> types;
    for (const EventType& type : trace.types()) {
        lane.categories.push_back({printable(type.name), colors[type.id]});
        if (isVendorUfsEvent(type))
            types.push_back(&type);
    }
    if (types.empty())
        return;
    const auto events = std::make_shared<const BigVector<EventIndex>>(eventsOfTypes(trace, types, context.job));
    const auto get = [&trace, events](std::size_t at) {
        const EventIndex event = (*events)[at];
        return LaneItem{trace.time(event), trace.time(event), 0, event, 0, trace.typeId(event)};
    };
    lane.series = {{.items = {events->size(), get}}};
    lanes.push_back(std::move(lane));
}

}  // namespace

UfsPower UfsPower::compute(Context& context)
{
    const Trace& trace = context.trace;
    std::vector<const EventType*> types;
    std::map<TypeId, PowerFields> fields;
    for (const PowerSource& source : powerSources) {
        if (const EventType* type = recordedType(trace, fmt::format("ufs:ufshcd_{}", source.event))) {
            types.push_back(type);
            fields.emplace(type->id, PowerFields{&source, type});
        }
    }

    UfsPower result;
    PowerReader reader(trace, result);
    if (!types.empty())
        trace.forEach(types, context.job,
                      [&](EventIndex event) { reader.read(fields.at(trace.typeId(event)), event); });
    reader.finish();
    return result;
}

std::vector<Lane> makeUfsPowerLanes(Context& context)
{
    const std::string group = "UFS link and power";
    std::vector<Lane> lanes;
    context.get<UfsPower>().addLanes(lanes, context.table(UfsPower::tableName), group);
    addClockChart(lanes, context, group);
    context.get<UfsManagement>().addLanes(lanes, context.table(UfsManagement::tableName), group);
    addVendorLane(lanes, context, group);
    return lanes;
}

}  // namespace tracelane
