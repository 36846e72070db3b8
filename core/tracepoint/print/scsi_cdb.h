#pragma once

#include "core/base/bytes.h"

#include <string>

namespace tracelane::print {

// What the kernel's scsi_trace_parse_cdb() says of a command. False if the command is shorter than its opcode needs.
bool appendScsiCommand(std::string& out, Bytes cdb);

}  // namespace tracelane::print
