#include "core/sql/connection.h"

#include "core/base/limits.h"
#include "core/sql/percentiles.h"

#include <array>

namespace tracelane {
namespace {

int allowOnlyReading(void* /*data*/, int action, const char* first, const char* second, const char* /*database*/,
                     const char* /*view*/)
{
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_FUNCTION:
        return Bytes(second) == "load_extension" || Bytes(second) == "fts3_tokenizer" ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_UPDATE:
        // SQLite asks this when a virtual table declares its columns, and refuses it to a statement by itself.
        return Bytes(first) == "sqlite_master" ? SQLITE_OK : SQLITE_DENY;
    default:
        return SQLITE_DENY;
    }
}

}  // namespace

Connection::Connection(Recordings& over, Job of) : recordings(over), job(std::move(of))
{
    if (sqlite3_open_v2(":memory:", &handle_, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr) != SQLITE_OK) {
        sqlite3_close(handle_);
        throw std::bad_alloc();
    }
    sqlite3_drop_modules(handle_, std::to_array<const char*>({"json_each", "json_tree", nullptr}).data());
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);  // Or a misspelt "name" would pass for text.
    sqlite3_limit(handle_, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(handle_, SQLITE_LIMIT_LENGTH, limits::sqlValueBytes);
    sqlite3_set_authorizer(handle_, allowOnlyReading, nullptr);
    const auto isStopped = [](void* self) { return static_cast<Connection*>(self)->job.stop.stop_requested() ? 1 : 0; };
    sqlite3_progress_handler(handle_, 256, isStopped, this);
    addPercentileFunctions(handle_);
}

Connection::~Connection()
{
    sqlite3_close(handle_);
}

void Connection::rethrow() const
{
    if (failure_)
        std::rethrow_exception(failure_);
    job.checkStop();
    if (sqlite3_errcode(handle_) == SQLITE_NOMEM)
        throw std::bad_alloc();
}

std::vector<std::string> Connection::functionNames()
{
    std::vector<std::string> names;
    const auto take = [](void* into, int /*count*/, char** cells, char** /*titles*/) {
        static_cast<std::vector<std::string>*>(into)->emplace_back(cells[0]);
        return 0;
    };
    sqlite3_set_authorizer(handle_, nullptr, nullptr);
    sqlite3_exec(handle_, "PRAGMA function_list", take, &names, nullptr);
    sqlite3_set_authorizer(handle_, allowOnlyReading, nullptr);
    return names;
}

ValueView cellOf(sqlite3_value* value)
{
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        return {};
    case SQLITE_INTEGER:
        return sqlite3_value_int64(value);
    case SQLITE_FLOAT:
        return sqlite3_value_double(value);
    default:
        const auto* const bytes = static_cast<const char*>(sqlite3_value_blob(value));
        return Bytes(bytes, static_cast<std::size_t>(sqlite3_value_bytes(value)));
    }
}

}  // namespace tracelane
