#pragma once

#include "core/analysis/common/fields.h"
#include "core/analysis/device/io_log.h"

#include <array>

// Mainline's mmc_request_* events, and the mmc_blk_* that Android's kernels had before them.
namespace tracelane {

// An opcode, or one of the values below for what an opcode alone does not tell.
using MmcCode = std::uint16_t;

namespace mmc {

inline constexpr MmcCode eraseStartSd = 32;
inline constexpr MmcCode eraseEndSd = 33;
inline constexpr MmcCode eraseStart = 35;
inline constexpr MmcCode eraseEnd = 36;
inline constexpr MmcCode erase = 38;
inline constexpr MmcCode flushCache = 256;  // A SWITCH, as is the next.
inline constexpr MmcCode sanitize = 257;
inline constexpr MmcCode queuedRead = 258;  // A task of the command queue has no opcode.
inline constexpr MmcCode queuedWrite = 259;
inline constexpr MmcCode queuedTask = 260;  // One of those two, of which only the end was seen.

[[nodiscard]] std::string nameOf(MmcCode code);  // "READ_MULTIPLE_BLOCK"
[[nodiscard]] IoKind kindOf(MmcCode code);

}  // namespace mmc

struct MmcRecord {
    EventIndex event = noEvent;
    bool isStart = false;
    bool isWhole = false;  // It has the fields that pair it.
    MmcCode code = 0;
    IoOutcome outcome = IoOutcome::Unknown;
    std::uint32_t bytes = Io::noSize;
    std::uint64_t id = 0;
    std::optional<std::uint32_t> argument;  // An address in it counts sectors, or bytes on a card of up to 2 GB.
    std::optional<std::uint32_t> sector;
    Bytes host;  // Empty where the event names none.
};

class MmcDecoder {
public:
    explicit MmcDecoder(const Trace& trace);

    // Whether the recording has only the older events.
    [[nodiscard]] bool isOld() const
    {
        return !start_.type && !done_.type && (types()[2] || types()[3] || types()[4] || types()[5]);
    }
    [[nodiscard]] std::array<const EventType*, 6> types() const;
    [[nodiscard]] bool reads(EventIndex event) const;

    void decode(EventIndex event, MmcRecord& record) const;
    [[nodiscard]] std::optional<std::int64_t> errorOf(EventIndex end) const;  // 0 if it went well.
    [[nodiscard]] std::optional<std::int64_t> tagOf(EventIndex event) const;

private:
    struct RequestFields {
        const EventType* type;
        TextField host{type, "name"};
        NumberField request{type, "mrq"};
        NumberField tag{type, "tag"};
        NumberField opcode{type, "cmd_opcode"};
        NumberField argument{type, "cmd_arg"};
        NumberField blocks{type, "blocks"};
        NumberField blockBytes{type, "blksz"};
        NumberField sector{type, "blk_addr"};
        NumberField dataFlags{type, "data_flags"};
        NumberField transferred{type, "bytes_xfered"};
        std::array<NumberField, 4> errors{
            {{type, "sbc_err"}, {type, "cmd_err"}, {type, "data_err"}, {type, "stop_err"}}};
    };

    struct OldFields {
        const EventType* type;
        bool isStart;
        bool isErase;
        NumberField opcode{type, "cmd"};
        NumberField address{type, "addr"};
        NumberField sectors{type, "size"};
    };

    void decodeStart(Bytes payload, MmcRecord& record) const;
    void decodeDone(EventIndex event, MmcRecord& record) const;
    static void decodeOld(const OldFields& fields, Bytes payload, MmcRecord& record);

    const Trace& trace_;
    RequestFields start_;
    RequestFields done_;
    std::array<OldFields, 4> old_;
};

}  // namespace tracelane
