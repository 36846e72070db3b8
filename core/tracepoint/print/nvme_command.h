#pragma once

#include "core/base/bytes.h"

#include <string>

namespace tracelane::print {

// What the kernel's nvme_trace_parse_nvm_cmd() says of a command's words 10 to 15. False if they are not all there.
bool appendNvmeCommand(std::string& out, std::uint64_t opcode, Bytes words);

// As the kernel prints the words of a command that it does not know.
bool appendNvmeWords(std::string& out, Bytes words);

}  // namespace tracelane::print
