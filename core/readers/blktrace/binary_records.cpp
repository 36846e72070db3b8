#include "core/readers/blktrace/binary_records.h"

#include "core/base/digits.h"

namespace tracelane::blktrace {
namespace {

constexpr std::uint32_t firstMagic = 0x65617407;
constexpr std::uint32_t secondMagic = 0x65617408;
constexpr std::size_t firstHeaderBytes = 48;
constexpr std::size_t secondHeaderBytes = 64;

// The low byte of a record's `action` is what happened. Then come this flag, and from bit 16 its categories.
constexpr std::uint64_t hasCgroupFlag = 1U << 8;

enum Category : std::uint32_t {
    WriteCategory = 1U << 17,
    FlushCategory = 1U << 18,
    SyncCategory = 1U << 19,
    PassthroughCategory = 1U << 25,
    NoteCategory = 1U << 26,
    AheadCategory = 1U << 27,
    MetaCategory = 1U << 28,
    DiscardCategory = 1U << 29,
    FuaCategory = 1U << 31,
};

enum Note : std::uint8_t { ProcessNote, TimestampNote, MessageNote };

struct RecordLayout {
    ByteOrder order;
    std::size_t headerBytes;
};

std::optional<RecordLayout> layoutOf(Bytes bytes)
{
    if (bytes.size() < sizeof firstMagic)
        return std::nullopt;
    for (const ByteOrder order : {ByteOrder::Little, ByteOrder::Big}) {
        const auto magic = loadUnchecked<std::uint32_t>(bytes.data(), order);
        if (magic == firstMagic || magic == secondMagic)
            return RecordLayout{order, magic == firstMagic ? firstHeaderBytes : secondHeaderBytes};
    }
    return std::nullopt;
}

}  // namespace

struct RecordCursor::Record {
    Action action;
    std::uint64_t what = 0;
    Bytes data;
    ByteOrder order = ByteOrder::Little;
    std::size_t size = 0;
};

bool RecordCursor::startsWithRecord(Bytes bytes)
{
    return layoutOf(bytes).has_value();
}

std::optional<RecordCursor::Record> RecordCursor::parse(Bytes bytes)
{
    const std::optional<RecordLayout> layout = layoutOf(bytes);
    if (!layout || bytes.size() < layout->headerBytes)
        return std::nullopt;
    Record record{.order = layout->order};
    Action& action = record.action;
    ByteReader header(bytes.substr(sizeof firstMagic), layout->order);
    action.sequence = header.u32();
    action.time = static_cast<TimeNs>(header.u64());
    action.sector = header.u64();
    action.bytes = header.u32();
    if (layout->headerBytes == firstHeaderBytes) {
        record.what = header.u32();
        action.tid = header.s32();
    } else {
        action.tid = header.s32();
        record.what = header.u64();
    }
    action.dev = header.u32();
    action.cpu = header.u32();
    action.error = header.read<std::int16_t>();
    record.size = layout->headerBytes + header.u16();
    if (record.size > bytes.size())
        return std::nullopt;
    record.data = bytes.substr(layout->headerBytes, record.size - layout->headerBytes);
    if ((record.what & hasCgroupFlag) != 0)
        record.data.remove_prefix(std::min(record.data.size(), sizeof(std::uint64_t)));
    return record;
}

bool RecordCursor::advance()
{
    while (!rest_.empty()) {
        const std::optional<Record> record = parse(rest_);
        // Zeros that follow a record may have begun inside it.
        const Bytes after = record ? rest_.substr(record->size) : Bytes();
        const bool endsInHole = record && after.starts_with(Bytes("\0\0\0\0", 4)) && rest_[record->size - 1] == '\0';
        if (!record || endsInHole) {
            const bool isLast = !record && (startsWithRecord(rest_) || rest_.size() < sizeof firstMagic);
            std::size_t skipped = 1;
            while (skipped < rest_.size() && !startsWithRecord(rest_.substr(skipped)))
                ++skipped;
            isCut_ = isLast && skipped == rest_.size();
            damagedBytes_ += isCut_ ? 0 : skipped;
            rest_.remove_prefix(skipped);
            continue;
        }
        rest_ = after;
        action_ = record->action;
        kind_ = Kind::Action;
        if ((record->what & NoteCategory) == 0) {
            takeAction(*record);
            return true;
        }
        if (takeNote(*record))
            return true;
    }
    return false;
}

bool RecordCursor::takeNote(const Record& record)
{
    action_.sequence = 0;
    const auto note = static_cast<std::uint8_t>(record.what);
    if (note == ProcessNote) {
        kind_ = Kind::ThreadName;
        action_.comm = upToNul(record.data);
    } else if (note == TimestampNote && record.data.size() == 2 * sizeof(std::uint32_t)) {
        ByteReader data(record.data, record.order);
        kind_ = Kind::WallClock;
        action_.number = data.u32() * std::uint64_t{1'000'000'000};
        action_.number += data.u32();
    } else if (note == MessageNote) {
        action_.kind = ActionKind::Message;
        action_.text = upToNul(record.data);
    } else {
        return false;
    }
    return true;
}

void RecordCursor::takeAction(const Record& record)
{
    const auto has = [&](Category category) { return (record.what & category) != 0; };
    const auto number = static_cast<std::uint8_t>(record.what);
    action_.kind = number == 0 ? ActionKind::Other : std::min(ActionKind{number}, ActionKind::Other);
    action_.isPassthrough = has(PassthroughCategory);

    rwbs_.clear();
    if (has(FlushCategory))
        rwbs_ += 'F';
    rwbs_ += has(DiscardCategory) ? 'D' : has(WriteCategory) ? 'W' : action_.bytes != 0 ? 'R' : 'N';
    for (const auto& [category, letter] :
         {std::pair(FuaCategory, 'F'), {AheadCategory, 'A'}, {SyncCategory, 'S'}, {MetaCategory, 'M'}}) {
        if (has(category))
            rwbs_ += letter;
    }
    action_.rwbs = rwbs_;

    ByteReader data(record.data, ByteOrder::Big);
    if (action_.isPassthrough) {
        command_.clear();
        appendHexPairs(command_, record.data, " ");
        action_.text = command_;
    } else if (action_.kind == ActionKind::Remap && data.remaining() >= 2 * sizeof(std::uint64_t)) {
        action_.fromDev = data.u32();
        action_.toDev = data.u32();
        action_.number = data.u64();
    } else if (data.remaining() == sizeof(std::uint64_t)) {
        action_.number = data.u64();
    }
}

}  // namespace tracelane::blktrace
