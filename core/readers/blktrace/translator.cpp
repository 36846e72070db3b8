#include "core/readers/blktrace/translator.h"

#include <array>
#include <cstddef>
#include <fmt/format.h>
#include <map>

namespace tracelane::blktrace {
namespace {

// One layout serves every tracepoint; each names the members that it has. Text follows it.
struct Payload {
    std::uint32_t dev;
    std::uint32_t sectors;
    std::uint64_t sector;
    std::uint64_t number;
    std::uint32_t bytesOrFromDev;
    std::int32_t error;
    std::array<char, 8> rwbs;
    std::array<char, 16> comm;
    std::uint32_t textPlace;
};

constexpr std::size_t fixedBytes = offsetof(Payload, textPlace) + sizeof(Payload::textPlace);
constexpr std::size_t longestText = 4096;

struct FieldPlace {
    Bytes declaration;
    std::size_t offset;
    std::size_t size;
    Bytes conversion;
};

const std::map<Bytes, FieldPlace> fieldPlaces{
    {"dev", {"dev_t", offsetof(Payload, dev), 4, "%d,%d"}},
    {"sector", {"sector_t", offsetof(Payload, sector), 8, "%llu"}},
    {"nr_sector", {"unsigned int", offsetof(Payload, sectors), 4, "%u"}},
    {"bytes", {"unsigned int", offsetof(Payload, bytesOrFromDev), 4, "%u"}},
    {"error", {"int", offsetof(Payload, error), 4, "%d"}},
    {"old_dev", {"dev_t", offsetof(Payload, bytesOrFromDev), 4, "%d,%d"}},
    {"old_sector", {"sector_t", offsetof(Payload, number), 8, "%llu"}},
    {"new_sector", {"sector_t", offsetof(Payload, number), 8, "%llu"}},
    {"nr_rq", {"int", offsetof(Payload, number), 4, "%d"}},
    {"rwbs", {"char", offsetof(Payload, rwbs), 8, "%s"}},
    {"comm", {"char", offsetof(Payload, comm), 16, "%s"}},
    {"cmd", {"__data_loc char[]", offsetof(Payload, textPlace), 4, "%s"}},
    {"message", {"__data_loc char[]", offsetof(Payload, textPlace), 4, "%s"}},
};

enum Tracepoint : std::uint8_t {
    BioQueue,
    BioBackMerge,
    BioFrontMerge,
    GetRq,
    RqInsert,
    RqMerge,
    BioRemap,
    Plug,
    Unplug,  // The last of blktrace's category "queue".
    SleepRq,
    Split,
    BioBounce,
    BioComplete,
    RqIssue,
    RqRequeue,
    RqComplete,
    RqAbort,
    Message,
};

constexpr Bytes bioWording = "{dev} {rwbs} {sector} + {nr_sector} [{comm}]";
constexpr Bytes requestWording = "{dev} {rwbs} {bytes} ({cmd}) {sector} + {nr_sector} [{comm}]";
constexpr Bytes endWording = "{dev} {rwbs} ({cmd}) {sector} + {nr_sector} [{error}]";

// By Tracepoint, as the kernel words them.
constexpr std::pair<Bytes, Bytes> tracepointWordings[] = {
    {"block_bio_queue", bioWording},
    {"block_bio_backmerge", bioWording},
    {"block_bio_frontmerge", bioWording},
    {"block_getrq", bioWording},
    {"block_rq_insert", requestWording},
    {"block_rq_merge", requestWording},
    {"block_bio_remap", "{dev} {rwbs} {sector} + {nr_sector} <- ({old_dev}) {old_sector}"},
    {"block_plug", "[{comm}]"},
    {"block_unplug", "[{comm}] {nr_rq}"},
    {"block_sleeprq", bioWording},
    {"block_split", "{dev} {rwbs} {sector} / {new_sector} [{comm}]"},
    {"block_bio_bounce", bioWording},
    {"block_bio_complete", "{dev} {rwbs} {sector} + {nr_sector} [{error}]"},
    {"block_rq_issue", requestWording},
    {"block_rq_requeue", "{dev} {rwbs} ({cmd}) {sector} + {nr_sector} [0]"},
    {"block_rq_complete", endWording},
    {"block_rq_abort", endWording},
    {"blktrace_message", "{dev} {message}"},
};

// Writes the format file that the kernel would have for this wording.
EventFormat formatOfWording(Bytes name, Bytes wording, std::size_t id)
{
    std::string fields;
    std::string format;
    std::string arguments;
    for (std::size_t open = 0; (open = wording.find('{')) != Bytes::npos;) {
        const Bytes field = wording.substr(open + 1, wording.find('}') - open - 1);
        const FieldPlace& place = fieldPlaces.at(field);
        fields += fmt::format("\tfield:{} {}{};\toffset:{};\tsize:{};\tsigned:{:d};\n", place.declaration, field,
                              place.declaration == "char" ? fmt::format("[{}]", place.size) : "", place.offset,
                              place.size, place.declaration == "int");
        format.append(wording.substr(0, open)).append(place.conversion);
        if (place.declaration == "dev_t")
            arguments += fmt::format(", REC->{0} >> 20, REC->{0} & 0xfffff", field);
        else if (place.declaration.starts_with("__data_loc"))
            arguments += fmt::format(", __get_str({})", field);
        else
            arguments += fmt::format(", REC->{}", field);
        wording.remove_prefix(open + field.size() + 2);
    }
    return parseEventFormat("block",
                            fmt::format("name: {}\nID: {}\nformat:\n{}\nprint fmt: \"{}{}\"{}\n", name, id, fields,
                                        format, wording, arguments),
                            {});
}

// blktrace goes by the direction and the size, and the tracepoints by the operation.
Bytes tracepointRwbs(const Action& action)
{
    return action.isPassthrough ? "N" : action.rwbs == "FN" ? "FF" : action.rwbs;
}

}  // namespace

const std::vector<EventFormat>& tracepointFormats()
{
    static const std::vector<EventFormat> formats = [] {
        std::vector<EventFormat> made;
        for (const auto& [name, wording] : tracepointWordings)
            made.push_back(formatOfWording(name, wording, made.size()));
        return made;
    }();
    return formats;
}

bool isRecordedWithQueue(const EventFormat& format)
{
    return format.id <= Unplug && format.id != RqMerge;  // Kernels before 5.9 have no such event.
}

void Translator::survey(const Action& action)
{
    using enum ActionKind;
    if (action.kind == Queue)
        withBios_.insert(action.dev);
    else if (action.kind == GetRequest || action.kind == Insert || action.kind == Issue)
        withRequests_.insert(action.dev);
}

// A mapped device takes bios and makes no requests of them.
bool Translator::hasRequests(std::uint32_t dev) const
{
    return withRequests_.contains(dev) || !withBios_.contains(dev);
}

std::optional<Translator::Place>& Translator::slotOf(Place place)
{
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    return waiting_[((place.sector ^ std::uint64_t{place.dev} << 32) * goldenRatio >> 32) % waiting_.size()];
}

bool Translator::takeWaiting(Place place)
{
    std::optional<Place>& slot = slotOf(place);
    if (slot != place)
        return false;
    slot.reset();
    return true;
}

std::optional<std::size_t> Translator::tracepointOf(const Action& action)
{
    const Place place{action.dev, action.sector};
    switch (action.kind) {
    case ActionKind::Message:
        return Message;
    case ActionKind::Queue:
        return BioQueue;
    case ActionKind::GetRequest:
        slotOf(place) = place;
        return GetRq;
    case ActionKind::BackMerge:
        return takeWaiting(place) ? RqMerge : BioBackMerge;
    case ActionKind::FrontMerge:
        takeWaiting({action.dev, action.sector + action.bytes / sectorBytes});
        slotOf(place) = place;
        return BioFrontMerge;
    case ActionKind::SleepRequest:
        return SleepRq;
    case ActionKind::Insert:
        return RqInsert;
    case ActionKind::Issue:
        takeWaiting(place);
        return RqIssue;
    case ActionKind::Requeue:
        return RqRequeue;
    case ActionKind::Complete:
        takeWaiting(place);
        return hasRequests(action.dev) ? RqComplete : BioComplete;
    case ActionKind::Plug:
        return Plug;
    case ActionKind::Unplug:
    case ActionKind::TimerUnplug:
        return Unplug;
    case ActionKind::Split:
        return Split;
    case ActionKind::Bounce:
        return BioBounce;
    case ActionKind::Remap:
        return BioRemap;
    case ActionKind::Abort:
        return RqAbort;
    case ActionKind::Other:
        break;
    }
    return std::nullopt;
}

// blkparse widens the completion of each piece of a split bio back to the bio's start, in its text and its dump.
void Translator::narrowSplitCompletion(Action& action)
{
    const Place end{action.dev, action.sector + action.bytes / sectorBytes};
    if (action.kind == ActionKind::Split && hasRequests(action.dev)) {
        splitPoints_.insert({action.dev, action.number});
    } else if (action.kind == ActionKind::Issue && splitPoints_.erase({action.dev, action.sector}) != 0) {
        issuedPieces_[end] = action.sector;
    } else if (action.kind == ActionKind::Complete) {
        if (const auto piece = issuedPieces_.extract(end); piece && piece.mapped() > action.sector) {
            action.sector = piece.mapped();
            action.bytes = static_cast<std::uint32_t>(end.sector - action.sector) * sectorBytes;
        }
    }
}

std::optional<std::size_t> Translator::translate(Action action, std::string& payloads)
{
    narrowSplitCompletion(action);
    const std::optional<std::size_t> tracepoint = tracepointOf(action);
    if (!tracepoint)
        return std::nullopt;
    const Bytes text = action.text.substr(0, longestText);
    Payload payload{.dev = action.kind == ActionKind::Remap ? action.toDev : action.dev,
                    .sectors = action.isPassthrough ? 0 : action.bytes / sectorBytes,
                    .sector = action.sector,
                    .number = action.number,
                    .bytesOrFromDev = action.kind == ActionKind::Remap ? action.fromDev : action.bytes,
                    .error = action.error,
                    .rwbs = {},
                    .comm = {},
                    .textPlace = static_cast<std::uint32_t>(text.size() << 16 | fixedBytes)};
    tracepointRwbs(action).copy(payload.rwbs.data(), payload.rwbs.size());
    action.comm.copy(payload.comm.data(), payload.comm.size());
    payloads.append(reinterpret_cast<const char*>(&payload), fixedBytes).append(text);
    return tracepoint;
}

}  // namespace tracelane::blktrace
