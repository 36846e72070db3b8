#pragma once

#include "core/sql/connection.h"

namespace tracelane {

// Makes the table of this name known to SQLite, with the rows of every recording. Returns false if none has it.
// No row is copied: constraints and orders are worked out on the columns, which are then read a batch at a time.
bool addVirtualTable(Connection& connection, const std::string& name);

}  // namespace tracelane
