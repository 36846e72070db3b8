#pragma once

#include "core/sql/recordings.h"

#include <stdexcept>

namespace tracelane {

inline constexpr std::string_view sqlResultName = "query";

// What is wrong with a query, and where in its text (in bytes). The message is printable.
class SqlError : public std::runtime_error {
public:
    explicit SqlError(const std::string& message, std::size_t at = 0, std::size_t size = 0)
        : std::runtime_error(message), position(at), length(size)
    {
    }

    std::size_t position;
    std::size_t length;  // 0 where no one place is at fault.
};

// One query in SQLite's dialect, which can only read. Each call throws SqlError, Error or Cancelled.
class SqlQuery {
public:
    // Runs the analyses that the query names. The recordings must outlive it, and serve no other query.
    SqlQuery(std::string text, Recordings& recordings, const Job& job = {});
    SqlQuery(const SqlQuery&) = delete;
    SqlQuery& operator=(const SqlQuery&) = delete;
    ~SqlQuery();

    // The next rows, as many as fit in about this much memory, as a table that needs no recording.
    [[nodiscard]] Table fetch(std::size_t bytes);
    [[nodiscard]] bool isDone() const;

    // What the recordings cannot tell of the tables and columns that were read so far, in whole sentences.
    [[nodiscard]] std::vector<std::string> notes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tracelane
