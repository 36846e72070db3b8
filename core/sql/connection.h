#pragma once

#include "core/sql/recordings.h"

#include <sqlite3.h>

namespace tracelane {

struct FinalizeStatement {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using Statement = std::unique_ptr<sqlite3_stmt, FinalizeStatement>;

// An empty SQLite database in which nothing but reading is allowed, and what its virtual tables share.
class Connection {
public:
    Connection(Recordings& over, Job of);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    [[nodiscard]] sqlite3* handle() const { return handle_; }

    // Runs work for a callback of SQLite's, which no exception may pass through. rethrow() raises it afterwards.
    template <typename Work>
    int guarded(const Work& work) noexcept
    {
        try {
            work();
            return SQLITE_OK;
        } catch (...) {
            failure_ = std::current_exception();
            return SQLITE_ERROR;
        }
    }
    void rethrow() const;

    [[nodiscard]] std::vector<std::string> functionNames();

    Recordings& recordings;
    const Job job;
    std::vector<Column> declaredColumns;  // Of every table in use. A column's SQL type holds its place here.
    std::map<std::string, std::set<std::string>> columnsByHint;
    std::set<std::string> whyEmpty;

private:
    sqlite3* handle_ = nullptr;
    std::exception_ptr failure_;
};

// Text is valid as long as the value.
[[nodiscard]] ValueView cellOf(sqlite3_value* value);

}  // namespace tracelane
