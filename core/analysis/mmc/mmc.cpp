#include "core/analysis/common/cached.h"
#include "core/analysis/common/event_scan.h"
#include "core/analysis/common/pause.h"
#include "core/analysis/device/command_pairing.h"
#include "core/analysis/device/device_log.h"
#include "core/analysis/device/io_columns.h"
#include "core/analysis/mmc/mmc_events.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

// The commands to eMMC and SD cards. A device of the log, and a unit, is a host.
struct MmcCommands {
    static constexpr std::string_view tableName = "mmc-commands";
    static constexpr IoLayer layer = IoLayer::Bus;

    [[nodiscard]] static MmcCommands compute(Context& context);

    [[nodiscard]] Row rowOf(EventIndex event) const { return decoder.reads(event) ? log.rowOf(event) : noRow; }

    MmcDecoder decoder;
    IoLog log;
};

// What one host's commands have shown so far.
struct MmcCard {
    // Cards of up to 2 GB take byte addresses.
    [[nodiscard]] bool countsBytes() const { return !hasOddAddress && byteSigns > 0; }

    void addAddress(const MmcRecord& record)
    {
        const std::uint32_t address = record.argument.value_or(0);
        hasOddAddress = hasOddAddress || address % 512 != 0 || (address != 0 && record.sector == address);
        const bool isByte = record.sector ? std::uint64_t{*record.sector} * 512 == address : address == nextByte;
        byteSigns += address != 0 && isByte ? 1 : 0;
        nextByte = std::uint64_t{address} + record.bytes;
    }

    bool hasOddAddress = false;
    std::uint64_t byteSigns = 0;
    std::uint64_t nextByte = 0;

    // Two commands set the range of the erase that follows them.
    std::optional<std::uint32_t> eraseFirst;
    std::optional<std::uint32_t> eraseLast;
    EventIndex eraseBegin = noEvent;
};

class MmcPairing {
public:
    explicit MmcPairing(MmcCommands& result)
        : trace_(*result.log.trace), log_(result.log), gaps_(trace_), isOld_(result.decoder.isOld()),
          pairing_(log_, isOld_ ? "mmc:mmc_blk_rw_start" : "mmc:mmc_request_start",
                   isOld_ ? "mmc:mmc_blk_rw_end" : "mmc:mmc_request_done")
    {
    }

    void consume(const MmcRecord& record)
    {
        if (!record.isWhole)
            return pairing_.leaveOut();
        if (Io* io = record.isStart ? nullptr : pairing_.close(record.id)) {
            io->end = record.event;
            return conclude(*io, record);
        }
        const auto unit = pairing_.unitOf(hostOf(record), 0);
        if (!unit)
            return;
        cards_.resize(log_.deviceOfUnit.size());
        Io io{.size = record.bytes, .unit = *unit, .category = record.code, .kind = mmc::kindOf(record.code)};
        locate(io, record, cards_[*unit]);
        if (record.isStart) {
            io.start = record.event;
            pairing_.send(record.id, io);
        } else {
            io.end = record.event;
            conclude(io, record);
            pairing_.addLoneEnd(io);
        }
    }

    void finish(Context& context)
    {
        for (std::size_t row = 0; row < log_.rows.size(); ++row) {
            Io& io = log_.rows[row];
            const bool isInBytes = isFromArgument_[row] && cards_[io.unit].countsBytes();
            io.offset = blocksToBytes(io.offset, isInBytes ? 1 : sectorBytes);

            // An erase has the distance from its first sector to its last.
            if (isFromArgument_[row] && io.kind == IoKind::Discard && io.size != Io::noSize)
                io.size = blocksToBytes(isInBytes ? io.size / sectorBytes + 1 : io.size + 1, sectorBytes);
        }
        if (isOld_) {
            log_.limits.recordRanges.clear();
            log_.limits.recordOutcomes = "mmc:mmc_request_start and mmc:mmc_request_done, on a kernel that has them";
            log_.packsRequests = true;
        }
        pairing_.finish(context, "mmc", "eMMC", mmc::nameOf);
    }

private:
    static constexpr std::uint32_t sectorBytes = 512;

    // The older events name no host, but each host's commands come from a thread such as mmcqd/1.
    [[nodiscard]] Bytes hostOf(const MmcRecord& record)
    {
        if (!record.host.empty())
            return record.host;
        const std::optional<std::string>& thread = trace_.thread(record.event).name;
        if (record.isStart && thread && thread->starts_with("mmc")) {
            const std::size_t digit = thread->find('/') + 1;
            if (digit > 0 && digit < thread->size() && (*thread)[digit] >= '0' && (*thread)[digit] <= '9')
                oldHost_.back() = (*thread)[digit];
        }
        return oldHost_;
    }

