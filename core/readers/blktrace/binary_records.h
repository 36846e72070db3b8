#pragma once

#include "core/readers/blktrace/action.h"

#include <string>

namespace tracelane::blktrace {

// Steps through the records of one binary file: struct blk_io_trace or blk_io_trace2.
class RecordCursor {
public:
    enum class Kind : std::uint8_t {
        Action,
        ThreadName,  // In Action::comm.
        WallClock,   // Nanoseconds since 1970, in Action::number.
    };

    explicit RecordCursor(Bytes file) : rest_(file) {}

    [[nodiscard]] static bool startsWithRecord(Bytes bytes);

    // False at the end. Passes over damage to the next whole record.
    bool advance();

    // Valid until the next step, and while the cursor stays where it is.
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] const Action& action() const { return action_; }

    [[nodiscard]] std::uint64_t damagedBytes() const { return damagedBytes_; }
    [[nodiscard]] bool isCut() const { return isCut_; }

private:
    struct Record;

    [[nodiscard]] static std::optional<Record> parse(Bytes bytes);
    bool takeNote(const Record& record);
    void takeAction(const Record& record);

    Bytes rest_;
    Kind kind_ = Kind::Action;
    Action action_;
    std::string rwbs_;
    std::string command_;
    std::uint64_t damagedBytes_ = 0;
    bool isCut_ = false;
};

}  // namespace tracelane::blktrace
