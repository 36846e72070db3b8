#pragma once

#include "core/analysis/files/operations.h"
#include "core/analysis/follow/origins.h"

// Who and which file each byte counts for.
namespace tracelane {

// A process, or work of the kernel that has a row of its own.
struct Creditor {
    enum class Kind : std::uint8_t { Process, Writeback, GarbageCollection, Checkpoint, Unknown };

    Kind kind = Kind::Process;
    EventIndex event = noEvent;  // Of a process: one of its events.
};
TRACELANE_STORED(Creditor, kind, event)

// A row for each buffered write, then for each share of a read or a write, then for each fsync.
class IoCredits {
public:
    static constexpr std::string_view tableName = "io-credits";

    [[nodiscard]] static IoCredits compute(Context& context) { return IoCredits(context); }

    [[nodiscard]] std::size_t size() const { return firstFsync_ + fsyncs.rows.size(); }
    [[nodiscard]] const IoShare* shareOf(Row row) const
    {
        return row >= writes.events.size() && row < firstFsync_ ? &origins.shares[row - writes.events.size()] : nullptr;
    }
    [[nodiscard]] Row fsyncOf(Row row) const
    {
        return row >= firstFsync_ ? static_cast<Row>(row - firstFsync_) : noRow;
    }

    [[nodiscard]] EventIndex placeOf(Row row) const;
    [[nodiscard]] FileId fileOf(Row row) const;
    [[nodiscard]] std::uint64_t bytesOf(Row row) const;
    [[nodiscard]] Creditor creditorOf(Row row) const;
    [[nodiscard]] Creditor creditorOf(const IoShare& share) const;
    [[nodiscard]] std::optional<Bytes> nameOf(const Creditor& creditor) const;
    [[nodiscard]] IoKind kindOf(const IoShare& share) const;

    // Whether the same bytes reach a disk in another request.
    [[nodiscard]] bool isRepeated(const IoShare& share) const;

    const Trace& trace;
    const BufferedWrites& writes;
    const IoOrigins& origins;
    const Fsyncs& fsyncs;
    const TopIo& io;

private:
    explicit IoCredits(Context& context);

    const Bios& bios_;
    std::size_t firstFsync_;
    bool hasDisks_ = false;
};

[[nodiscard]] Table makeIoCreditTable(Context& context);

inline constexpr std::string_view ioByProcessTable = "io-by-process";
inline constexpr std::string_view ioByFileTable = "io-by-file";

[[nodiscard]] Table summariseIoByProcess(Context& context, const RowSet& picked);
[[nodiscard]] Table summariseIoByFile(Context& context, const RowSet& picked);

// The rows of those two, over all the recording, that a share counts in. Either may be null.
[[nodiscard]] Item findProcessOf(Context& context, const Creditor& creditor);
[[nodiscard]] Item findFileOf(Context& context, FileId file, EventIndex event);

// The rows of IoCredits that count in a row of io-by-file.
[[nodiscard]] std::vector<Row> creditsOfFile(Context& context, Item file);
[[nodiscard]] std::optional<Explanation> explainFile(Context& context, Item item);

}  // namespace tracelane