    // Until finish(), an offset counts whatever its event counts.
    void locate(Io& io, const MmcRecord& record, MmcCard& card)
    {
        isFromArgument_.push_back(!record.sector);
        if (record.code == mmc::eraseStart || record.code == mmc::eraseStartSd) {
            card.eraseFirst = record.argument;
            card.eraseBegin = record.event;
        } else if (record.code == mmc::eraseEnd || record.code == mmc::eraseEndSd) {
            card.eraseLast = record.argument;
        } else if (io.isData() && record.sector) {
            io.offset = *record.sector;
        } else if (io.transfers() && record.argument) {
            io.offset = *record.argument;
        } else if (io.kind == IoKind::Discard) {
            const auto first = std::exchange(card.eraseFirst, std::nullopt);
            const auto last = std::exchange(card.eraseLast, std::nullopt);
            if (first && last && *first <= *last &&
                !gaps_.during({trace_.time(card.eraseBegin), trace_.time(record.event)})) {
                io.offset = *first;
                io.size = *last - *first;
            }
        }
        if (io.transfers() && record.argument && record.code < mmc::queuedRead)
            card.addAddress(record);
    }

    // A command that gets no answer times out, which is how the driver finds out what a card is.
    static void conclude(Io& io, const MmcRecord& record)
    {
        io.conclude(record.outcome == IoOutcome::TimedOut && io.kind == IoKind::Other ? IoOutcome::Error
                                                                                      : record.outcome);
    }

    const Trace& trace_;
    IoLog& log_;
    Gaps gaps_;
    bool isOld_;
    CommandPairing pairing_;
    std::vector<MmcCard> cards_;        // By unit.
    std::vector<bool> isFromArgument_;  // By row.
    std::string oldHost_ = "mmc0";
};

MmcCommands MmcCommands::compute(Context& context)
{
    const Trace& trace = context.trace;
    MmcCommands result{MmcDecoder(trace), {.trace = &trace, .name = tableName, .noun = "command"}};
    result.log.errorText = [decoder = result.decoder](const Io& io) {
        return fmt::format(" with error {}", decoder.errorOf(io.end).value_or(0));
    };
    const auto pair = [&] {
        MmcPairing pairing(result);
        if (const auto types = result.decoder.types(); types != decltype(types){}) {
            decodeInOrder<MmcRecord>(
                trace, {types[0], types[1], types[2], types[3], types[4], types[5]}, context.job,
                [&, latestHost = Bytes()](EventIndex event, MmcRecord& record) mutable {
                    result.decoder.decode(event, record);
                    shareName(record.host, latestHost);
                },
                [&](const MmcRecord& record) { pairing.consume(record); });
        }
        pairing.finish(context);
    };
    cached(context, tableName, pair, result.log);
    return result;
}

Table makeMmcCommandTable(Context& context)
{
    const MmcDecoder& decoder = context.get<MmcCommands>().decoder;
    IoTable made(context.get<DeviceLogOf<MmcCommands>>().runs);
    made.addCommandColumns("The host controller", "Where it starts on the card, in bytes");
    made.add("tag", "Tag", Unit::Number,
             [&decoder](const Io& io) { return io.transfers() ? decoder.tagOf(io.first()) : std::nullopt; })
        .help("The request's tag. With command queueing, the task id")
        .hidden();
    made.add("error", "Error", Unit::Number, [&decoder](const Io& io) { return decoder.errorOf(io.end); })
        .help("The driver's error code: -110 is a timeout and -84 a CRC error")
        .needs(context.trace, {"mmc:mmc_request_done"})
        .hidden();
    return std::move(made.table);
}

// Qualcomm's kernels trace a resume at its end, with how long it took.
void addMmcResumes(Context& context, std::vector<Pause>& pauses)
{
    const Trace& trace = context.trace;
    const EventType* type = recordedType(trace, "mmc:mmc_resume_host");
    const NumberField micros(type, "usecs");
    if (!micros.field())
        return;
    trace.forEach({type}, context.job, [&](EventIndex event) {
        const TimeNs end = trace.time(event);
        if (const auto took = micros.withSign(trace.payload(event)); took && *took >= 0 && *took <= end / 1000) {
            pauses.push_back({.kind = PauseKind::Resume,
                              .range = {end - *took * 1000, end},
                              .end = event,
                              .log = MmcCommands::tableName,
                              .label = "a resume of the card"});
        }
    });
}

}  // namespace

void mmcBus(Offers& offered)
{
    offerDeviceLog<MmcCommands>(
        offered,
        {.id = "mmc",
         .title = "eMMC",
         .noun = "command",
         .device = "eMMC or SD host",
         .record =
             "Record mmc:mmc_request_start and mmc:mmc_request_done, or mmc:mmc_blk_* on an older Android kernel.",
         .makeTable = makeMmcCommandTable});
    offered.pauses.emplace_back(addMmcResumes);
}

}  // namespace tracelane
